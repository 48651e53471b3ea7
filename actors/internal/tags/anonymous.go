package tags

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board/pgn"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// standardTerminations are the values that PGN defines for the Termination tag.
// Any other value is a file's own text, and may name a player: "Ada won on time".
var standardTerminations = []string{
	"", "abandoned", "adjudication", "death", "emergency", "normal", "rules infraction", "time forfeit", "unterminated",
}

// Anonymous returns a copy of a game without its names and tags.
func Anonymous(game *boarddv1.Game) *boarddv1.Game {
	game = proto.CloneOf(game)
	game.White, game.Black, game.Event, game.Date, game.EditedTags = "", "", "", "", nil
	if !slices.Contains(standardTerminations, strings.ToLower(game.Termination)) {
		game.Termination = pgn.Termination(api.EndingOf(game.Status))
	}
	return game
}
