package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func decode(value []byte) (*journalv1.Entry, error) {
	entry := &journalv1.Entry{}
	if err := proto.Unmarshal(value, entry); err != nil {
		return nil, fmt.Errorf("%w: %w", actors.ErrDamaged, err)
	}
	return entry, nil
}

func found(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return actors.ErrNotFound
	}
	return err
}

// Open implements [actors.Journal]. It is also what settles an append whose
// outcome is unknown: the update waits for that append's lock on the game, or
// else fences it, so the entries that it reads next are all that there will be.
func (db *DB) Open(id string, done func(uint64, []*journalv1.Entry, error)) {
	var epoch uint64
	var entries []*journalv1.Entry
	db.run(func(ctx context.Context) error {
		err := repeatable(ctx, func() error {
			return db.requests.QueryRow(ctx, `update boardd.games set epoch = nextval('boardd.counter') where id = $1 returning epoch`, id).Scan(&epoch)
		})
		if err == nil {
			entries, err = db.readEntries(ctx, id, 1, math.MaxInt32)
		}
		return found(err)
	}, func(err error) { done(epoch, entries, err) })
}

// Read implements [actors.Journal].
func (db *DB) Read(id string, from uint64, limit int, done func([]*journalv1.Entry, error)) {
	var entries []*journalv1.Entry
	db.run(func(ctx context.Context) (err error) {
		entries, err = db.readEntries(ctx, id, min(max(from, 1), math.MaxInt32), min(limit, math.MaxInt32))
		return found(err)
	}, func(err error) { done(entries, err) })
}

func (db *DB) readEntries(ctx context.Context, id string, from uint64, limit int) ([]*journalv1.Entry, error) {
	var last uint64
	var values [][]byte
	err := repeatable(ctx, func() error {
		return db.requests.QueryRow(ctx, `
			select version, array(select entry from boardd.entries where serial = games.serial and version >= $2 order by version limit $3)
			from boardd.games where id = $1`, id, from, limit).Scan(&last, &values)
	})
	if err != nil {
		return nil, err
	}
	if want := min(last+1-min(from, last+1), uint64(limit)); uint64(len(values)) != want {
		return nil, fmt.Errorf("%w: %d entries from version %d, where there should be %d", actors.ErrDamaged, len(values), from, want)
	}
	entries := make([]*journalv1.Entry, len(values))
	for i, value := range values {
		if entries[i], err = decode(value); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

type appending struct {
	id                   string
	epoch, version, flag int64
	entry, summary       []byte
	refusal              error
	done                 func(error)
}

func (a *appending) finish(failure error) { a.done(cmp.Or(failure, a.refusal)) }

// Append implements [actors.Journal].
func (db *DB) Append(epoch uint64, entry *journalv1.Entry, done func(error)) {
	value, err := proto.Marshal(entry)
	if err != nil {
		done(err)
		return
	}
	game := entry.GetEvent().GetGame()
	db.appends.submit(db, &appending{
		id: game.GetId(), epoch: int64(epoch), version: int64(game.GetVersion()), flag: entry.FlagNanos, entry: value, summary: entry.Summary, done: done,
	})
}

// appendAll is the fence: an entry is stored only if the game's row has its
// epoch and the version before it. The statement gives those that were not.
func (db *DB) appendAll(ctx context.Context, batch []*appending) error {
	fence := statement(`
		with batch as (
			select * from unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bytea[])
				with ordinality as batch (id, epoch, version, flag, entry, summary, n)
		), admitted as (
			update boardd.games set version = batch.version, flag_nanos = nullif(batch.flag, 0),
				summary = coalesce(batch.summary, games.summary),
				summarized = case when batch.summary is not null or summarized = games.version then batch.version end
			from batch where games.id = batch.id and games.epoch = batch.epoch and games.version = batch.version - 1
			returning games.serial, batch.version, batch.entry, batch.n
		), stored as (
			insert into boardd.entries select serial, version, entry from admitted
		), noted as (`+noteAppended+`)
		select n, exists(select from boardd.games where id = batch.id) from batch where n not in (select n from admitted)`,
		column(batch, func(a *appending) string { return a.id }),
		column(batch, func(a *appending) int64 { return a.epoch }),
		column(batch, func(a *appending) int64 { return a.version }),
		column(batch, func(a *appending) int64 { return a.flag }),
		column(batch, func(a *appending) []byte { return a.entry }),
		column(batch, func(a *appending) []byte { return a.summary }))
	fence.Query(func(rows pgx.Rows) error {
		var n int
		var exists bool
		_, err := pgx.ForEachRow(rows, []any{&n, &exists}, func() error {
			if batch[n-1].refusal = actors.ErrFenced; !exists {
				batch[n-1].refusal = actors.ErrNotFound
			}
			return nil
		})
		return err
	})
	began := time.Now()
	err := db.loops.SendBatch(ctx, batchOf(markWriter(), fence)).Close()
	if db.options.OnSync != nil {
		db.options.OnSync(time.Since(began))
	}
	return err
}

var noteAppended = noteChanges(`select serial, version, null::bytea from admitted`)

type asking struct {
	id             string
	epoch, version uint64
	done           func(epoch, version uint64, err error)
}

func (a *asking) finish(failure error) { a.done(a.epoch, a.version, failure) }

// Head is for [actors.Sharing].
func (db *DB) Head(id string, done func(epoch, version uint64, err error)) {
	db.heads.submit(db, &asking{id: id, done: done})
}

func (db *DB) readHeads(ctx context.Context, batch []*asking) error {
	return repeatable(ctx, func() error {
		rows, _ := db.loops.Query(ctx, `select n, epoch, version from unnest($1::text[]) with ordinality as batch (id, n) join boardd.games using (id)`,
			column(batch, func(a *asking) string { return a.id }))
		var n int
		var epoch, version uint64
		_, err := pgx.ForEachRow(rows, []any{&n, &epoch, &version}, func() error {
			batch[n-1].epoch, batch[n-1].version = epoch, version
			return nil
		})
		return err
	})
}
