// Package server puts the journal, the games and the two ports together, and
// takes them apart again in order.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/cluster"
	"github.com/boardd/boardd/internal/connlimit"
	"github.com/boardd/boardd/internal/descriptors"
	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/handshake"
	"github.com/boardd/boardd/internal/play"
	"github.com/boardd/boardd/internal/shim"
	"github.com/boardd/boardd/internal/tracing"
	"github.com/boardd/boardd/internal/web"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxStreams    = 16_384 // on one connection
	streamWorkers = 128    // goroutines that keep their grown stacks from call to call; more calls get new ones
	// maxConnections bounds their memory where descriptors are plenty. It grows with --max-watchers, which each of four parties may have.
	maxConnections = 50_000
)

// Server is a running boardd.
type Server struct {
	Games  *actors.Games
	Access *shim.Access

	config             Config
	log                *slog.Logger
	storage            storage
	node               *cluster.Node // nil unless the storage is a database
	health             *health
	reports            *reports
	metrics            *metrics
	tracer             *tracing.Tracer // nil while tracing is off
	grpc               *grpc.Server
	web                *web.Server
	play               *play.Server
	hangUp             context.CancelFunc // on the gRPC connections that are still new
	grpcPort, httpPort *net.TCPListener
	serving            sync.WaitGroup
	failed             chan error
}

// Start opens the storage and the ports, and serves until [Server.Run] ends.
func Start(ctx context.Context, config Config) (_ *Server, err error) {
	s := &Server{config: config, log: config.Games.Logger, metrics: newMetrics(), failed: make(chan error, 2)}
	if s.config.Origins, err = web.ParseOrigins(config.Origins); err != nil {
		return nil, err
	}
	// The addresses are checked first, so that a wrong one neither creates a store nor migrates one.
	grpcAddress, httpAddress, err := config.addresses()
	if err != nil {
		return nil, err
	}
	s.tracer = tracing.FromEnvironment(ctx, config.Version, s.log)
	defer func() {
		if err != nil {
			s.abandon(ctx)
		}
	}()
	if err := s.openStorage(ctx); err != nil {
		return nil, err
	}
	limit := min(descriptors.Clients(), max(maxConnections, 5*config.Games.MaxWatchers))
	connections := connlimit.New(limit, s.log)
	s.log.Info("starting", "version", config.Version, "store", s.storage.String(), "new_store", s.storage.IsNew(), "max_connections", limit)
	if s.Access, err = shim.NewAccess(config.Tokens, s.storage); err != nil {
		return nil, err
	}
	if s.grpcPort, err = listen("--grpc", grpcAddress); err != nil {
		return nil, err
	}
	if httpAddress != nil {
		if s.httpPort, err = listen("--http", httpAddress); err != nil {
			return nil, err
		}
	}
	if !s.isLocal() && config.TLS == nil {
		s.log.Warn("serving other machines without TLS, so tokens and games travel in plain text")
	}

	s.config.Games.Journal = s.storage
	s.Games = actors.New(s.config.Games)
	s.reports = s.newReports()
	entrance := gate.New(s.Access, config.Patience, s.log, s.reports.refused)
	s.play = play.New(entrance, s.beginCall, s.playHandler(), config.Games.MaxQueue)
	if err := s.join(ctx); err != nil {
		return nil, err
	}
	intercepted := []grpc.ServerOption{grpc.UnaryInterceptor(s.interceptCall), grpc.ChainStreamInterceptor(s.streamInterceptors()...)}
	s.grpc = grpc.NewServer(slices.Concat(s.transportOptions(connections), entrance.ServerOptions(), intercepted)...)
	s.register(entrance.Before(s.grpc))
	s.health = watchHealth(s.storage, s.grpc.GetServiceInfo(), s.log)
	s.metrics.addReadings(s.Games, s.storage, s.health)
	healthv1.RegisterHealthServer(entrance.Before(s.grpc), s.health.grpc)
	reflection.Register(s.grpc)
	services := web.NewServices(s.interceptCall, s.streamInterceptors())
	s.register(services)
	s.web = web.New(web.Config{
		Services: services, Metrics: s.metrics.handler(), Healthy: s.health.ok,
		Gate: entrance, Access: s.Access, Closed: config.Tokens.Closed(), Hosts: config.Hosts, Origins: s.config.Origins,
		Connections: connections, TLS: config.TLS, Patience: config.Patience, Log: s.log,
	})
	if s.IsOpen() {
		s.provideExamples()
	}

	s.serving.Go(func() { s.failed <- s.grpc.Serve(connections.Listen(s.grpcPort)) })
	if s.httpPort != nil {
		s.serving.Go(func() { s.failed <- s.web.Serve(s.httpPort) })
	}
	return s, nil
}

