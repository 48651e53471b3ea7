package postgres

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A page ends short once it has looked at so many games, or for so long.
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
func (db *DB) List(cursor uint64, limit int, keep actors.Filter, done func([]*boarddv1.Game, uint64, error)) {
	var games []*boarddv1.Game
	var next uint64
	db.run(func(ctx context.Context) error {
		from, seen, began := min(cmp.Or(cursor, math.MaxInt64), math.MaxInt64), 0, time.Now()
		for size := limit + 1; ; size = maxBatch {
			rows, _ := db.requests.Query(ctx, `
				select id, serial, (select entry from boardd.entries where serial = games.serial and version = games.version)
				from boardd.games where serial <= $1 order by serial desc limit $2`, from, size)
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
				if seen++; len(games) == limit || seen > maxListed || (seen > 1 && time.Since(began) > listWithin) {
					next = row.Serial
					return err
				}
				tags := func() []*boarddv1.Tag {
					if i >= len(firsts()) {
						return nil
					}
					first, _ := decode(firsts()[i])
					return first.GetTags()
				}
				if game := row.game(); keep(game, tags) {
					games = append(games, game)
				}
				from = row.Serial - 1
			}
			if err != nil || len(chunk) < size {
				return err
			}
		}
	}, func(err error) { done(games, next, err) })
}

// Count implements [actors.Journal].
func (db *DB) Count(done func(uint64, error)) {
	var games uint64
	db.run(func(ctx context.Context) error {
		return db.requests.QueryRow(ctx, `select games from boardd.totals`).Scan(&games)
	}, func(err error) { done(games, err) })
}
