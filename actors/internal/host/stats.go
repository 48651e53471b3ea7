package host

import (
	"cmp"
	"context"
	"math/bits"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/internal/storage"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

type counters struct {
	supervisor.Counters
	latency                                                                      [24]atomic.Uint64
	messages, moves, finished, restarts, timeouts, rollbacks, rebuilds, setAside atomic.Int64
}

func (c *counters) measure(took time.Duration) {
	c.latency[min(bits.Len64(uint64(max(took.Microseconds(), 0))), len(c.latency)-1)].Add(1)
}

// endsGame leaves out the changes that a finished game can take, and results that are imported or redone.
func endsGame(event *boarddv1.GameEvent) bool {
	switch event.Kind {
	case boarddv1.EventKind_EVENT_KIND_RESULT_CORRECTED, boarddv1.EventKind_EVENT_KIND_EDITED, boarddv1.EventKind_EVENT_KIND_SEAT_REISSUED,
		boarddv1.EventKind_EVENT_KIND_LOCKED, boarddv1.EventKind_EVENT_KIND_UNLOCKED,
		boarddv1.EventKind_EVENT_KIND_IMPORTED, boarddv1.EventKind_EVENT_KIND_REDONE:
		return false
	default:
		return event.Game.Status != boarddv1.Status_STATUS_ONGOING
	}
}

// Stats are the figures of all games together.
type Stats struct {
	// As they are now:
	LiveGames int64
	Abandoned int64 // goroutines stuck in hung actors that were replaced

	// Since the start:
	Moves       int64
	Finished    int64 // games played to an end
	Restarts    int64 // actors replaced
	Timeouts    int64 // exchanges that met their deadline
	Rollbacks   int64 // attempts dropped after they had written to squares
	Rebuilds    int64
	SetAside    int64
	DeadLetters int64 // messages to actors that were gone
}

// Stats returns the present figures.
func (h *Host) Stats() Stats {
	h.mu.Lock()
	liveGames := h.live.Len()
	h.mu.Unlock()
	c := &h.counters
	return Stats{
		LiveGames: int64(liveGames), Abandoned: c.Abandoned.Load(),
		Moves: c.moves.Load(), Finished: c.finished.Load(), Restarts: c.restarts.Load(), Timeouts: c.timeouts.Load(), Rollbacks: c.rollbacks.Load(),
		Rebuilds: c.rebuilds.Load(), SetAside: c.setAside.Load(), DeadLetters: c.DeadLetters.Load(),
	}
}

// GetStats returns the figures that the API offers.
func (h *Host) GetStats(ctx context.Context) (*boarddv1.GetStatsResponse, error) {
	stored, err := Wait(ctx, h.Journal.Count)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), storage.ReadError("", err))
	}
	stats := h.Stats()
	response := &boarddv1.GetStatsResponse{
		StoredGames: stored, LiveGames: uint64(stats.LiveGames), Actors: uint64(stats.LiveGames) * uint64(len(ChildNames)+1),
		Moves: uint64(stats.Moves), Messages: uint64(h.counters.messages.Load()), Restarts: uint64(stats.Restarts),
		Uptime: durationpb.New(h.Clock.Now().Sub(h.started)),
	}
	for i := range h.counters.latency {
		response.Latency = append(response.Latency, h.counters.latency[i].Load())
	}
	return response, nil
}