// abandon closes what a failed start has opened. Its own error is the one that matters.
func (s *Server) abandon(ctx context.Context) {
	for _, port := range []*net.TCPListener{s.grpcPort, s.httpPort} {
		if port != nil {
			_ = port.Close()
		}
	}
	if s.Games != nil {
		_ = s.Games.Close(ctx)
	}
	if s.storage != nil {
		_ = s.storage.Close()
	}
	s.tracer.Close()
}

// Data says where the games are kept.
func (s *Server) Data() string { return s.storage.String() }

func (s *Server) transportOptions(connections *connlimit.Table) []grpc.ServerOption {
	transport := insecure.NewCredentials()
	if s.config.TLS != nil {
		transport = credentials.NewTLS(s.config.TLS)
	}
	open, hangUp := context.WithCancel(context.Background())
	s.hangUp = hangUp
	return append(handshake.ServerOptions(open, transport, connections),
		grpc.MaxHeaderListSize(gate.MaxHeaderBytes),
		grpc.MaxConcurrentStreams(maxStreams),
		grpc.NumStreamWorkers(streamWorkers),
		// Frees the watches of clients that have vanished.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute, Timeout: 20 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	)
}

// GRPCAddress returns where gRPC is served.
func (s *Server) GRPCAddress() string { return s.grpcPort.Addr().String() }

// URL returns where HTTP is served, or nothing.
func (s *Server) URL() string {
	switch {
	case s.httpPort == nil:
		return ""
	case s.config.TLS != nil:
		return "https://" + s.httpPort.Addr().String()
	default:
		return "http://" + s.httpPort.Addr().String()
	}
}

func (s *Server) isLocal() bool { return isLoopback(s.grpcPort) && isLoopback(s.httpPort) }

// IsOpen reports whether the server is local and wants no token. Such a server
// has a game "demo" and a lab board "lab".
func (s *Server) IsOpen() bool { return s.isLocal() && !s.config.Tokens.On() }

func (s *Server) provideExamples() {
	for _, request := range []*boarddv1.CreateGameRequest{{GameId: "lab", Lab: true}, {GameId: "demo"}} {
		_, err := actors.Call[*boarddv1.CreateGameResponse](context.Background(), s.Games, request)
		if err != nil && status.Code(err) != codes.AlreadyExists {
			s.log.Warn("cannot create an example game", "game", request.GameId, "error", err)
		}
	}
}

// Run waits until ctx ends or a port fails. It then refuses new calls, lets
// those under way finish, ends the watches and closes the journal.
func (s *Server) Run(ctx context.Context) (err error) {
	select {
	case <-ctx.Done():
	case err = <-s.failed:
	}
	s.log.Info("shutting down")
	s.health.stop()
	s.play.Close()
	stopped := make(chan struct{})
	go func() {
		s.grpc.GracefulStop()
		close(stopped)
	}()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.Drain)
	defer cancel()
	s.storage.Leave(drain)
	if s.Games.Close(drain) != nil {
		s.log.Warn("some calls did not finish in time", "drain", s.config.Drain)
	}
	// Every call has its answer now. What is left is clients that do not read theirs.
	grace, cancelGrace := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancelGrace()
	select {
	case <-stopped:
	case <-grace.Done():
		s.hangUp()
		s.grpc.Stop()
	}
	err = errors.Join(err, s.web.Close(grace))
	s.serving.Wait()
	defer s.tracer.Close()
	return errors.Join(err, s.storage.Close())
}
