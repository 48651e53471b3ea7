package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/postgres"
	"github.com/boardd/boardd/internal/tracing"
)

// Config is all that a node is told.
type Config struct {
	Listen    string      // for the other nodes; empty to serve alone
	Advertise string      // where they reach that, if not at the same address
	TLS       *tls.Config // from [MutualTLS]; nil only on loopback
	Lease     time.Duration
	Logger    *slog.Logger
	Tracer    *tracing.Tracer // nil while tracing is off
}

// Node is one server's part in the cluster. If it loses its lease it serves
// nothing until it has rejoined, as a new member.
type Node struct {
	config   Config
	db       *postgres.DB
	games    *actors.Games
	grpc     string // where its server listens
	services map[string]method

	member  atomic.Pointer[member] // nil while it is none
	trouble atomic.Pointer[error]  // why not
	leave   context.CancelFunc
	left    chan struct{}

	mu       sync.Mutex
	draining context.Context //nolint:containedctx // ends once no more calls are taken
	drain    context.CancelFunc
	routed   sync.WaitGroup // calls on their way to a grain
}

// New checks a node's addresses. Register its services, and then start it.
func New(db *postgres.DB, config Config) (*Node, error) {
	n := &Node{config: config, db: db, services: map[string]method{}, left: make(chan struct{})}
	n.draining, n.drain = context.WithCancel(context.Background())
	n.trouble.Store(new(errors.New("it has not joined yet")))
	if n.Alone() {
		return n, nil
	}
	return n, n.config.settleAddresses()
}

// Alone reports whether the node keeps the database to itself, and so routes nothing.
func (n *Node) Alone() bool { return n.config.Listen == "" }

// Start joins, and then stays in the cluster until [Node.Leave].
func (n *Node) Start(ctx context.Context, games *actors.Games, grpcAddress string) error {
	n.games, n.grpc = games, grpcAddress
	// Long enough to outlast a dead node's lease, which may be this server's last one.
	first, cancel := context.WithTimeout(ctx, 2*n.config.Lease+4*time.Second)
	defer cancel()
	m, err := n.join(first)
	if err != nil {
		return err
	}
	ctx, n.leave = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(n.left)
		for m != nil {
			cause := m.stay(ctx)
			n.trouble.Store(&cause)
			n.member.Store(nil)
			if ctx.Err() == nil {
				n.config.Logger.Error("this node has stopped serving, and will rejoin", "node", m.id, "cause", cause)
			}
			m.stop(ctx)
			m, _ = n.join(ctx) // fails only once ctx has ended
		}
	}()
	return nil
}

// join tries until ctx ends, and then gives the last obstacle.
func (n *Node) join(ctx context.Context) (*member, error) {
	var m *member
	for ticks := time.Tick(postgres.RenewEvery); ctx.Err() == nil; {
		var err error
		if m == nil {
			m, err = n.newMember()
		}
		if err == nil {
			err = m.apply(ctx)
		}
		if err == nil {
			n.member.Store(m)
			n.config.Logger.Info("joined", "node", m.id, "nodes", max(len(m.view.Load().members), 1))
			return m, nil
		}
		if ctx.Err() == nil && !errors.Is(err, errProbing) && (*n.trouble.Swap(&err)).Error() != err.Error() {
			n.config.Logger.Warn("cannot join yet", "cause", err)
		}
		if m != nil && m.lease != nil { // it may have joined and been dropped, and an id is good for once
			m.stop(ctx)
			m = nil
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
	if m != nil {
		m.stop(ctx)
	}
	return nil, fmt.Errorf("cannot serve %s: %w", n.db, *n.trouble.Load())
}

// serving returns the member, while it may serve. The lease is looked at for
// each call, since a process that was stopped does not know how long it slept.
func (n *Node) serving() (*member, error) {
	m, cause := n.member.Load(), *n.trouble.Load()
	if m != nil && m.lease.Held() {
		return m, nil
	} else if m != nil {
		cause = postgres.ErrExpired
	}
	return nil, fmt.Errorf("this node is not serving: %w", cause)
}

// notServing keeps the cause for the log, since it may name the database.
func notServing() error {
	return &actors.Error{Code: codes.Unavailable, Reason: "NO_LEASE", Message: "this server has lost its lease in the database, and is trying for a new one; send the request again, in a cluster to any node"}
}

func shuttingDown() error {
	return &actors.Error{Code: codes.Unavailable, Reason: "SHUTTING_DOWN", Message: "the server is shutting down"}
}

// Check calls done with whatever keeps the node from serving, or nil.
func (n *Node) Check(done func(error)) {
	_, err := n.serving()
	done(err)
}

// Leave refuses new calls, lets those that it has routed finish until ctx
// ends, and then hands its games over to the other nodes.
func (n *Node) Leave(ctx context.Context) {
	n.mu.Lock()
	n.drain()
	n.mu.Unlock()
	finished := make(chan struct{})
	go func() {
		n.routed.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	}
	n.leave()
	<-n.left
}

// admit counts a routed call in, unless the node is leaving.
func (n *Node) admit() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.draining.Err() != nil {
		return shuttingDown()
	}
	n.routed.Add(1)
	return nil
}
