package state

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/actors/internal/view"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Query answers what needs the whole board at once, and so no square.
func (g *Game) Query(call *api.Call, now clocks.Instant) (proto.Message, error) {
	switch request := call.Request.(type) {
	case *boarddv1.GetGameRequest:
		return &boarddv1.GetGameResponse{Game: g.ViewAt(now, call.Graces), Tags: tags.Current(g.View(), g.first.Tags), Seat: access.SideIn(call.Caller, g.View())}, nil
	case *boarddv1.ListLegalMovesRequest:
		_, over := g.ending()
		return g.forView().LegalMoves(request, over)
	case *boarddv1.ListMovesRequest:
		return g.forView().PlayedMoves(request)
	case *boarddv1.ExportGameRequest:
		return g.Export()
	default:
		return nil, api.UnknownRequest(request)
	}
}

func (g *Game) forView() view.Game {
	return view.Game{Core: g.Core, Clocks: &g.clocks, Latest: g.View(), Tags: g.first.Tags, Score: g.source.Score()}
}

// Export writes the game as PGN. An import that is still as its file had it is given as it was stored.
func (g *Game) Export() (*boarddv1.ExportGameResponse, error) {
	if g.Core.IsLab() {
		return nil, api.NotNow("NO_REFEREE", "a lab board's moves are not chess, so PGN cannot hold them")
	}
	score, current := imports.StoredScore(g.first, g.last)
	if current {
		return &boarddv1.ExportGameResponse{Pgn: score}, nil
	}
	if g.source.IsAsRevised() {
		return &boarddv1.ExportGameResponse{Pgn: g.source.Score()}, nil
	}
	var lastComment string
	if g.View().CannotMate != api.Nobody {
		// No tag of PGN can say why a flag or a resignation is a draw.
		lastComment = "A " + storedEnding(g.View()).String() + "."
	}
	text, err := g.forView().PGN(lastComment)
	if err != nil {
		return nil, api.NotNow("CANNOT_EXPORT", "the game cannot be written as PGN: %v", err)
	}
	return &boarddv1.ExportGameResponse{Pgn: text}, nil
}
