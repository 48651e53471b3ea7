package state

import (
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Change says how a draft differs from the game that it is a copy of.
type Change struct {
	Kind  boarddv1.EventKind
	Plies uint32 // undone, redone or imported
	// Squares are those that must be told what they now hold. A move has none:
	// its squares tell each other.
	Squares board.Bitboard
	// Moved says that the change has a move, though its kind is another.
	Moved bool

	edits    *[]*boarddv1.Tag // a pointer, so that changes can be compared
	reissued boarddv1.Color
}

// Apply makes a change that is no move.
func (g *Game) Apply(call *api.Call) (Change, error) {
	switch request := call.Request.(type) {
	case *boarddv1.UndoRequest:
		return g.undo(max(request.Plies, 1))
	case *boarddv1.ReplaceRequest:
		return g.replace(request)
	case *boarddv1.OfferDrawRequest:
		return g.offerDraw(call, request.Color)
	case *boarddv1.AnswerDrawRequest:
		return g.answerDraw(call, request.Accept)
	case *boarddv1.OfferTakebackRequest:
		return g.offerTakeback(call, request.Color)
	case *boarddv1.AnswerTakebackRequest:
		return g.answerTakeback(call, request.Accept)
	case *boarddv1.ResignRequest:
		return g.resign(call, request.Color)
	case *boarddv1.ClaimDrawRequest:
		return g.claimDraw(call, request.Claim)
	case *boarddv1.AbortGameRequest:
		return g.abort(call)
	case *boarddv1.AdjudicateGameRequest:
		return g.adjudicate(call, request.Winner)
	case *boarddv1.CorrectResultRequest:
		return g.correctResult(call, request.Result)
	case *boarddv1.AdjustClockRequest:
		return g.adjustClock(call, request)
	case *boarddv1.StopClocksRequest:
		return g.stopClocks(call, true)
	case *boarddv1.RestartClocksRequest:
		return g.stopClocks(call, false)
	case *boarddv1.EditGameRequest:
		return g.edit(request)
	case *boarddv1.LockGameRequest:
		return g.Lock(call, true), nil
	case *boarddv1.UnlockGameRequest:
		return g.Lock(call, false), nil
	case *boarddv1.ReissueSeatRequest:
		return g.reissueSeat(request.Color)
	default:
		return Change{}, api.UnknownRequest(request)
	}
}

// CheckLab refuses, in a refereed game, what only a lab board takes.
func (g *Game) CheckLab() error {
	if !g.Core.IsLab() {
		return api.NotNow("LAB_ONLY", "only a lab board takes this message, and %q is a refereed game", g.View().Id)
	}
	return nil
}

func (g *Game) replace(request *boarddv1.ReplaceRequest) (Change, error) {
	if err := g.CheckLab(); err != nil {
		return Change{}, err
	}
	at, err := g.put(request.Square, request.Kind, request.Color)
	if err != nil {
		return Change{}, err
	}
	if request.Kind == boarddv1.Kind_KIND_UNSPECIFIED && request.Color != api.Nobody {
		return Change{}, api.BadField("kind", "is missing; KIND_NONE blanks a square")
	}
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_REPLACED, Squares: board.BitboardOf(at)}, nil
}
