package tags

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// LacksResult reports whether a game is as format 1 stored it.
func LacksResult(game *boarddv1.Game) bool {
	return game.GetResult() == "" && game.GetStatus() != boarddv1.Status_STATUS_UNSPECIFIED
}

// Upgrade gives a game that LacksResult the fields that follow from its others. It returns a copy.
func Upgrade(stored *boarddv1.Game, created []*boarddv1.Tag) *boarddv1.Game {
	if !LacksResult(stored) {
		return stored
	}
	game := proto.CloneOf(stored)
	SetEventAndDate(game, created)
	switch game.Result = "*"; {
	case game.Status == boarddv1.Status_STATUS_ONGOING:
		return game
	case game.Status != boarddv1.Status_STATUS_ABORTED:
		results := map[boarddv1.Color]string{boarddv1.Color_COLOR_WHITE: "1-0", boarddv1.Color_COLOR_BLACK: "0-1"}
		game.Result = cmp.Or(results[game.Winner], "1/2-1/2")
	}
	if game.Termination = pgn.Termination(api.EndingOf(game.Status)); api.AsImported(game) {
		game.Termination = Short(created, "Termination")
	}
	return game
}
