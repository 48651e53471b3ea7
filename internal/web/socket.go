package web

import (
	"bufio"
	"context"
	"io"
	"math"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/handshake"
)

// carry serves routes over plain HTTP, and over sockets.
func carry(routes http.Handler, patience time.Duration) http.Handler {
	plain, socket := limitWrites(routes, patience), serveSocket(routes, patience)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/socket" && headBytes(r) <= gate.MaxHeaderBytes { // or the routes refuse it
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
		ctx, cancel := context.WithCancel(r.Context())
		// The end of the context drops the socket, so that must come after the clean close.
		defer cancel()
		defer func() { _ = conn.Close(websocket.StatusNormalClosure, "") }() // the client may be gone
		timeout := time.AfterFunc(handshake.Timeout, cancel)
		defer timeout.Stop()
		request, message, err := readHead(ctx, conn)
		if err != nil {
			_ = conn.Close(websocket.StatusPolicyViolation, "the first message must be an HTTP request")
			return
		}
		timeout.Reset(patience)
		answer := &socketWriter{conn: conn, header: http.Header{}, patience: patience}
		// The gate reads the body, once it has checked the token. Only then can the socket be watched for its end.
		body := &watchedBody{ReadCloser: request.Body, atEnd: sync.OnceFunc(func() {
			_, _ = io.Copy(io.Discard, message) // a failure closes the socket
			timeout.Stop()
			open := conn.CloseRead(ctx)
			go func() {
				answer.pingUntilSilent(open)
				cancel()
			}()
		})}
		if request.Body == http.NoBody {
			body.atEnd()
		}
		request = request.WithContext(ctx)
		request.Body, request.Host, request.RemoteAddr, request.TLS = body, r.Host, r.RemoteAddr, r.TLS
		routes.ServeHTTP(answer, request)
		answer.Flush()
	}
}

// readHead reads the first message as far as the request's body.
func readHead(ctx context.Context, conn *websocket.Conn) (_ *http.Request, message io.Reader, err error) {
	conn.SetReadLimit(-1) // the head has a limit of its own, and the body has the gate's
	_, message, err = conn.Reader(ctx)
	if err != nil {
		return nil, nil, err
	}
	limited := &io.LimitedReader{R: message, N: maxHeadBytes}
	buffered := bufio.NewReader(limited)
	request, err := http.ReadRequest(buffered)
	limited.N = math.MaxInt64
	return request, buffered, err
}

// pingUntilSilent returns when ctx ends, or a ping gets no answer. So a client
// that has vanished does not keep its place as a watcher, or a game paused.
func (s *socketWriter) pingUntilSilent(ctx context.Context) {
	for pings := time.Tick(s.patience); ; {
		select {
		case <-ctx.Done():
			return
		case <-pings:
		}
		// A write has its own timeout. The library would give a ping behind it only five seconds.
		if s.sending.Load() {
			continue
		}
		waiting, cancel := context.WithTimeout(ctx, s.patience)
		err := s.conn.Ping(waiting)
		cancel()
		if err != nil {
			return
		}
	}
}

type socketWriter struct {
	conn     *websocket.Conn
	header   http.Header
	patience time.Duration
	begun    bool
	sending  atomic.Bool
}

func (s *socketWriter) Header() http.Header { return s.header }

func (s *socketWriter) Flush() { s.WriteHeader(http.StatusOK) }

func (s *socketWriter) WriteHeader(status int) {
	if !s.begun {
		s.begun = true
		_ = s.send(websocket.MessageText, encodeHead(status, s.header)) // a failure ends the request's context
	}
}

func (s *socketWriter) Write(data []byte) (int, error) {
	s.Flush()
	return len(data), s.send(websocket.MessageBinary, data)
}

func (s *socketWriter) send(kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), s.patience)
	defer cancel()
	s.sending.Store(true)
	defer s.sending.Store(false)
	return s.conn.Write(ctx, kind, data)
}
