package actors

import (
	"cmp"
	"context"
	"math/bits"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

type counters struct {
	supervisor.Counters
	latency                                                            [24]atomic.Uint64
	messages, moves, restarts, timeouts, rollbacks, rebuilds, setAside atomic.Int64
}

func (c *counters) measure(took time.Duration) {
	c.latency[min(bits.Len64(uint64(max(took.Microseconds(), 0))), len(c.latency)-1)].Add(1)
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

// GetStats returns the figures that the API offers.
func (gs *Games) GetStats(ctx context.Context) (*boarddv1.GetStatsResponse, error) {
	stored, err := wait(ctx, gs.config.Journal.Count)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), readError("", err))
	}
	stats := gs.Stats()
	response := &boarddv1.GetStatsResponse{
		StoredGames: stored, LiveGames: uint64(stats.LiveGames), Actors: uint64(stats.LiveGames) * uint64(len(childNames)+1),
		Moves: uint64(stats.Moves), Messages: uint64(gs.counters.messages.Load()), Restarts: uint64(stats.Restarts),
		Uptime: durationpb.New(gs.config.Clock.Now().Sub(gs.started)),
	}
	for i := range gs.counters.latency {
		response.Latency = append(response.Latency, gs.counters.latency[i].Load())
	}
	return response, nil
}
