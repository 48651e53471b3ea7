package postgres

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Schema is the version of the tables. migrations/N.sql leads from N-1 to N,
// and is never edited once released. Other nodes may be serving while a
// migration runs, so it must be brief.
const Schema = 3

// entryFormat is the oldest layout.Format whose nodes read all that this one writes, and so may serve beside it.
const entryFormat = 2

//go:embed migrations/*.sql
var migrations embed.FS

// lockOutStarts keeps other servers from starting until the transaction ends.
const lockOutStarts = `select pg_advisory_xact_lock(x'626f61726464'::bigint)` // "boardd"

// migrate brings the tables up to date. Servers that start together take turns.
func (db *DB) migrate(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, lockOutStarts); err != nil {
		return err
	}
	version, err := schemaVersion(ctx, tx)
	switch db.isNew = version == 0; {
	case err != nil || version == Schema:
		return err
	case version > Schema:
		return fmt.Errorf("its tables have version %d, and this boardd reads only up to %d: use a newer boardd", version, Schema)
	}
	// Older nodes are looked for now, so that a start which will be refused locks none of their tables.
	if version > 0 {
		if err := refuseOlderNodes(ctx, tx); err != nil {
			return err
		}
	}
	// While a migration waits for a table, so does every node that is serving.
	if _, err := tx.Exec(ctx, `set local lock_timeout = '1500ms'`); err != nil {
		return err
	}
	for version++; version <= Schema; version++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%d.sql", version))
		if err == nil {
			_, err = tx.Exec(ctx, string(script))
		}
		const lockNotAvailable = "55P03"
		if refused := new(pgconn.PgError); errors.As(err, &refused) && refused.Code == lockNotAvailable {
			err = errors.New("a long transaction, such as a dump, is using the tables: start again when it has ended")
		}
		if err != nil {
			return fmt.Errorf("migrating to version %d: %w", version, err)
		}
	}
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // never fails
	return tx.SendBatch(ctx, batchOf(
		statement(`insert into boardd.secret (secret) values ($1) on conflict do nothing`, secret),
		// The table has no key, so a publication would forbid the update.
		statement(`alter table boardd.schema replica identity full`),
		statement(`update boardd.schema set version = $1`, Schema),
	)).Close()
}

// refuseOlderNodes fails while any node that holds a lease could misread what this server writes.
func refuseOlderNodes(ctx context.Context, tx pgx.Tx) error {
	// The row is read as JSON, because schema 1 has no column for the format.
	rows, _ := tx.Query(ctx, `select grpc from boardd.nodes
		where coalesce((to_jsonb(nodes)->>'format')::integer, 1) < $1 and renewed_at + lease >= now() order by grpc`, entryFormat)
	addresses, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(addresses) == 0 {
		return err
	}
	return fmt.Errorf("an older boardd is serving it at %s, and could not read what this one writes: "+
		"stop all the older nodes, and then start this one (a node that was killed counts until its --lease runs out)", strings.Join(addresses, ", "))
}

// schemaVersion creates only what is missing, so that a server needs no right to create what is there.
func schemaVersion(ctx context.Context, tx pgx.Tx) (version int, err error) {
	var hasSchema, hasTable bool
	// Read from the catalog and not through to_regclass, whose cache may predate the lock.
	err = tx.QueryRow(ctx, `select exists(select from pg_namespace where nspname = 'boardd'),
		exists(select from pg_tables where schemaname = 'boardd' and tablename = 'schema')`).Scan(&hasSchema, &hasTable)
	if err == nil && !hasSchema {
		_, err = tx.Exec(ctx, `create schema boardd`)
	}
	if err == nil && !hasTable {
		_, err = tx.Exec(ctx, `create table boardd.schema as select 0 as version`)
	}
	if err == nil {
		err = tx.QueryRow(ctx, `select version from boardd.schema`).Scan(&version)
	}
	if errors.Is(err, pgx.ErrNoRows) {
		err = errors.New("the table boardd.schema is empty, so the version of the others is unknown")
	}
	return version, err
}
