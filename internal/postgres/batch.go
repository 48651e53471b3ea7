package postgres

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/actors/dispatch"
)

const maxBatch = 1000

// request is one caller's part of a batch.
type request interface {
	// finish gives the caller its own outcome, or else the failure of the whole batch.
	finish(failure error)
}

// batcher serves whatever has queued up while it served the last batch. So
// many games share a round trip and a commit, and a lone request waits for nobody.
type batcher[R request] struct {
	serve func(context.Context, []R) error

	mu       sync.Mutex
	queue    []R
	draining bool
}

func (b *batcher[R]) submit(db *DB, r R) {
	if err := db.admit(); err != nil {
		r.finish(err)
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.queue = append(b.queue, r); !b.draining {
		b.draining = true
		dispatch.Go(func() { b.drain(db) })
	}
}

func (b *batcher[R]) drain(db *DB) {
	for batch := b.take(); len(batch) > 0; batch = b.take() {
		failure := db.timed(func(ctx context.Context) error { return b.serve(ctx, batch) })
		for _, r := range batch {
			r.finish(failure)
			db.dismiss()
		}
	}
}

func (b *batcher[R]) take() (batch []R) {
	b.mu.Lock()
	defer b.mu.Unlock()
	size := min(len(b.queue), maxBatch)
	batch, b.queue, b.draining = b.queue[:size], b.queue[size:], size > 0
	if len(b.queue) == 0 {
		b.queue = nil
	}
	return batch
}

// column gives one field of each row, as an array for unnest.
func column[R, T any](rows []R, field func(R) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

func statement(sql string, arguments ...any) *pgx.QueuedQuery {
	return &pgx.QueuedQuery{SQL: sql, Arguments: arguments}
}

// batchOf gives statements that travel together, and commit together.
func batchOf(statements ...*pgx.QueuedQuery) *pgx.Batch { return &pgx.Batch{QueuedQueries: statements} }
