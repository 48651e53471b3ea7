package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
	"connectrpc.com/vanguard/vanguardgrpc"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/dashboard"
	"github.com/boardd/boardd/internal/handshake"
	"github.com/boardd/boardd/internal/lessons"
)

// maxBufferBytes bounds a message in either direction. In JSON it is larger than in protobuf.
const maxBufferBytes = 4 * maxImportBytes

func (s *Server) newHTTP(gate *gate, metrics *metrics) *http.Server {
	scrape := promhttp.HandlerFor(metrics.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 16})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if !s.Access.Admits(r.Header.Get("Authorization")) {
			refusal := status.Error(codes.Unauthenticated, `this needs a player's or an admin's token, sent as "Authorization: Bearer TOKEN"`)
			gate.refused(r.URL.Path, r.RemoteAddr, refusal)
			refusePlainly(w, refusal)
			return
		}
		scrape.ServeHTTP(w, r)
	})
	routes.HandleFunc("GET /role", func(w http.ResponseWriter, r *http.Request) {
		role, err := s.Access.Role(r.Header.Get("Authorization"))
		if err != nil {
			gate.refused(r.URL.Path, r.RemoteAddr, err)
			refusePlainly(w, err)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, "%q\n", role)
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
	for name, service := range s.bridge.GetServiceInfo() {
		routes.Handle("/"+name+"/", http.NotFoundHandler())
		for _, method := range service.Methods {
			routes.HandleFunc("/"+name+"/"+method.Name, func(w http.ResponseWriter, r *http.Request) { gate.serveHTTP(api, w, r) })
		}
	}
	s.web.addRoutes(routes)
	routes.Handle("/", dashboard.Handler(lessons.Handler()))
	return &http.Server{
		Handler: s.carry(s.config.guard(routes)), TLSConfig: s.config.TLS.Clone(), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: handshake.Timeout, ReadTimeout: s.config.Patience, IdleTimeout: 2 * time.Minute,
		HTTP2:    &http.HTTP2Config{WriteByteTimeout: s.config.Patience},
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
}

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
