// Package web serves the HTTP port: the API for browsers, plain routes, probes and the dashboard.
package web

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/boardd/boardd/internal/connlimit"
	"github.com/boardd/boardd/internal/dashboard"
	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/handshake"
	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/shim"
)

// maxFrameBytes is the least that HTTP/2 allows. By default anyone can make a connection keep a buffer of 1 MiB.
const maxFrameBytes = 16 << 10

// Config is what the port serves, and to whom.
type Config struct {
	Services *Services
	Metrics  http.Handler
	Healthy  func() bool

	Gate    *gate.Gate
	Access  *shim.Access
	Closed  bool     // playing needs a token
	Hosts   []string // names, besides localhost, by which a server that is not closed may be called
	Origins []string // from [ParseOrigins]

	Connections *connlimit.Table
	TLS         *tls.Config   // nil for plain text
	Patience    time.Duration // for a client to send a request, or to take a response
	Log         *slog.Logger
}

// Server owns its services.
type Server struct {
	http        *http.Server
	services    *Services
	secure      bool
	connections *connlimit.Table
}

// New makes a server, which must be closed.
func New(c Config) *Server {
	s := &Server{services: c.Services, secure: c.TLS != nil, connections: c.Connections}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", c.metrics)
	routes.HandleFunc("GET /role", c.role)
	routes.HandleFunc("GET /healthz", c.health)
	c.addProfiles(routes)
	c.addAPI(routes)
	c.addPlainRoutes(routes)
	routes.Handle("/", dashboard.Handler(lessons.Handler()))
	s.http = &http.Server{
		Handler: carry(limitHeads(c.guard(withHeartbeats(routes))), c.Patience), TLSConfig: c.TLS.Clone(), MaxHeaderBytes: maxHeadBytes, ConnContext: c.connContext,
		ReadHeaderTimeout: handshake.Timeout, ReadTimeout: c.Patience, IdleTimeout: 2 * time.Minute,
		HTTP2:    &http.HTTP2Config{WriteByteTimeout: c.Patience, SendPingTimeout: c.Patience, PingTimeout: c.Patience, MaxReadFrameSize: maxFrameBytes},
		ErrorLog: slog.NewLogLogger(c.Log.Handler(), slog.LevelDebug),
	}
	return s
}

// Serve returns when the server is closed, or the port fails.
func (s *Server) Serve(port net.Listener) error {
	port = &headListener{Listener: s.connections.Listen(port)}
	if s.secure {
		return s.http.ServeTLS(port, "", "")
	}
	return s.http.Serve(port)
}

// Close lets requests finish until grace ends.
func (s *Server) Close(grace context.Context) error {
	_ = s.http.Shutdown(grace) // Close deals with whoever outstays it
	defer s.services.bridge.Stop()
	return s.http.Close()
}

func (c *Config) metrics(w http.ResponseWriter, r *http.Request) {
	if err := c.Access.MayScrape(r.Header.Get("Authorization")); err != nil {
		c.refuse(w, r, err)
		return
	}
	c.Metrics.ServeHTTP(w, r)
}

func (c *Config) role(w http.ResponseWriter, r *http.Request) {
	role, err := c.Access.Role(r.Header.Get("Authorization"))
	if err != nil {
		c.refuse(w, r, err)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, "%q\n", role)
}

func (c *Config) refuse(w http.ResponseWriter, r *http.Request, err error) {
	refusePlainly(w, c.Gate.Refuse(r.URL.Path, r.RemoteAddr, err))
}

func (c *Config) health(w http.ResponseWriter, _ *http.Request) {
	if !c.Healthy() {
		http.Error(w, "not serving: the server's log says why", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "serving")
}
