package web

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// heartbeatHeader asks for heartbeats in a request, and says in a response that it has them.
	heartbeatHeader = "Boardd-Heartbeat"
	heartbeatGap    = time.Second
)

// withHeartbeats lets the dashboard tell a quiet stream or a slow call from a dead
// connection. A page can see no ping, so the sign of life must be in the response's body.
//
// If a request asks for heartbeats, that body is a series of frames, each after its size in
// four bytes. An empty frame is a heartbeat. The first of the others is the answer's status
// and headers as JSON, since a heartbeat may come before they are known. The rest are the answer's body.
func withHeartbeats(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(heartbeatHeader) == "" {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set(heartbeatHeader, "1")
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the heartbeats back
		answer := &frameWriter{out: w, header: http.Header{}}
		defer answer.stopHeartbeats()

		r = r.Clone(r.Context())
		r.Header.Del("Accept-Encoding") // a browser does not unpack what is inside a frame
		if r.ContentLength == 0 {
			answer.startHeartbeats()
		} else {
			// In HTTP/1 a response that has begun cuts its request short.
			r.Body = &watchedBody{ReadCloser: r.Body, atEnd: answer.startHeartbeats}
		}
		next.ServeHTTP(answer, r)
		answer.WriteHeader(http.StatusOK)
	})
}

// watchedBody tells when it has been read.
type watchedBody struct {
	io.ReadCloser
	atEnd func()
}

func (b *watchedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if err == io.EOF {
		b.atEnd()
	}
	return n, err
}

// encodeHead gives a status and headers in the form that JavaScript's Response takes.
func encodeHead(status int, header http.Header) []byte {
	head, _ := json.Marshal(map[string]any{"status": status, "headers": header}) // strings cannot fail
	return head
}

// frameWriter ignores the failure of a head or a heartbeat, since that ends the request's context.
type frameWriter struct {
	header http.Header

	mu       sync.Mutex
	out      http.ResponseWriter
	timer    *time.Timer
	begun    bool // a frame has been written
	headSent bool
	stopped  bool
}

func (f *frameWriter) Header() http.Header { return f.header }

func (f *frameWriter) WriteHeader(status int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.headSent {
		return
	}
	f.headSent = true
	if !f.begun {
		// It is not too late to tell net/http, and the logs of proxies.
		f.out.Header()["Connection"] = f.header["Connection"]
		f.out.WriteHeader(status)
	}
	_ = f.writeFrame(encodeHead(status, f.header))
}

func (f *frameWriter) Write(data []byte) (int, error) {
	f.WriteHeader(http.StatusOK)
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(data), f.writeFrame(data)
}

func (f *frameWriter) Flush() {
	f.WriteHeader(http.StatusOK)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.out.(http.Flusher).Flush()
}

// writeFrame needs the lock.
func (f *frameWriter) writeFrame(data []byte) error {
	f.begun = true
	size := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
	_, err := f.out.Write(append(size, data...))
	return err
}

func (f *frameWriter) startHeartbeats() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer == nil {
		f.timer = time.AfterFunc(heartbeatGap, f.sendHeartbeat)
	}
}

func (f *frameWriter) sendHeartbeat() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stopped {
		return
	}
	_ = f.writeFrame(nil)
	f.out.(http.Flusher).Flush()
	f.timer.Reset(heartbeatGap)
}

func (f *frameWriter) stopHeartbeats() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = true
	if f.timer != nil {
		f.timer.Stop()
	}
}
