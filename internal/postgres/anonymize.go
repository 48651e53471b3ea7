package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/internal/journal"
)

// anonymizeDeleted takes the names and tags out of what an earlier schema kept of
// deleted games. It comes before the migration's scripts, so it holds no table against serving nodes.
func anonymizeDeleted(ctx context.Context, tx pgx.Tx, schema int) (err error) {
	if schema == 1 || schema == 2 {
		err = rewriteColumn(ctx, tx, "tombstones", "entry", journal.AnonymousTombstone)
	}
	if schema == 2 && err == nil {
		err = rewriteColumn(ctx, tx, "changes", "deletion", journal.AnonymousDeletion)
	}
	return err
}

// rewriteColumn passes over a row that another node changes meanwhile.
func rewriteColumn(ctx context.Context, tx pgx.Tx, table, column string, rewrite func([]byte) []byte) error {
	rows, _ := tx.Query(ctx, fmt.Sprintf(`select ctid::text from boardd.%s where %s is not null`, table, column))
	all, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for batch := range slices.Chunk(all, maxBatch) {
		if err != nil {
			break
		}
		var ids []string
		var values [][]byte
		var id string
		var value []byte
		rows, _ := tx.Query(ctx, fmt.Sprintf(`select ctid::text, %[2]s from boardd.%[1]s where ctid = any($1::text[]::tid[]) and %[2]s is not null`, table, column), batch)
		_, err = pgx.ForEachRow(rows, []any{&id, &value}, func() error {
			ids, values = append(ids, id), append(values, rewrite(value))
			return nil
		})
		if err == nil {
			_, err = tx.Exec(ctx, fmt.Sprintf(`update boardd.%[1]s set %[2]s = batch.value
				from unnest($1::text[]::tid[], $2::bytea[]) as batch (id, value) where %[1]s.ctid = batch.id`, table, column), ids, values)
		}
	}
	return err
}
