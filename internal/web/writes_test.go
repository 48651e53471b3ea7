package web

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestAResponseThatIsNotReadEndsItsCall(t *testing.T) {
	for name, http2 := range map[string]bool{"HTTP/1": false, "HTTP/2": true} {
		t.Run(name, func(*testing.T) {
			ended := make(chan struct{})
			server := httptest.NewUnstartedServer(limitWrites(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				defer close(ended)
				// Like grpc-go, it heeds only its context.
				for chunk := make([]byte, 1000); r.Context().Err() == nil; w.(http.Flusher).Flush() {
					_, _ = w.Write(chunk)
				}
			}), 200*time.Millisecond))
			server.EnableHTTP2 = http2
			server.StartTLS()
			defer server.Close()
			if response, err := server.Client().Get(server.URL); err == nil { // a stalled machine may miss even the headers
				defer response.Body.Close() //nolint:errcheck // never read
			}
			<-ended
		})
	}
}
