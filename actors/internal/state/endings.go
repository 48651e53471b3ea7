package state

import (
	"cmp"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// What is decided off the board. No piece moves, so no square is asked.

// end finishes the game by a declaration, and stops the clocks.
func (g *Game) end(over board.Finished, left timeLeft) {
	g.referee, g.future, g.clocks.left, g.drawOffer, g.takebackOffer = over, nil, left, api.Nobody, api.Nobody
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
	g.end(over, g.leftAt(call.Arrived))
	return Change{Kind: kind}, nil
}

// speaksFor returns the side that a request names, or the one that its caller
// plays, or failing both the usual one. A player speaks for no other side.
func (g *Game) speaksFor(call *api.Call, named boarddv1.Color, usual piece.Color) (piece.Color, error) {
	own := call.Caller.SideIn(g.View())
	if named == api.Nobody && own == api.Nobody {
		return usual, nil
	}
	side, err := api.ParseColor(cmp.Or(named, own))
	if err == nil && own != api.Nobody && viewColor(side) != own {
		err = api.Denied("WRONG_SEAT", "this is %s's token, and cannot act for %s", api.SideName(own), api.SideName(named))
	}
	return side, err
}

func (g *Game) resign(call *api.Call, named boarddv1.Color) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_RESIGNED, func(game board.Unfinished) (board.Finished, error) {
		loser, err := g.speaksFor(call, named, game.Position().Turn())
		return game.Resign(loser), err
	})
}

func (g *Game) claimDraw(call *api.Call, claim boarddv1.Claim) (Change, error) {
	return g.declare(call, boarddv1.EventKind_EVENT_KIND_DRAW_CLAIMED, func(game board.Unfinished) (board.Finished, error) {
		var ending board.Ending
		for _, open := range game.Claims() {
			if ending == 0 && (claim == boarddv1.Claim_CLAIM_UNSPECIFIED || claim == claims[open]) {
				ending = open
			}
		}
		drawn, err := game.ClaimDraw(ending)
		if err != nil {
			return drawn, api.NotNow("NO_CLAIM", "%v", err)
		}
		return drawn, nil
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

// RecordResult gives an imported game its result, as PGN writes it, unless its moves have ended it.
func (g *Game) RecordResult(result string) {
	if game, open := g.referee.(board.Unfinished); open && result != "*" {
		winner := piece.White
		if result == "0-1" {
			winner = piece.Black
		}
		g.end(game.Adjudicate(winner, result != "1/2-1/2"), g.clocks.left)
	}
}
