package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/boardd/boardd/actors"
)

// summarizeStale gives a summary to the games that were copied in, or last
// written by a node of schema 1. Other nodes may be serving, so it holds no lock
// beyond a batch and waits for none: a game that it misses is only slower to search.
func (db *DB) summarizeStale(ctx context.Context) error {
	for after := int64(-1); ; {
		rows, _ := db.requests.Query(ctx, `
			select serial, version, (select entry from boardd.entries where serial = games.serial and version = 1),
				(select entry from boardd.entries where serial = games.serial and version = games.version)
			from boardd.games where serial > $1 and summarized is distinct from version order by serial limit $2`, after, maxBatch)
		var serials, versions []int64
		var summaries [][]byte
		var version int64
		var first, last []byte
		_, err := pgx.ForEachRow(rows, []any{&after, &version, &first, &last}, func() error {
			created, _ := decode(first) // a damaged game gets no summary
			latest, _ := decode(last)
			serials, versions = append(serials, after), append(versions, version)
			summaries = append(summaries, actors.Summarize(created, latest))
			return nil
		})
		if err != nil || len(serials) == 0 {
			return err
		}
		_, err = db.requests.Exec(ctx, `
			with unchanged as (
				select serial, batch.summary from boardd.games
				join unnest($1::bigint[], $2::bigint[], $3::bytea[]) as batch (serial, version, summary) using (serial, version)
				where serial between $4 and $5 for update of games skip locked
			)
			update boardd.games set summary = unchanged.summary, summarized = version
			from unchanged where games.serial = unchanged.serial and games.serial between $4 and $5`,
			serials, versions, summaries, serials[0], after)
		if err != nil {
			return err
		}
	}
}

// likelyGames looks at the summaries of so many games, from a serial down. It
// returns the serials of the likely ones, and the serial to go on from, or 0 at the end.
func (db *DB) likelyGames(ctx context.Context, from uint64, size int, likely func([]byte) bool) (serials []uint64, next uint64, err error) {
	rows, _ := db.requests.Query(ctx, `
		select serial, case when summarized = version then summary end
		from boardd.games where serial <= $1 order by serial desc limit $2`, from, size)
	var serial int64
	var summary pgtype.DriverBytes // lent, and so not copied
	tag, err := pgx.ForEachRow(rows, []any{&serial, &summary}, func() error {
		if len(summary) == 0 || likely(summary) {
			serials = append(serials, uint64(serial))
		}
		return nil
	})
	if tag.RowsAffected() == int64(size) {
		next = uint64(serial - 1)
	}
	return serials, next, err
}
