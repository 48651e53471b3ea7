package web

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/boardd/boardd/internal/handshake"
)

const maxSocketRequestBytes = 64 << 10

// carry serves routes over plain HTTP, and over sockets.
func carry(routes http.Handler, patience time.Duration) http.Handler {
	plain, socket := limitWrites(routes, patience), serveSocket(routes, patience)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/socket" {
			socket(w, r)
		} else {
			plain.ServeHTTP(w, r)
		}
	})
}

// serveSocket carries one request over a WebSocket. Without TLS a browser allows
// six connections to a host, but it does not count these, so the dashboard uses
// them for calls that last. The first message is the request as HTTP/1.1 has it.
// The answer is a text with the status and the headers, and then the body in pieces.
func serveSocket(routes http.Handler, patience time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil) // which refuses pages of other sites
		if err != nil {
			return
		}
		defer func() { _ = conn.Close(websocket.StatusNormalClosure, "") }() // the client may be gone
		conn.SetReadLimit(maxSocketRequestBytes)
		opening, cancel := context.WithTimeout(r.Context(), handshake.Timeout)
		defer cancel()
		_, text, _ := conn.Read(opening) // if that fails, so does the next
		request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(text)))
		if err != nil {
			_ = conn.Close(websocket.StatusPolicyViolation, "the first message must be an HTTP request")
			return
		}
		request = request.WithContext(conn.CloseRead(r.Context()))
		request.Host, request.RemoteAddr, request.TLS = r.Host, r.RemoteAddr, r.TLS
		answer := &socketWriter{conn: conn, header: http.Header{}, patience: patience}
		routes.ServeHTTP(answer, request)
		answer.Flush()
	}
}

type socketWriter struct {
	conn     *websocket.Conn
	header   http.Header
	patience time.Duration
	begun    bool
}

func (s *socketWriter) Header() http.Header { return s.header }

func (s *socketWriter) Flush() { s.WriteHeader(http.StatusOK) }

func (s *socketWriter) WriteHeader(status int) {
	if !s.begun {
		head, _ := json.Marshal(map[string]any{"status": status, "headers": s.header}) // strings cannot fail
		s.begun, _ = true, s.send(websocket.MessageText, head)                         // a failure ends the request's context
	}
}

func (s *socketWriter) Write(data []byte) (int, error) {
	s.Flush()
	return len(data), s.send(websocket.MessageBinary, data)
}

func (s *socketWriter) send(kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), s.patience)
	defer cancel()
	return s.conn.Write(ctx, kind, data)
}
