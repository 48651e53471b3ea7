package postgres

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/retention"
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

// ranUntil is the moment up to which the clock has run since read_at. Its statement gives the silence as $1.
const ranUntil = `greatest(read_at, least(now(), coalesce((select min(sound_at) from boardd.nodes) + $1, read_at)))`

const presentUptime = `uptime_nanos + (1e9 * extract(epoch from ` + ranUntil + ` - read_at))::bigint`

// lockClock must come first. If no node has been here for a while, it also moves the clock by a nanosecond. The clock
// may have been standing for an earlier outage, from which some players have come back, and this one then has its own reading.
func lockClock() *pgx.QueuedQuery {
	return statement(`update boardd.clock set uptime_nanos = uptime_nanos + (read_at + $1 < now())::integer`, retention.ShortestOutage)
}

// noteOutage adds up the time for which the clock stands at one reading. It must come just before advanceClock.
func noteOutage() *pgx.QueuedQuery {
	return statement(`
		insert into boardd.outages select `+presentUptime+`, now() - `+ranUntil+` from boardd.clock where `+ranUntil+` < now()
		on conflict (uptime_nanos) do update set length = outages.length + excluded.length`, silence)
}

// advanceClock runs before a node's renewal is stored, so that its own silence counts.
func advanceClock() *pgx.QueuedQuery {
	return statement(`update boardd.clock set read_at = greatest(read_at, now()), uptime_nanos = `+presentUptime, silence)
}

// latestOutages is the end of a query for those that have a grace.
const latestOutages = ` from boardd.outages where length >= $1 order by uptime_nanos desc limit $2`

func forgetOldOutages() *pgx.QueuedQuery {
	return statement(`delete from boardd.outages where uptime_nanos < (select uptime_nanos from boardd.clock)
		and uptime_nanos not in (select uptime_nanos`+latestOutages+`)`, retention.ShortestOutage, retention.KeptGraces)
}

func (u *uptime) readGraces() *pgx.QueuedQuery {
	query := statement(`select uptime_nanos, length`+latestOutages, retention.ShortestOutage, retention.KeptGraces)
	query.Query(func(rows pgx.Rows) error {
		var graces []actors.Grace
		var nanos int64
		var length time.Duration
		_, err := pgx.ForEachRow(rows, []any{&nanos, &length}, func() error {
			graces = append(graces, retention.GraceAfter(time.Duration(nanos), length))
			return nil
		})
		if err == nil {
			slices.Reverse(graces)
			u.graces.Store(&graces)
		}
		return err
	})
	return query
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
	graces atomic.Pointer[[]actors.Grace] // nil until the first renewal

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
	if u.latest > reading+settling {
		u.latest = reading // the database has been restored, and its games are timed by its own clock
	}
}

// Uptime implements [actors.Journal]. It runs only while this node holds a [Lease].
func (db *DB) Uptime() time.Duration {
	u := &db.uptime
	u.mu.Lock()
	defer u.mu.Unlock()
	u.latest = max(u.latest, u.reading+max(min(time.Since(u.from), u.until.Sub(u.from)), 0))
	return u.latest
}

// Graces implements [actors.Journal].
func (db *DB) Graces() []actors.Grace {
	if graces := db.uptime.graces.Load(); graces != nil {
		return *graces
	}
	return nil
}

// Postpone implements [actors.Journal].
func (db *DB) Postpone(id string, version uint64, until time.Duration, done func(error)) {
	db.run(func(ctx context.Context) error {
		_, err := db.requests.Exec(ctx, `update boardd.games set flag_nanos = $3 where id = $1 and version = $2 and flag_nanos < $3`, id, version, int64(until))
		return err
	}, done)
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
