package tags

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// LacksResult reports whether a game was stored in format 1, which had no result, termination, event or date.
func LacksResult(game *boarddv1.Game) bool {
	return game.GetResult() == "" && game.GetStatus() != boarddv1.Status_STATUS_UNSPECIFIED
}

// Upgrade returns a copy of a game from format 1, with the missing fields worked
// out from its other fields and its tags. It returns any other game as it is.
func Upgrade(stored *boarddv1.Game, created []*boarddv1.Tag) *boarddv1.Game {
	if !LacksResult(stored) {
		return stored
	}
	game := proto.CloneOf(stored)
	SetEventAndDate(game, created)
	game.Result = "*"
	switch {
	case game.Status == boarddv1.Status_STATUS_ONGOING:
		return game
	case game.Status != boarddv1.Status_STATUS_ABORTED:
		results := map[boarddv1.Color]string{boarddv1.Color_COLOR_WHITE: "1-0", boarddv1.Color_COLOR_BLACK: "0-1"}
		game.Result = cmp.Or(results[game.Winner], "1/2-1/2")
	}
	game.Termination = pgn.Termination(api.EndingOf(game.Status))
	if api.AsImported(game) {
		game.Termination = Short(created, "Termination")
	}
	return game
}
