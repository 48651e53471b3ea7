package postgres

import (
	"context"
	"crypto/tls"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// socket is a connection that knows how long it has waited for the database.
type socket struct {
	net.Conn
	cut     context.CancelFunc // ends it, also while it is being dialled
	backend atomic.Int32       // its process in the database; 0 until that is known
	copying atomic.Bool        // it is sending the rows of a copy
	waiting atomic.Int32       // dials, reads and writes under way
	active  atomic.Int64       // when one last began or ended, as time since started
}

var started = time.Now()

func (s *socket) count(change int32) {
	s.active.Store(int64(time.Since(started)))
	s.waiting.Add(change)
}

func (s *socket) Read(into []byte) (int, error) {
	s.count(1)
	defer s.count(-1)
	return s.Conn.Read(into)
}

func (s *socket) Write(data []byte) (int, error) {
	s.count(1)
	defer s.count(-1)
	return s.Conn.Write(data)
}

func (s *socket) Close() error {
	defer s.cut()
	return s.Conn.Close()
}

func (s *socket) overdue() bool {
	return s.waiting.Load() > 0 && time.Since(started)-time.Duration(s.active.Load()) > patience
}

func socketOf(conn *pgx.Conn) *socket {
	raw := conn.PgConn().Conn()
	if secure, ok := raw.(*tls.Conn); ok {
		raw = secure.NetConn()
	}
	return raw.(*socket)
}

// identify asks for the backend, since a pooler makes up the one that it gives at the start.
func identify(ctx context.Context, conn *pgx.Conn) error {
	var backend int32
	err := conn.QueryRow(ctx, `select pg_backend_pid()`).Scan(&backend)
	socketOf(conn).backend.Store(backend)
	return err
}

// copyTracer tells a socket when it is copying. pgx requires a tracer to take queries too.
type copyTracer struct{}

func (copyTracer) TraceCopyFromStart(ctx context.Context, conn *pgx.Conn, _ pgx.TraceCopyFromStartData) context.Context {
	socketOf(conn).copying.Store(true)
	return ctx
}

func (copyTracer) TraceCopyFromEnd(_ context.Context, conn *pgx.Conn, _ pgx.TraceCopyFromEndData) {
	socketOf(conn).copying.Store(false)
}

func (copyTracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

func (copyTracer) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// sockets are those that are open, or being dialled.
type sockets struct {
	mu  sync.Mutex
	all map[*socket]struct{}
}

// track makes a dialler's connections sockets, which last no longer than open.
func (set *sockets) track(open context.Context, dial pgconn.DialFunc) pgconn.DialFunc {
	set.all = map[*socket]struct{}{}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		life, cut := context.WithCancel(open)
		ctx, giveUp := context.WithCancel(ctx)
		defer giveUp()
		s := &socket{cut: cut}
		s.count(1)
		defer s.count(-1)
		set.mu.Lock()
		set.all[s] = struct{}{}
		set.mu.Unlock()
		context.AfterFunc(life, func() {
			giveUp()
			set.mu.Lock()
			defer set.mu.Unlock()
			delete(set.all, s)
		})
		var err error
		if s.Conn, err = dial(ctx, network, address); err != nil {
			cut()
			return nil, err
		}
		context.AfterFunc(life, func() { _ = s.Conn.Close() })
		return s, nil
	}
}

func (set *sockets) overdue() (found []*socket) {
	set.mu.Lock()
	defer set.mu.Unlock()
	for s := range set.all {
		if s.overdue() {
			found = append(found, s)
		}
	}
	return found
}
