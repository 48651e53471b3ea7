package watch

import (
	"sync/atomic"

	"github.com/boardd/boardd/actors/internal/api"
)

// Quota bounds the open watches, of events and of messages, of all games together.
type Quota struct {
	Limit int
	open  atomic.Int64
}

// Run runs a watch in one of the places.
func (q *Quota) Run(watch func() error) error {
	defer q.open.Add(-1)
	if q.open.Add(1) > int64(q.Limit) {
		return api.Exhausted("TOO_MANY_WATCHERS", "the server already has %d watchers", q.Limit)
	}
	return watch()
}

// Open returns the number of places taken.
func (q *Quota) Open() int64 { return q.open.Load() }
