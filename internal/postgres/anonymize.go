package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/internal/retention"
)

// anonymizeDeleted finishes the migration to schema 3. It takes the names and tags out of what earlier schemas kept of deleted games.
func (db *DB) anonymizeDeleted(ctx context.Context) error {
	var unfinished bool
	err := db.requests.QueryRow(ctx, `select exists(select from boardd.unfinished where version = 3)`).Scan(&unfinished)
	if err != nil || !unfinished {
		return err
	}
	if err := db.rewriteColumn(ctx, "tombstones", "entry", retention.AnonymousTombstone); err != nil {
		return err
	}
	if err := db.rewriteColumn(ctx, "changes", "deletion", retention.AnonymousDeletion); err != nil {
		return err
	}
	_, err = db.requests.Exec(ctx, `delete from boardd.unfinished where version = 3`)
	return err
}

// rewriteColumn holds no lock beyond a batch and waits for none, since other nodes may
// be serving. A row that another has locked is being removed, or rewritten in the same way.
func (db *DB) rewriteColumn(ctx context.Context, table, column string, rewrite func([]byte) []byte) error {
	list := fmt.Sprintf(`select ctid::text from boardd.%s where %s is not null`, table, column)
	read := fmt.Sprintf(`select ctid::text, %[2]s from boardd.%[1]s
		where ctid = any($1::text[]::tid[]) and %[2]s is not null for update skip locked`, table, column)
	write := fmt.Sprintf(`update boardd.%[1]s set %[2]s = batch.value
		from unnest($1::text[]::tid[], $2::bytea[]) as batch (id, value) where %[1]s.ctid = batch.id`, table, column)

	rows, _ := db.requests.Query(ctx, list)
	all, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(all, maxBatch) {
		err := pgx.BeginFunc(ctx, db.requests, func(tx pgx.Tx) error {
			var ids []string
			var values [][]byte
			var id string
			var value []byte
			rows, _ := tx.Query(ctx, read, batch)
			_, err := pgx.ForEachRow(rows, []any{&id, &value}, func() error {
				ids, values = append(ids, id), append(values, rewrite(value))
				return nil
			})
			if err == nil {
				_, err = tx.Exec(ctx, write, ids, values)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
