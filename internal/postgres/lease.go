package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// RenewEvery is how often a node should renew its lease.
const RenewEvery = 250 * time.Millisecond

// Node is a server that uses the database.
type Node struct {
	ID      string // never used twice: a node that rejoins is a new one
	Address string // for its peers; empty if it serves alone
	GRPC    string
	Joined  time.Time
	Report
}

// Report is what a node tells the others at each renewal.
type Report struct {
	LiveGames, Moves int64
	Unreachable      []string // the ids of the nodes that do not answer it
	InDoubt          bool     `db:"-"` // some node is slow to, so that clocks should stop
}

// ErrExpired says that a lease is gone for good.
var ErrExpired = errors.New("its lease in the database has run out")

// InUseBy says that a node cannot join, since it or the other serves alone.
func InUseBy(other Node) error {
	return fmt.Errorf("the boardd at %s uses it already; to share a database, start every server with --cluster", other.GRPC)
}

// Lease is a node's place among those that use the database. The database's
// clock decides when it runs out, so the nodes' clocks need not agree.
type Lease struct {
	db     *DB
	id     string
	length time.Duration
	until  atomic.Pointer[time.Time] // by this node's clock, and never later than by the database's
}

// roll drops the nodes whose lease has run out, makes any changes, and gives the
// nodes that are left, oldest first. It is one packet and one commit.
func (db *DB) roll(ctx context.Context, changes ...*pgx.QueuedQuery) (nodes []Node, err error) {
	list := statement(`select id, address, grpc, joined_at, live_games, moves, unreachable from boardd.nodes order by joined_at, id`)
	list.Query(func(rows pgx.Rows) (err error) {
		nodes, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Node])
		return err
	})
	if db.interrupted.Swap(false) {
		changes = append(changes, statement(`with changed as (select)`+settle, settling))
	}
	err = db.loops.SendBatch(ctx, batchOf(slices.Concat(
		[]*pgx.QueuedQuery{
			lockClock(), noteOutage(), advanceClock(),
			statement(`with changed as (delete from boardd.nodes where renewed_at + lease < now() returning id)`+settle, settling),
		},
		changes,
		[]*pgx.QueuedQuery{list, db.uptime.readGraces(), db.uptime.readClock()},
	)...)).Close()
	if err != nil {
		db.interrupted.Store(true)
	}
	return nodes, err
}

// Nodes gives the nodes that hold a lease, oldest first.
func (db *DB) Nodes(ctx context.Context) ([]Node, error) { return db.roll(ctx) }

// Join takes a lease, unless the node or any other serves alone.
func (db *DB) Join(ctx context.Context, self Node, length time.Duration) (*Lease, error) {
	lease, until := &Lease{db: db, id: self.ID, length: length}, time.Now().Add(length)
	lease.until.Store(&until)
	nodes, err := db.roll(ctx, forgetOldOutages(), statement(`
		with changed as (
			insert into boardd.nodes (id, address, grpc, lease, format) select $2, $3, $4, $5, $6
			where not exists(select from boardd.nodes where address = '' or $3 = '') returning id
		)`+settle, settling, self.ID, self.Address, self.GRPC, length, entryFormat))
	if err == nil && !lease.among(nodes) {
		err = InUseBy(nodes[0])
	}
	return lease, err
}

func (l *Lease) among(nodes []Node) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool { return n.ID == l.id })
}

// Held reports whether the lease is certain not to have run out.
func (l *Lease) Held() bool { return time.Now().Before(*l.until.Load()) }

// Renew extends the lease, and gives the nodes. It waits no longer than the
// lease lasts. After ErrExpired it will never succeed again; after another error it may.
func (l *Lease) Renew(ctx context.Context, report Report) ([]Node, error) {
	until := time.Now().Add(l.length)
	ctx, cancel := context.WithDeadline(ctx, *l.until.Load())
	defer cancel()
	nodes, err := l.db.roll(ctx, statement(`
		update boardd.nodes set renewed_at = now(), live_games = $2, moves = $3, unreachable = $4, sound_at = case when $5 then sound_at else now() end
		where id = $1`, l.id, report.LiveGames, report.Moves, report.Unreachable, report.InDoubt))
	switch {
	case !l.Held() || (err == nil && !l.among(nodes)):
		l.until.Store(&time.Time{})
		return nil, ErrExpired
	case err != nil:
		return nil, err
	}
	l.until.Store(&until)
	return nodes, nil
}

// Leave gives the lease up, so that the others need not wait for it to run out.
func (l *Lease) Leave(ctx context.Context) error {
	l.until.Store(&time.Time{})
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err := l.db.roll(ctx, statement(`with changed as (delete from boardd.nodes where id = $2 returning id)`+settle, settling, l.id))
	return err
}
