// Package connlimit keeps the connections of some ports within one limit. It refuses no
// new connection, since only a call shows whose it is. It closes others to make room,
// and order.go says which.
package connlimit

import (
	"log/slog"
	"maps"
	"net"
	"sync"
	"time"

	"github.com/boardd/boardd/internal/loglimit"
)

// Table has the open connections. It does not wrap them, since grpc-go sets its TCP timeout and
// shares its read buffers only on a bare one. So it learns that one has been closed only by asking.
type Table struct {
	limit    int
	log      *slog.Logger
	warnings *loglimit.Limit

	accepting sync.Mutex // makes the ports take turns while they wait for room

	mu      sync.Mutex
	conns   map[net.Conn]*Conn
	sweepAt int // the size at which to look for closed connections
}

// New makes an empty table.
func New(limit int, log *slog.Logger) *Table {
	return &Table{limit: limit, log: log, warnings: loglimit.New(1, time.Minute), conns: map[net.Conn]*Conn{}}
}

// Listen puts a port's connections in the table.
func (t *Table) Listen(port net.Listener) net.Listener { return listener{port, t} }

type listener struct {
	net.Listener
	table *Table
}

// Accept leaves further connections in the system's queue, where they take no
// descriptor, for as long as those that would be closed still have time for their first call.
func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.table.accepting.Lock()
	defer l.table.accepting.Unlock()
	for {
		_, wait := l.table.add(conn, firstCallTime)
		if wait == 0 {
			return conn, nil
		}
		time.Sleep(wait)
	}
}

// Track gives a TCP connection's entry. It adds one that has not come through [Table.Listen], and never waits.
func (t *Table) Track(conn net.Conn) *Conn {
	entry, _ := t.add(conn, 0)
	return entry
}

// add gives the connection's entry, or else how long to wait for room.
func (t *Table) add(conn net.Conn, allowed time.Duration) (_ *Conn, wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if entry := t.conns[conn]; entry != nil {
		return entry, 0
	}
	entry := newConn(conn)
	if entry.isClosed() {
		return entry, 0
	}
	if len(t.conns) >= t.sweepAt {
		wait = t.makeRoom(allowed)
	}
	if wait > 0 {
		return nil, wait
	}
	t.conns[conn] = entry
	return entry, 0
}

// makeRoom leaves a sixteenth of the places free, so that it runs seldom.
func (t *Table) makeRoom(allowed time.Duration) (wait time.Duration) {
	maps.DeleteFunc(t.conns, func(_ net.Conn, entry *Conn) bool { return entry.isClosed() })
	if keep := t.limit - max(t.limit/16, 1); len(t.conns) > keep {
		surplus := inOrder(t.conns, t.limit)[keep:]
		for _, c := range surplus {
			wait = max(wait, c.timeLeft(allowed))
		}
		if wait > 0 {
			return wait
		}
		t.close(surplus)
	}
	t.sweepAt = min(2*len(t.conns)+64, t.limit)
	return 0
}

func (t *Table) close(surplus []candidate) {
	for _, c := range surplus {
		_ = c.conn.Close() // its server may have closed it meanwhile
		delete(t.conns, c.conn.Conn)
	}
	_, allowed := t.warnings.Allow()
	if allowed {
		t.log.Warn("closing connections to stay within the limit", "limit", t.limit, "client", surplus[len(surplus)-1].conn.RemoteAddr().String())
	}
}
