package postgres

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A page ends short once it has read so many games, or has looked for so long.
const (
	maxListed  = 20_000
	listWithin = 5 * time.Second
)

type listed struct {
	ID     string
	Serial uint64
	Latest []byte
}

// game gives a damaged game as its id alone, so that it does not hide the others.
func (l listed) game() *boarddv1.Game {
	entry, _ := decode(l.Latest)
	return cmp.Or(entry.GetEvent().GetGame(), &boarddv1.Game{Id: l.ID})
}

// List implements [actors.Journal].
func (db *DB) List(cursor uint64, limit int, filter actors.Filter, done func([]*boarddv1.Game, uint64, error)) {
	p := &page{limit: limit, filter: filter}
	db.run(func(ctx context.Context) error {
		p.began = time.Now()
		from := min(cmp.Or(cursor, math.MaxInt64), math.MaxInt64)
		for size := limit + 1; ; size = maxListed {
			serials, next, err := db.likelyGames(ctx, from, size, filter.Likely)
			for chunk := range slices.Chunk(serials, maxBatch) {
				if err == nil && p.next == 0 {
					err = db.fill(ctx, p, chunk)
				}
			}
			if from = next; err != nil || p.next != 0 || next == 0 {
				return err
			}
			if time.Since(p.began) > listWithin {
				p.next = next
				return nil
			}
		}
	}, func(err error) { done(p.games, p.next, err) })
}

// page is one that is being filled. It is complete once it has a next cursor.
type page struct {
	limit, seen int
	filter      actors.Filter
	began       time.Time
	games       []*boarddv1.Game
	next        uint64
}

// fill offers a page some games.
func (db *DB) fill(ctx context.Context, p *page, serials []uint64) error {
	rows, _ := db.requests.Query(ctx, `
		select id, serial, (select entry from boardd.entries where serial = games.serial and version = games.version)
		from boardd.games where serial = any($1) order by serial desc`, serials)
	chunk, err := pgx.CollectRows(rows, pgx.RowToStructByPos[listed])
	// The first entries are read only if the filter asks, and then all at once.
	firsts := sync.OnceValue(func() (values [][]byte) {
		err = db.requests.QueryRow(ctx, `
			select array(select entry from unnest($1::bigint[]) with ordinality as chunk (serial, n)
				left join boardd.entries on entries.serial = chunk.serial and version = 1 order by n)`,
			column(chunk, func(l listed) uint64 { return l.Serial })).Scan(&values)
		return values
	})
	for i, row := range chunk {
		if p.seen++; len(p.games) == p.limit || p.seen > maxListed || (p.seen > 1 && time.Since(p.began) > listWithin) {
			p.next = row.Serial
			break
		}
		tags := func() []*boarddv1.Tag {
			if i >= len(firsts()) {
				return nil
			}
			first, _ := decode(firsts()[i])
			return first.GetTags()
		}
		if game := row.game(); p.filter.Matches(game, tags) {
			p.games = append(p.games, game)
		}
	}
	return err
}

// Count implements [actors.Journal].
func (db *DB) Count(done func(uint64, error)) {
	var games uint64
	db.run(func(ctx context.Context) error {
		return db.requests.QueryRow(ctx, `select games from boardd.totals`).Scan(&games)
	}, func(err error) { done(games, err) })
}
