package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// The uptime runs only while every node has been heard from this recently, by the
	// database and by its peers. So it stops while any game may be out of reach.
	silence = 500 * time.Millisecond
	// It also stands still this long when a node comes or goes, since games then
	// move, and when one is back in touch with the database. That gives back the silence.
	settling = time.Second

	maxFallen = 1000 // games that one call of Flags gives
)

// advanceClock runs before a node's renewal is stored, so that its own silence counts.
func advanceClock() *pgx.QueuedQuery {
	return statement(`
		update boardd.clock set read_at = greatest(read_at, now()), uptime_nanos = uptime_nanos + 1e9 * greatest(0, extract(epoch from
			least(now(), coalesce((select min(sound_at) from boardd.nodes) + $1, read_at)) - read_at))`, silence)
}

// settle is the end of a statement whose part "changed" has a row for each node that came or went.
const settle = ` update boardd.clock set read_at = greatest(read_at, now() + $1) where exists(select from changed)`

func (u *uptime) readClock() *pgx.QueuedQuery {
	query := statement(`select uptime_nanos, read_at - now(), coalesce((select min(sound_at) from boardd.nodes) + $1 - now(), '0') from boardd.clock`, silence)
	query.QueryRow(func(row pgx.Row) error {
		var nanos int64
		var from, until time.Duration
		err := row.Scan(&nanos, &from, &until)
		if err == nil {
			u.set(time.Duration(nanos), from, until)
		}
		return err
	})
	return query
}

// uptime is this node's copy of the shared clock, which it runs by itself between two renewals.
type uptime struct {
	mu          sync.Mutex
	reading     time.Duration // at from
	from, until time.Time
	latest      time.Duration // so that it never goes back
}

func (u *uptime) set(reading, from, until time.Duration) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	u.reading, u.from, u.until = reading, now.Add(from), now.Add(until)
}

// Uptime implements [actors.Journal]. It runs only while this node holds a [Lease].
func (db *DB) Uptime() time.Duration {
	u := &db.uptime
	u.mu.Lock()
	defer u.mu.Unlock()
	u.latest = max(u.latest, u.reading+max(min(time.Since(u.from), u.until.Sub(u.from)), 0))
	return u.latest
}

// Flags implements [actors.Journal].
func (db *DB) Flags(done func([]string, time.Duration, error)) {
	var fallen []string
	var next int64
	db.run(func(ctx context.Context) error {
		return db.requests.QueryRow(ctx, `select
			array(select id from boardd.games where flag_nanos <= $1 order by flag_nanos limit $2),
			coalesce((select min(flag_nanos) from boardd.games where flag_nanos > $1), 0)`,
			int64(db.Uptime()), maxFallen).Scan(&fallen, &next)
	}, func(err error) { done(fallen, time.Duration(next), err) })
}
