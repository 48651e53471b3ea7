package actors

import (
	"cmp"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// What is decided off the board. No piece moves, so no square is asked.

func endsGame(request change) bool {
	switch request.(type) {
	case *boarddv1.ResignRequest, *boarddv1.ClaimDrawRequest, *boarddv1.AbortGameRequest, *boarddv1.AdjudicateGameRequest:
		return true
	default:
		return false
	}
}

// end finishes the game by a declaration, and stops the clocks.
func (l *ledger) end(over board.Finished, left timeLeft) {
	l.game, l.future, l.clocks.left, l.drawOffer, l.takebackOffer = over, nil, left, nobody, nobody
}

// declare commits the ending that decide gives to an unfinished game.
func (c *coordinator) declare(kind boarddv1.EventKind, decide func(board.Unfinished) (board.Finished, error)) error {
	game, err := c.draft.unfinished()
	if err != nil {
		return err
	}
	over, err := decide(game)
	if err != nil {
		return err
	}
	c.draft.end(over, c.draft.leftAt(c.call.arrived))
	return c.commit(&boarddv1.GameEvent{Kind: kind})
}

// side returns whom a request speaks for: the side it names, or the caller's
// seat, or failing both the usual one. A seat speaks for no other.
func (c *coordinator) side(named boarddv1.Color, usual piece.Color) (piece.Color, error) {
	seat := c.call.caller.seatAt(c.ledger.committed())
	if named == nobody && seat == nobody {
		return usual, nil
	}
	side, err := parseColor(cmp.Or(named, seat))
	if err == nil && seat != nobody && viewColor(side) != seat {
		err = denied("WRONG_SEAT", "this is %s's token, and cannot act for %s", sideName(seat), sideName(named))
	}
	return side, err
}

func (c *coordinator) resign(request *boarddv1.ResignRequest) error {
	return c.declare(boarddv1.EventKind_EVENT_KIND_RESIGNED, func(game board.Unfinished) (board.Finished, error) {
		loser, err := c.side(request.Color, game.Position().Turn())
		return game.Resign(loser), err
	})
}

func (c *coordinator) claimDraw(request *boarddv1.ClaimDrawRequest) error {
	return c.declare(boarddv1.EventKind_EVENT_KIND_DRAW_CLAIMED, func(game board.Unfinished) (board.Finished, error) {
		var ending board.Ending
		for _, open := range game.Claims() {
			if ending == 0 && (request.Claim == boarddv1.Claim_CLAIM_UNSPECIFIED || request.Claim == claims[open]) {
				ending = open
			}
		}
		drawn, err := game.ClaimDraw(ending)
		if err != nil {
			return drawn, refusal(codes.FailedPrecondition, "NO_CLAIM", "%v", err)
		}
		return drawn, nil
	})
}

func (c *coordinator) abort() error {
	return c.declare(boarddv1.EventKind_EVENT_KIND_ABORTED, func(game board.Unfinished) (board.Finished, error) { return game.Abort(), nil })
}

func (c *coordinator) adjudicate(request *boarddv1.AdjudicateGameRequest) error {
	return c.declare(boarddv1.EventKind_EVENT_KIND_ADJUDICATED, func(game board.Unfinished) (board.Finished, error) {
		if request.Winner == nobody {
			return game.Adjudicate(piece.White, false), nil
		}
		winner, err := parseColor(request.Winner)
		return game.Adjudicate(winner, true), err
	})
}
