// Package dashboard serves the web page in which a game's actors are watched
// and debugged. It reaches games only through the public API. Its source is in
// web, and what that builds is committed in dist, so the binary needs only Go.
package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"time"
)

//go:embed dist
var dist embed.FS

// policy lets the page load its own files and call its own server, and nothing else.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var headers = map[string]string{
	"Content-Security-Policy":      policy,
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	// The browser asks each time, so a new binary brings its page with it.
	"Cache-Control": "no-cache",
}

// Handler serves the page. Its views are in the URL's fragment, so its only
// paths are its files, and those of the lessons and of runs, which go to runs.
func Handler(runs http.Handler) http.Handler {
	mux := http.NewServeMux()
	// The types are stated, since the system's table may have them wrong.
	mux.Handle("GET /{$}", file("index.html", "text/html"))
	mux.Handle("GET /app.js", file("app.js", "text/javascript"))
	mux.Handle("GET /style.css", file("style.css", "text/css"))
	mux.Handle("GET /icon.svg", file("icon.svg", "image/svg+xml"))
	mux.Handle("GET /notices.txt", file("notices.txt", "text/plain"))
	mux.Handle("GET /lessons/", runs)
	mux.Handle("POST /workbench/", runs)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		mux.ServeHTTP(w, r)
	})
}

// File returns a file of the page's bundle.
func File(name string) []byte {
	content, err := dist.ReadFile("dist/" + name)
	if err != nil {
		panic(err) // the bundle that was built in lacks a file
	}
	return content
}

func file(name, mediaType string) http.HandlerFunc {
	content := File(name)
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256(content))
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}
