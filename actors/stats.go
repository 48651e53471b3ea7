package actors

import (
	"context"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Stats are the figures of all games together.
type Stats struct {
	// As they are now:
	LiveGames int64
	Watchers  int64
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
func (gs *Games) Stats() Stats {
	stats := Stats(gs.host.Stats())
	stats.Watchers = gs.watches.Open()
	return stats
}

// GetStats returns the figures that the API offers.
func (gs *Games) GetStats(ctx context.Context) (*boarddv1.GetStatsResponse, error) {
	return result(gs.host.GetStats(ctx))
}
