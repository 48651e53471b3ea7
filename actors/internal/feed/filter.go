package feed

import (
	"slices"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/search"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxGameIDs = 1000

// filter is what one reader of the feed has asked for, and may see.
type filter struct {
	caller  api.Caller
	gameIDs []string // sorted; empty for all games
	query   *search.Query
}

func newFilter(caller api.Caller, request *boarddv1.WatchGamesRequest) (filter, error) {
	if len(request.GameIds) > maxGameIDs {
		return filter{}, api.BadField("game_ids", "are at most %d", maxGameIDs)
	}
	for _, id := range request.GameIds {
		if err := api.CheckGameID(id); err != nil {
			return filter{}, err
		}
	}
	query, err := search.NewFeedQuery(caller, request)
	return filter{caller, slices.Compact(slices.Sorted(slices.Values(request.GameIds))), query}, err
}

// verdict is what a change means to one reader.
type verdict int

const (
	skip      verdict = iota
	pass              // The reader gets the change.
	leave             // The reader gets LEFT.
	startOver         // The reader gets RESET.
	refuse            // The reader's token has been replaced.
)

func (f *filter) judge(c *change) verdict {
	switch {
	case access.CheckReplaced(f.caller, c.Event.Game) != nil:
		return refuse
	case !f.names(c.Event.Game.Id):
		return skip
	case !f.query.CanJudge(c.Change):
		return startOver
	case f.query.Passes(c.Change):
		return pass
	case f.query.MayHaveLost(c.Change):
		return leave
	default:
		return skip
	}
}

func (f *filter) names(gameID string) bool {
	_, named := slices.BinarySearch(f.gameIDs, gameID)
	return named || len(f.gameIDs) == 0
}
