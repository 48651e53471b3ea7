package web

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
)

func framesOf(body []byte) (frames []string) {
	for len(body) > 0 {
		end := 4 + binary.BigEndian.Uint32(body)
		frames = append(frames, string(body[4:end]))
		body = body[end:]
	}
	return frames
}

func TestHeartbeatsFillTheSilencesOfThoseWhoAsk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := withHeartbeats(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(10 * heartbeatGap) // no heartbeat may come before the request has been read
			request, _ := io.ReadAll(r.Body)
			time.Sleep(heartbeatGap * 5 / 2)
			w.WriteHeader(http.StatusTeapot)
			_, _ = w.Write(request)
			time.Sleep(heartbeatGap)
		}))
		call := func(header string) *httptest.ResponseRecorder {
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader("tea"))
			request.Header.Set(heartbeatHeader, header)
			response := httptest.NewRecorder()
			slow.ServeHTTP(response, request)
			time.Sleep(10 * heartbeatGap) // nor after the answer has ended
			return response
		}

		if plain := call(""); plain.Code != http.StatusTeapot || plain.Body.String() != "tea" {
			t.Errorf("a client that did not ask gets %d and %q", plain.Code, plain.Body)
		}
		want := []string{"", "", `{"headers":{},"status":418}`, "tea", ""}
		if got := framesOf(call("1").Body.Bytes()); !slices.Equal(got, want) {
			t.Errorf("the frames are %q, want %q", got, want)
		}
	})
}

func TestASocketThatAnswersNoPingEndsItsCall(t *testing.T) {
	ended := make(chan struct{})
	endless := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
		close(ended)
	})
	server := httptest.NewServer(serveSocket(endless, 50*time.Millisecond))
	defer server.Close()
	conn, _, err := websocket.Dial(t.Context(), server.URL, nil) //nolint:bodyclose // Dial has closed it
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	if err := conn.Write(t.Context(), websocket.MessageBinary, []byte("GET / HTTP/1.1\r\n\r\n")); err != nil {
		t.Fatal(err)
	}
	// This client never reads, and so sends no pong.
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Error("the call goes on")
	}
}
