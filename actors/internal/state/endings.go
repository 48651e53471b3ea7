package state

import (
	"cmp"
	"strings"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// What is decided off the board. No piece moves, so no square is asked.

// ending is how a game ended, in the terms that callers see. A recorded one
// stands as it is, whatever the referee would say.
type ending struct {
	status              boarddv1.Status
	result, termination string
	cannotMate          boarddv1.Color // the side that would have won by a flag or a resignation
	left                clocks.Times
}

func endingOf(outcome board.Outcome, left clocks.Times) ending {
	end := ending{status: api.StatusOf(outcome.Ending), result: outcome.Result(), termination: pgn.Termination(outcome.Ending), left: left}
	side, cannotMate := outcome.CannotMate()
	if cannotMate {
		end.cannotMate = api.ColorOf(side)
	}
	return end
}

func storedEnding(stored *boarddv1.Game) ending {
	return ending{stored.Status, stored.Result, stored.Termination, stored.CannotMate, clocks.TimesOf(stored.Clocks)}
}

func (e ending) winner() boarddv1.Color {
	switch e.result {
	case "1-0":
		return boarddv1.Color_COLOR_WHITE
	case "0-1":
		return boarddv1.Color_COLOR_BLACK
	default:
		return api.Nobody
	}
}

func (e ending) String() string {
	switch how := api.EndingOf(e.status); {
	case how == board.Aborted:
		return how.String()
	case how == board.Adjudication && !strings.EqualFold(e.termination, pgn.Termination(how)):
		return e.result
	case e.winner() != api.Nobody:
		return api.SideName(e.winner()) + " wins by " + how.String()
	case e.cannotMate != api.Nobody:
		return "draw by " + how.String() + ", since " + api.SideName(e.cannotMate) + " could never mate"
	case e.result == drawn:
		return "draw by " + how.String()
	default:
		return e.result + " by " + how.String()
	}
}

// ending returns how the game has ended, if it has.
func (g *Game) ending() (_ ending, over bool) {
	if g.ended {
		return *g.declared, true
	}
	if game, ok := g.Core.Chess().(board.Finished); ok {
		return endingOf(game.Outcome(), g.clocks.AtTurnStart()), true
	}
	return ending{}, false
}

// end finishes the game by a declaration, and stops the clocks.
func (g *Game) end(e ending) {
	g.declared, g.ended = &e, true
	g.drawOffer, g.takebackOffer = api.Nobody, api.Nobody
	g.forgetUndone()
	g.stopped = false
}

// declare gives an unfinished game the ending that decide chooses, as of a call's arrival.
func (g *Game) declare(call *api.Call, kind boarddv1.EventKind, decide func(board.Unfinished) (board.Finished, error)) (Change, error) {
	game, err := g.unfinished()
	if err != nil {
		return Change{}, err
	}
	over, err := decide(game)
	if err != nil {
		return Change{}, err
	}
	g.end(endingOf(over.Outcome(), g.leftAt(call.Arrived)))
	return Change{Kind: kind}, nil
}

// speaksFor returns the side that a request names, or the one that its caller
// plays, or failing both the usual one. A player speaks for no other side.
func (g *Game) speaksFor(call *api.Call, named boarddv1.Color, usual piece.Color) (piece.Color, error) {
	own := access.SideIn(call.Caller, g.View())
	if named == api.Nobody && own == api.Nobody {
		return usual, nil
	}
	side, err := api.ParseColor(cmp.Or(named, own))
	if err == nil && own != api.Nobody && api.ColorOf(side) != own {
		err = api.Denied("WRONG_SEAT", "this is %s's token, and cannot act for %s", api.SideName(own), api.SideName(named))
	}
	return side, err
}

func (g *Game) resign(call *api.Call, named boarddv1.Color) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_RESIGNED, func(game board.Unfinished) (board.Finished, error) {
		loser, err := g.speaksFor(call, named, game.Position().Turn())
		if err != nil {
			return board.Finished{}, err
		}
		return game.Resign(loser), nil
	})
}

const drawn = "1/2-1/2"

// ClaimAfterMove claims the draw that the draft's last move has brought about (9.2.1 and 9.3.1).
func (g *Game) ClaimAfterMove(call *api.Call, claim boarddv1.Claim) error {
	switch end, over := g.ending(); {
	case over && end.result == drawn:
		return nil // the move draws by itself
	case over:
		return api.NotNow("NO_CLAIM", "%s is checkmate, and no draw", g.Core.LastAction().SAN)
	}
	g.clocks.BeginTurn(call.Arrived) // The other side's turn takes no time.
	_, err := g.claimDraw(call, claim)
	return err
}

func (g *Game) claimDraw(call *api.Call, claim boarddv1.Claim) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_DRAW_CLAIMED, func(game board.Unfinished) (board.Finished, error) {
		var ending board.Ending
		for _, open := range game.Claims() {
			if ending == 0 && (claim == boarddv1.Claim_CLAIM_UNSPECIFIED || claim == view.Claim(open)) {
				ending = open
			}
		}
		over, err := game.ClaimDraw(ending)
		if err != nil {
			return over, api.NotNow("NO_CLAIM", "%v", err)
		}
		return over, nil
	})
}

func (g *Game) agreeDraw(call *api.Call) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_DRAW_AGREED, func(game board.Unfinished) (board.Finished, error) {
		return game.AgreeDraw(), nil
	})
}

func (g *Game) abort(call *api.Call) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_ABORTED, func(game board.Unfinished) (board.Finished, error) {
		return game.Abort(), nil
	})
}

func (g *Game) adjudicate(call *api.Call, named boarddv1.Color) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_ADJUDICATED, func(game board.Unfinished) (board.Finished, error) {
		if named == api.Nobody {
			return game.Adjudicate(piece.White, false), nil
		}
		winner, err := api.ParseColor(named)
		return game.Adjudicate(winner, true), err
	})
}
