package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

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
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "boardd: games are played over gRPC. This port has /metrics and /healthz.")
	})
	return &http.Server{
		Handler: routes, TLSConfig: s.config.TLS.Clone(), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
}

func (s *Server) serveHTTP() error {
	if s.config.TLS != nil {
		return s.http.ServeTLS(s.httpPort, "", "")
	}
	return s.http.Serve(s.httpPort)
}
