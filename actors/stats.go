package actors

import (
	"sync/atomic"

	"github.com/boardd/boardd/supervisor"
)

type counters struct {
	supervisor.Counters
	moves, restarts, timeouts, rollbacks, rebuilds, setAside atomic.Int64
}

// Stats are the figures of all games together.
type Stats struct {
	// As they are now:
	LiveGames int64
	Watchers  int64
	Abandoned int64 // goroutines stuck in hung actors that were replaced

	// Since the start:
	Moves       int64
	Restarts    int64 // actors replaced
	Timeouts    int64 // exchanges that met their deadline
	Rollbacks   int64 // attempts dropped after they had written to squares
	Rebuilds    int64
	SetAside    int64
	DeadLetters int64 // messages to actors that were gone
}

// Stats returns the present figures.
func (gs *Games) Stats() Stats {
	gs.mu.Lock()
	live := len(gs.live)
	gs.mu.Unlock()
	c := &gs.counters
	return Stats{
		LiveGames: int64(live), Watchers: gs.feeds.open.Load(), Abandoned: c.Abandoned.Load(),
		Moves: c.moves.Load(), Restarts: c.restarts.Load(), Timeouts: c.timeouts.Load(), Rollbacks: c.rollbacks.Load(),
		Rebuilds: c.rebuilds.Load(), SetAside: c.setAside.Load(), DeadLetters: c.DeadLetters.Load(),
	}
}
