// Package postgres is the shared journal, and the list of the servers that share it.
//
// Any server may stop at any instant, and for any time. So nearly every write
// is a single statement, which holds no lock while it waits for its client, and
// the database ends a session that idles in one of the few transactions.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/loglimit"
)

const (
	maxWaiting     = 100_000 // requests
	requestTimeout = 20 * time.Second

	loopConnections    = 4 // the three batchers and the lease have one each, so that no crowd of reads delays them
	requestConnections = 6
)

var (
	errClosed = errors.New("the journal is closed")
	errFailed = errors.New("the server's log says how the database failed")
	refusals  = []error{actors.ErrNotFound, actors.ErrExists, actors.ErrFenced, actors.ErrFull, actors.ErrDamaged}
)

// Options set up a [DB].
type Options struct {
	MaxGames int // 0 for no limit
	Logger   *slog.Logger
	// OnSync, if set, is told how long the database took to commit each batch of appends.
	OnSync func(time.Duration)
}

// DB is an [actors.Journal] in a PostgreSQL database.
type DB struct {
	options         Options
	name            string
	loops, requests *pgxpool.Pool
	secret          []byte
	isNew           bool
	uptime          uptime

	appends   batcher[*appending]
	creations batcher[*creating]
	heads     batcher[*asking]

	ctx    context.Context //nolint:containedctx // the journal's calls take none, and Close must end them
	cancel context.CancelFunc
	hangUp context.CancelFunc // on every connection
	active sync.WaitGroup

	complaints  *loglimit.Limit
	interrupted atomic.Bool  // the database was out of reach, and the clock has yet to make up for it
	indexed     atomic.Int64 // the serial up to which every import has its pairing

	mu      sync.Mutex
	waiting int
	closed  bool
}

var _ actors.Journal = (*DB)(nil)

// Open connects, and brings the schema up to date.
func Open(ctx context.Context, url string, options Options) (*DB, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	c := config.ConnConfig
	db := &DB{options: options, complaints: loglimit.New(1, time.Second), name: fmt.Sprintf("the database %q on %s:%d", c.Database, c.Host, c.Port)}
	db.ctx, db.cancel = context.WithCancel(context.WithoutCancel(ctx))
	db.appends.serve, db.creations.serve, db.heads.serve = db.appendAll, db.createAll, db.readHeads
	connected, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	db.hangUp = hangUp
	watchdog := newWatchdog(connected, c)
	config.BeforeConnect = watchdog.orderHosts
	loops := config.Copy()
	loops.MaxConns, config.MaxConns = loopConnections, requestConnections
	if db.loops, err = pgxpool.NewWithConfig(db.ctx, loops); err != nil {
		return nil, err
	}
	if db.requests, err = pgxpool.NewWithConfig(db.ctx, config); err != nil {
		db.loops.Close()
		return nil, err
	}
	db.active.Go(func() { watchdog.run(db.ctx, db.reconnect) })
	if err := db.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use %s: %w", db.name, err), db.Close())
	}
	return db, nil
}

// reconnect replaces every connection, since the idle ones may be silent too.
func (db *DB) reconnect(silent int) {
	db.options.Logger.Warn("connections to the database have gone silent, and are replaced", "silent", silent)
	db.interrupted.Store(true)
	db.loops.Reset()
	db.requests.Reset()
}

func (db *DB) prepare(ctx context.Context) error {
	err := pgx.BeginFunc(ctx, db.requests, func(tx pgx.Tx) error {
		if err := db.migrate(ctx, tx); err != nil {
			return err
		}
		// An older node may have joined just before the migration, or an earlier release may have
		// migrated beside it. None can join after the migration, and a refusal rolls that back.
		return refuseOlderNodes(ctx, tx)
	})
	if err != nil {
		return err
	}
	if err := db.anonymizeDeleted(ctx); err != nil {
		return fmt.Errorf("taking the names out of deleted games: %w", err)
	}
	if err := db.summarizeStale(ctx); err != nil {
		return fmt.Errorf("summarizing the games: %w", err)
	}
	if err := db.indexImports(ctx); err != nil {
		return fmt.Errorf("indexing the imported games: %w", err)
	}
	var syncs bool
	err = db.requests.QueryRow(ctx, `select secret, current_setting('fsync')::boolean from boardd.secret`).Scan(&db.secret, &syncs)
	if err == nil && !syncs {
		db.options.Logger.Warn("the database runs with fsync off, so a loss of power can lose games")
	}
	return err
}

// String names the database, without its password.
func (db *DB) String() string { return db.name }

// Secret returns random bytes that belong to the database, and last as long as it does.
func (db *DB) Secret() []byte { return db.secret }

// IsNew reports whether the database had no tables of boardd's.
func (db *DB) IsNew() bool { return db.isNew }

// Size gives the bytes that boardd's tables and indexes take.
func (db *DB) Size(ctx context.Context) (bytes int64, err error) {
	err = db.requests.QueryRow(ctx, `
		select sum(pg_total_relation_size(oid))::bigint from pg_class where relnamespace = 'boardd'::regnamespace and relkind = 'r'`).Scan(&bytes)
	return bytes, err
}

// admit counts a request in. Whoever it admits must call dismiss.
func (db *DB) admit() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	switch {
	case db.closed:
		return errClosed
	case db.waiting >= maxWaiting:
		return fmt.Errorf("%w: %d requests are waiting for the database", actors.ErrFull, maxWaiting)
	}
	db.waiting++
	db.active.Add(1)
	return nil
}

func (db *DB) dismiss() {
	db.mu.Lock()
	db.waiting--
	db.mu.Unlock()
	db.active.Done()
}

// run does a request's work on a goroutine of its own.
func (db *DB) run(work func(context.Context) error, done func(error)) {
	if err := db.admit(); err != nil {
		done(err)
		return
	}
	go func() {
		defer db.dismiss()
		done(db.timed(work))
	}()
}

// repeatable runs work that does no harm if done twice. It runs it again if
// the watchdog ends its connection, so that a move outlasts a failover.
func repeatable(ctx context.Context, work func() error) error {
	for {
		if err := work(); !errors.Is(err, net.ErrClosed) || ctx.Err() != nil {
			return err
		}
	}
}

func (db *DB) timed(work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(db.ctx, requestTimeout)
	defer cancel()
	err := work(ctx)
	const diskFull = "53100"
	switch refused := new(pgconn.PgError); {
	case err == nil || slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) }):
		return err
	case errors.As(err, &refused) && refused.Code == diskFull && refused.SeverityUnlocalized == "ERROR":
		db.complain(err)
		return fmt.Errorf("%w in the database", actors.ErrFull) // an error, unlike a panic, has rolled back
	default:
		db.complain(err)
		return errFailed
	}
}

// complain logs at most a failure a second. Callers are not told it, as it may name hosts and users.
func (db *DB) complain(err error) {
	_, allowed := db.complaints.Allow()
	if allowed && db.ctx.Err() == nil {
		db.options.Logger.Error("the database has failed a request", "error", err)
	}
}

// Close ends the requests under way, whose outcome is then unknown.
func (db *DB) Close() error {
	db.mu.Lock()
	db.closed = true
	db.mu.Unlock()
	db.cancel()
	defer db.hangUp()
	defer time.AfterFunc(patience, db.hangUp).Stop() // pgx would wait 15 s to part from a silent database
	db.active.Wait()
	db.loops.Close()
	db.requests.Close()
	return nil
}
