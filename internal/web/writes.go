package web

import (
	"net/http"
	"time"
)

// limitWrites ends a call whose client has stopped reading. The server's own
// WriteTimeout is for the whole response, and a watch has no end.
func limitWrites(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		timed := timedWriter{w, http.NewResponseController(w), timeout}
		next.ServeHTTP(timed, r)
		timed.arm() // for what net/http has yet to send
	})
}

// timedWriter drops the errors of its controls: they mean that the call has ended, and its context says so.
type timedWriter struct {
	http.ResponseWriter
	controls *http.ResponseController
	timeout  time.Duration
}

func (t timedWriter) arm()    { _ = t.controls.SetWriteDeadline(time.Now().Add(t.timeout)) }
func (t timedWriter) disarm() { _ = t.controls.SetWriteDeadline(time.Time{}) }

func (t timedWriter) Write(data []byte) (int, error) {
	t.arm()
	defer t.disarm()
	return t.ResponseWriter.Write(data)
}

func (t timedWriter) Flush() {
	t.arm()
	defer t.disarm()
	_ = t.controls.Flush()
}
