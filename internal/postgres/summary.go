package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/boardd/boardd/actors"
)

// summarizeAll gives every game its summary, after a migration or a copy.
func summarizeAll(ctx context.Context, tx pgx.Tx) error {
	for after := int64(-1); ; {
		rows, _ := tx.Query(ctx, `
			select serial, (select entry from boardd.entries where serial = games.serial and version = 1),
				(select entry from boardd.entries where serial = games.serial and version = games.version)
			from boardd.games where serial > $1 order by serial limit $2`, after, maxBatch)
		var serials []int64
		var summaries [][]byte
		var first, last []byte
		_, err := pgx.ForEachRow(rows, []any{&after, &first, &last}, func() error {
			created, _ := decode(first) // a damaged game gets no summary
			latest, _ := decode(last)
			serials, summaries = append(serials, after), append(summaries, actors.Summarize(created, latest))
			return nil
		})
		if err != nil || len(serials) == 0 {
			return err
		}
		_, err = tx.Exec(ctx, `
			update boardd.games set summary = batch.summary, summarized = version
			from unnest($1::bigint[], $2::bytea[]) as batch (serial, summary)
			where games.serial = batch.serial and games.serial between $3 and $4`, serials, summaries, serials[0], after)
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
