package postgres

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// maxListed bounds the games that one page looks at.
const maxListed = 20_000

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
		from, seen := min(cmp.Or(cursor, math.MaxInt64), math.MaxInt64), 0
		for size := limit + 1; ; size = maxBatch {
			rows, _ := db.requests.Query(ctx, `
				select id, serial, (select entry from boardd.entries where serial = games.serial and version = games.version)
				from boardd.games where serial <= $1 order by serial desc limit $2`, from, size)
			page, err := pgx.CollectRows(rows, pgx.RowToStructByPos[listed])
			for _, row := range page {
				if seen++; len(games) == limit || seen > maxListed {
					next = row.Serial
					return err
				}
				tags := func() []*boarddv1.Tag {
					first, failure := readEntry(db.requests.QueryRow(ctx, `select entry from boardd.entries where serial = $1 and version = 1`, row.Serial))
					if !errors.Is(failure, actors.ErrDamaged) {
						err = cmp.Or(err, failure)
					}
					return first.GetTags()
				}
				if game := row.game(); keep(game, tags) {
					games = append(games, game)
				}
				from = row.Serial - 1
			}
			if err != nil || len(page) < size {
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
