package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/retention"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Positions come from a sequence, and so can commit out of order. A reader must
// not pass one that is still to come, and writers must not wait for each other.
// So a writer first takes a shared lock, which blocks nobody, as a mark that
// it will use positions after that number. A reader waits until those marks are gone.

func markWriter() *pgx.QueuedQuery {
	return statement(`select pg_advisory_xact_lock_shared(last_value) from boardd.positions`)
}

// noteChanges gives the statement that puts rows of serial, version and deletion in the ring. It must follow markWriter.
func noteChanges(rows string) string {
	return fmt.Sprintf(`
		insert into boardd.changes
		select position %% %d, *, 1 + floor(random() * 2e9) from (select nextval('boardd.positions') as position, * from (%s) as rows) as numbered
		on conflict (slot) do update set (position, serial, version, deletion, nonce) =
			(excluded.position, excluded.serial, excluded.version, excluded.deletion, excluded.nonce)`,
		retention.KeptChanges, rows)
}

// settledPosition gives the latest position, once all up to it have committed or failed.
func (db *DB) settledPosition(ctx context.Context, after uint64) (last uint64, err error) {
	err = db.requests.QueryRow(ctx, `select last_value from boardd.positions`).Scan(&last)
	for pause, pending := time.Millisecond, last != after; err == nil && pending; pause = min(2*pause, 100*time.Millisecond) {
		err = db.requests.QueryRow(ctx, `select exists(select from pg_locks
			where locktype = 'advisory' and mode = 'ShareLock' and objsubid = 1 and (classid::bigint << 32 | objid::bigint) between $1 and $2
			and database = (select oid from pg_database where datname = current_database()))`, int64(last)-retention.KeptChanges, last-1).Scan(&pending)
		if pending {
			time.Sleep(pause)
		}
	}
	return last, err
}

// nonceAt gives the nonce of the latest change up to a position. A transaction that
// fails leaves its positions without changes, so this may look back, and round the ring.
func (db *DB) nonceAt(ctx context.Context, position uint64) (nonce uint32, err error) {
	slot := position % retention.KeptChanges
	err = db.requests.QueryRow(ctx, `select coalesce(
		(select coalesce(nonce, 0) from boardd.changes where slot <= $1 and position = $2::bigint + slot order by slot desc limit 1),
		(select coalesce(nonce, 0) from boardd.changes where slot > $1 and position = $2::bigint - $3 + slot order by slot desc limit 1),
		0)`, slot, position-slot, retention.KeptChanges).Scan(&nonce)
	return nonce, err
}

// Changes implements [actors.Journal].
func (db *DB) Changes(after actors.Bookmark, limit int, done func(*journalv1.Changes, error)) {
	page := &journalv1.Changes{}
	db.run(func(ctx context.Context) (err error) {
		if page.Last, err = db.settledPosition(ctx, after.Position); err != nil {
			return err
		}
		page.Next, page.NextNonce = min(after.Position+uint64(limit), page.Last), after.Nonce
		page.Lost = retention.Lost(after.Position, page.Last)
		if !page.Lost {
			err = db.fillPage(ctx, page, after)
		}
		if page.Lost && err == nil {
			page.Changes, page.Next = nil, page.Last
			page.NextNonce, err = db.nonceAt(ctx, page.Last)
		}
		return err
	}, func(err error) { done(page, err) })
}

// fillPage checks the bookmark last, since the ring may come round while it is read.
func (db *DB) fillPage(ctx context.Context, page *journalv1.Changes, after actors.Bookmark) (err error) {
	newest := page.Last
	if after.Position < page.Next {
		page.Changes, err = db.readChanges(ctx, `
			select position, nonce, serial, version, deletion from generate_series($1::bigint + 1, $2::bigint) as wanted
			join boardd.changes on slot = wanted % $3 and position = wanted`, after.Position, page.Next, retention.KeptChanges)
		if err == nil {
			page.NextNonce, err = db.nonceAt(ctx, page.Next)
		}
		if err == nil {
			err = db.requests.QueryRow(ctx, `select last_value from boardd.positions`).Scan(&newest)
		}
		if err != nil {
			return err
		}
	}
	nonce, err := db.nonceAt(ctx, after.Position)
	page.Lost = nonce != after.Nonce || retention.Lost(after.Position, newest)
	return err
}

// Latest implements [actors.Journal].
func (db *DB) Latest(ids []string, done func([]*journalv1.Change, error)) {
	var changes []*journalv1.Change
	db.run(func(ctx context.Context) (err error) {
		changes, err = db.readChanges(ctx, `select 0::bigint as position, 0 as nonce, serial, version, null::bytea as deletion from boardd.games where id = any($1)`, ids)
		return err
	}, func(err error) { done(changes, err) })
}

// readChanges leaves out the changes of games that are deleted or damaged.
func (db *DB) readChanges(ctx context.Context, query string, arguments ...any) (changes []*journalv1.Change, err error) {
	rows, _ := db.requests.Query(ctx, `
		select position, coalesce(nonce, 0), deletion, (select entry from boardd.entries where serial = named.serial and version = named.version),
			(select entry from boardd.entries where serial = named.serial and version = 1)
		from (`+query+`) as named order by position`, arguments...)
	var position uint64
	var nonce uint32
	var deletion, entry, first []byte
	_, err = pgx.ForEachRow(rows, []any{&position, &nonce, &deletion, &entry, &first}, func() error {
		change := &journalv1.Change{}
		if deletion == nil || proto.Unmarshal(deletion, change) != nil {
			stored, _ := decode(entry)
			created, _ := decode(first)
			change = &journalv1.Change{Event: stored.GetEvent(), Tags: created.GetTags()}
			if position == 0 {
				change.Entry = stored
			}
		}
		change.Position, change.Nonce = position, nonce
		if change.Event.GetGame() != nil {
			changes = append(changes, change)
		}
		return nil
	})
	return changes, err
}
