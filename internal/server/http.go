package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
	"connectrpc.com/vanguard/vanguardgrpc"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/dashboard"
)

// maxBufferBytes bounds a message in either direction. In JSON it is larger than in protobuf.
const maxBufferBytes = 4 * maxMessageBytes

func (s *Server) newHTTP(metrics *metrics) *http.Server {
	scrape := promhttp.HandlerFor(metrics.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 16})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if !s.config.Tokens.Admits(r.Header.Get("Authorization")) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, `this server needs a token, sent as "Authorization: Bearer TOKEN"`, http.StatusUnauthorized)
			return
		}
		scrape.ServeHTTP(w, r)
	})
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if !s.health.ok() {
			http.Error(w, "not serving: the server's log says why", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "serving")
	})
	api, err := vanguardgrpc.NewTranscoder(s.bridge, vanguard.WithCodec(newStrictJSON),
		vanguard.WithDefaultServiceOptions(vanguard.WithMaxMessageBufferBytes(maxBufferBytes)))
	if err != nil {
		panic(err) // the services are compiled in
	}
	for service := range s.bridge.GetServiceInfo() {
		routes.HandleFunc("/"+service+"/", func(w http.ResponseWriter, r *http.Request) {
			// The transcoder takes plain JSON for Connect only with this header, which nobody types into curl.
			switch kind := r.Header.Get("Content-Type"); {
			case strings.HasPrefix(kind, "application/json"):
				r.Header.Set("Connect-Protocol-Version", "1")
			case r.Method != http.MethodPost || !strings.HasPrefix(kind, "application/") || strings.Contains(kind, "form"):
				http.Error(w, `a call is a POST with "Content-Type: application/json"`, http.StatusUnsupportedMediaType)
				return
			}
			api.ServeHTTP(w, r)
		})
	}
	routes.Handle("/", dashboard.Handler())
	return &http.Server{
		Handler: s.config.guard(routes), TLSConfig: s.config.TLS.Clone(), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
}

// strictJSON refuses unknown fields: a misspelt "seated" or "request_id" must not pass in silence.
type strictJSON struct{ *vanguard.JSONCodec }

func newStrictJSON(types vanguard.TypeResolver) vanguard.Codec {
	codec := vanguard.NewJSONCodec(types)
	codec.UnmarshalOptions.DiscardUnknown = false
	return strictJSON{codec}
}

func (c strictJSON) Unmarshal(data []byte, message proto.Message) error {
	if err := c.JSONCodec.Unmarshal(data, message); err != nil {
		return connect.NewError(connect.CodeInvalidArgument, err)
	}
	return nil
}

func (s *Server) serveHTTP() error {
	if s.config.TLS != nil {
		return s.http.ServeTLS(s.httpPort, "", "")
	}
	return s.http.Serve(s.httpPort)
}
