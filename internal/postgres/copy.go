package postgres

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/internal/retention"
)

// CopyFrom fills a database that holds no games with all of an embedded store:
// games, request ids, clocks and the secret behind the seats. It is one
// transaction, so after a failure it can be run again.
func (db *DB) CopyFrom(ctx context.Context, from *retention.Contents) (games, entries int64, err error) {
	err = pgx.BeginFunc(ctx, db.requests, func(tx pgx.Tx) error {
		// No server may read the old secret, or join, meanwhile.
		var serving, stored int
		_, err := tx.Exec(ctx, lockOutStarts+`; set local idle_in_transaction_session_timeout = '1min'; select from boardd.clock, boardd.totals for update`)
		if err == nil {
			err = tx.QueryRow(ctx, `select (select count(*) from boardd.nodes where renewed_at + lease > now()), games from boardd.totals`).Scan(&serving, &stored)
		}
		switch {
		case err != nil:
			return err
		case serving > 0:
			return fmt.Errorf("%s is being served: stop every boardd that uses it", db)
		case stored > 0:
			return fmt.Errorf("%s holds %d games already: copy into a database that no boardd has served", db, stored)
		}
		if _, err := tx.Exec(ctx, `delete from boardd.tombstones; delete from boardd.nodes; delete from boardd.outages`); err != nil {
			return err
		}
		games, err = copyRows(ctx, tx, "games", []string{"id", "serial", "version", "epoch", "flag_nanos"}, from.Games, func(g retention.StoredGame) []any {
			var flag *int64
			if g.Head.FlagNanos != 0 {
				flag = &g.Head.FlagNanos
			}
			return []any{g.ID, g.Head.Serial, g.Head.Version, g.Head.Epoch, flag}
		})
		if err != nil {
			return err
		}
		entries, err = copyRows(ctx, tx, "entries", []string{"serial", "version", "entry"}, from.Entries, func(e retention.StoredEntry) []any {
			return []any{e.Serial, e.Version, e.Entry}
		})
		if err != nil {
			return err
		}
		_, err = copyRows(ctx, tx, "tombstones", []string{"game_id", "request_id", "entry"}, from.Tombstones, func(t retention.Tombstone) []any {
			return []any{t.GameID, []byte(t.RequestID), t.Entry}
		})
		if err != nil {
			return err
		}
		return tx.SendBatch(ctx, batchOf(
			statement(`update boardd.secret set secret = $1`, from.Secret),
			statement(`update boardd.totals set games = $1`, games),
			statement(`update boardd.clock set uptime_nanos = $1, read_at = now()`, int64(from.Uptime)),
			statement(`insert into boardd.outages values ($1, $2)`, int64(from.Uptime), min(max(time.Since(from.LastRan), 0), time.Hour)),
			statement(`select setval('boardd.counter', $1)`, from.Counter+1),
		)).Close()
	})
	return games, entries, err
}

func copyRows[T any](ctx context.Context, tx pgx.Tx, table string, columns []string, items iter.Seq2[T, error], row func(T) []any) (int64, error) {
	next, stop := iter.Pull2(items)
	defer stop()
	return tx.CopyFrom(ctx, pgx.Identifier{"boardd", table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		item, err, more := next()
		if !more || err != nil {
			return nil, err
		}
		return row(item), nil
	}))
}
