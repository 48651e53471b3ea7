package watch

import (
	"sync"

	"github.com/boardd/boardd/actors/internal/api"
)

// perSeat is the most watches that one seat may have.
const perSeat = 32

// Quota bounds the open watches, of events and of messages, of all games
// together. Seats, admins, spectators and all others each have Limit places, so
// that none of them can keep the others out.
type Quota struct {
	Limit int

	mu     sync.Mutex
	taken  map[api.QuotaGroup]int
	seated int // by all seats together
}

// Run runs a watch in one of a group's places.
func (q *Quota) Run(group api.QuotaGroup, watch func() error) error {
	if err := q.enter(group); err != nil {
		return err
	}
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.count(group, -1)
	}()
	return watch()
}

func (q *Quota) enter(group api.QuotaGroup) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch seat, share := group.Seat.Color != api.Nobody, min(max(q.Limit/4, 1), perSeat); {
	case seat && q.taken[group] >= share:
		return api.Exhausted("TOO_MANY_WATCHERS", "this seat already has the %d watches that it may have", share)
	case q.taken[group] >= q.Limit || (seat && q.seated >= q.Limit):
		return api.Exhausted("TOO_MANY_WATCHERS", "the server already has %d watchers with a token like this one", q.Limit)
	case q.taken == nil:
		q.taken = map[api.QuotaGroup]int{}
	}
	q.count(group, 1)
	return nil
}

func (q *Quota) count(group api.QuotaGroup, n int) {
	if group.Seat.Color != api.Nobody {
		q.seated += n
	}
	if q.taken[group] += n; q.taken[group] == 0 {
		delete(q.taken, group)
	}
}

// Open returns the number of places taken.
func (q *Quota) Open() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return int64(q.seated + q.taken[api.QuotaGroup{}] + q.taken[api.QuotaGroup{Admin: true}] + q.taken[api.QuotaGroup{Spectator: true}])
}
