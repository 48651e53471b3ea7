package dashboard

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func fetch(method, path, tag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", tag)
	Handler(http.NotFoundHandler()).ServeHTTP(response, request)
	return response
}

func TestEveryFileOfTheBundleIsServed(t *testing.T) {
	entries, err := fs.ReadDir(dist, "dist")
	if err != nil || len(entries) == 0 {
		t.Fatal(entries, err)
	}
	for _, entry := range entries {
		path := "/" + strings.TrimSuffix(entry.Name(), "index.html")
		content, _ := dist.ReadFile("dist/" + entry.Name())
		response := fetch(http.MethodGet, path, `"an older build"`)
		if response.Code != http.StatusOK || response.Body.String() != string(content) {
			t.Errorf("%s: status %d, %d bytes", path, response.Code, response.Body.Len())
		}
		if again := fetch(http.MethodGet, path, response.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%s, asked for again: status %d", path, again.Code)
		}
	}
}

func TestEveryAnswerHasTheStrictPolicy(t *testing.T) {
	for request, status := range map[string]int{
		"GET /": 200, "HEAD /app.js": 200, "POST /": 405, "GET /dist/": 404, "GET /web/package.json": 404,
	} {
		method, path, _ := strings.Cut(request, " ")
		response := fetch(method, path, "")
		got := response.Header().Get("Content-Security-Policy")
		strict := strings.Contains(got, "default-src 'none'") && strings.Contains(got, "frame-ancestors 'none'") && !strings.Contains(got, "unsafe")
		if response.Code != status || !strict || response.Header().Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: status %d, headers %v", request, response.Code, response.Header())
		}
	}
}
