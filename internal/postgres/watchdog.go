package postgres

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	patience     = 750 * time.Millisecond // less than settling, which gives it back to the clocks
	lookEvery    = 125 * time.Millisecond
	probeTimeout = 2 * time.Second
)

// watchdog ends the connections that have gone silent, as in a failover. No
// timeout can tell those from a slow disk or a lock, so it asks the database,
// on a new connection, whether it is still at work for them.
type watchdog struct {
	sockets   sockets
	config    *pgx.ConnConfig // whose connections are not among the sockets
	hosts     [][]*pgconn.FallbackConfig
	preferred atomic.Int32 // the host that last answered
}

// newWatchdog has config's connections watched, and closed once open ends.
func newWatchdog(open context.Context, config *pgx.ConnConfig) *watchdog {
	w := &watchdog{config: config.Copy()}
	config.DialFunc = w.sockets.track(open, config.DialFunc)
	config.Tracer = copyTracer{}
	// pgx lists a host twice if it is to be tried with and without TLS.
	for _, way := range append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...) {
		if last := len(w.hosts) - 1; last >= 0 && w.hosts[last][0].Host == way.Host && w.hosts[last][0].Port == way.Port {
			w.hosts[last] = append(w.hosts[last], way)
		} else {
			w.hosts = append(w.hosts, []*pgconn.FallbackConfig{way})
		}
	}
	return w
}

func setHosts(config *pgx.ConnConfig, ways []*pgconn.FallbackConfig) {
	config.Host, config.Port, config.TLSConfig, config.Fallbacks = ways[0].Host, ways[0].Port, ways[0].TLSConfig, ways[1:]
}

// orderHosts spares a new connection the wait for a host that is silent.
func (w *watchdog) orderHosts(_ context.Context, config *pgx.ConnConfig) error {
	first := w.preferred.Load()
	setHosts(config, slices.Concat(slices.Concat(w.hosts[first:], w.hosts[:first])...))
	return nil
}

// run watches until ctx ends. It calls found before it ends any connection.
func (w *watchdog) run(ctx context.Context, found func(connections int)) {
	for pause := lookEvery; sleep(ctx, pause); {
		pause = lookEvery
		overdue := w.sockets.overdue()
		if len(overdue) == 0 {
			continue
		}
		seen, answered := w.probe(ctx)
		if !answered {
			continue // a new connection would do no better
		}
		silent := slices.DeleteFunc(overdue, func(s *socket) bool { return !s.overdue() || seen.workFor(s) })
		if len(silent) == 0 {
			pause = patience // the database is slow, so spare it
			continue
		}
		found(len(silent))
		for _, s := range silent {
			s.cut()
		}
	}
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// probe gives the first answer of a host that takes writes. The preferred one has
// a head start, so that a slow request does not move the node to a second primary.
func (w *watchdog) probe(ctx context.Context) (seen backends, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var all sync.WaitGroup
	var first sync.Once
	for i, host := range w.hosts {
		all.Go(func() {
			if int32(i) != w.preferred.Load() && !sleep(ctx, patience) {
				return
			}
			config := w.config.Copy()
			setHosts(config, host)
			found, err := listBackends(ctx, config)
			if err == nil {
				first.Do(func() {
					seen, answered = found, true
					w.preferred.Store(int32(i))
					cancel()
				})
			}
		})
	}
	all.Wait()
	return seen, answered
}

// backends says of each of our user's processes in the database whether it waits for its client.
type backends map[int32]bool

// workFor reports whether the database is still at work for a socket. In a copy it may well wait for more rows.
func (b backends) workFor(s *socket) bool {
	waits, exists := b[s.backend.Load()]
	return exists && (!waits || s.copying.Load())
}

// listBackends asks for nothing that track_activities turns off. It calls the
// functions behind pg_stat_activity, since the right to read that view is often revoked.
func listBackends(ctx context.Context, config *pgx.ConnConfig) (backends, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx) //nolint:errcheck // the answer is known by then
	// The session may begin in another role, from which the waits of the user who logged in are hidden.
	if _, err := conn.Exec(ctx, `set role none`); err != nil {
		return nil, err
	}
	var found backends
	err = conn.QueryRow(ctx, `
		select json_object_agg(pid, pg_stat_get_backend_wait_event_type(id) is not distinct from 'Client')
		from pg_stat_get_backend_idset() as id, pg_stat_get_backend_pid(id) as pid
		where pg_get_userbyid(pg_stat_get_backend_userid(id)) = session_user and pid <> pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&found)
	return found, err
}
