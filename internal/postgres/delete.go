package postgres

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Delete implements [actors.Journal].
func (db *DB) Delete(d actors.Deletion, done func(bool, error)) {
	gone := true
	db.run(func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, db.requests, func(tx pgx.Tx) error {
			if _, err := lockTotals(ctx, tx); err != nil {
				return err
			}
			var serial, version uint64
			missing := found(tx.QueryRow(ctx, `select serial, version from boardd.games where id = $1 for update`, d.GameID).Scan(&serial, &version))
			if missing != nil && !errors.Is(missing, actors.ErrNotFound) {
				return missing
			}
			earlier, err := readEntry(tx.QueryRow(ctx, `select entry from boardd.tombstones where game_id = $1 and request_id = $2`, d.GameID, []byte(d.RequestID)))
			switch {
			case err != nil:
				return err
			case earlier != nil && !bytes.Equal(earlier.Fingerprint, d.Fingerprint):
				return actors.ErrExists
			case earlier != nil:
				gone = missing != nil
				return nil
			case missing != nil:
				return missing
			case d.Version != nil && *d.Version != version:
				return actors.ErrFenced
			default:
				return erase(ctx, tx, d, serial, version)
			}
		})
	}, func(err error) { done(gone, err) })
}

// readEntry gives nil where there is no row.
func readEntry(row pgx.Row) (*journalv1.Entry, error) {
	var value []byte
	if err := row.Scan(&value); errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return decode(value)
}

func erase(ctx context.Context, tx pgx.Tx, d actors.Deletion, serial, version uint64) error {
	creation, err := readEntry(tx.QueryRow(ctx, `select entry from boardd.entries where serial = $1 and version = 1`, serial))
	if err != nil && !errors.Is(err, actors.ErrDamaged) {
		return err
	}
	if d.RequestID != "" && d.RequestID == creation.GetRequestId() {
		return actors.ErrExists
	}
	last, err := readEntry(tx.QueryRow(ctx, `select entry from boardd.entries where serial = $1 and version = $2`, serial, version))
	if err != nil && !errors.Is(err, actors.ErrDamaged) {
		return err
	}
	deletion, err := proto.Marshal(actors.Deleted(d.GameID, creation, last, time.Now()))
	if err != nil {
		return err
	}
	batch := batchOf(
		markWriter(), statement(noteChanges(`select null::bigint, null::bigint, $1::bytea`), deletion),
		statement(`delete from boardd.games where serial = $1`, serial),
		statement(`delete from boardd.entries where serial = $1`, serial),
		statement(`update boardd.totals set games = games - 1`),
		// Each deletion clears away more old tombstones than it adds.
		statement(`delete from boardd.tombstones where ctid = any(array(
			select ctid from boardd.tombstones where deleted_at < now() - interval '24 hours' order by deleted_at limit 4))`),
	)
	for _, entry := range []*journalv1.Entry{actors.Tombstone(creation), {RequestId: d.RequestID, Fingerprint: d.Fingerprint}} {
		if entry.RequestId == "" {
			continue
		}
		value, err := proto.Marshal(entry)
		if err != nil {
			return err
		}
		batch.Queue(`insert into boardd.tombstones values ($1, $2, $3)`, d.GameID, []byte(entry.RequestId), value)
	}
	return tx.SendBatch(ctx, batch).Close()
}
