package actors

import (
	"errors"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file is one move, from top to bottom. Each function sends messages and
// names the function that goes on once the squares have answered.

func (c *coordinator) makeMove(request *boarddv1.MakeMoveRequest) error {
	intent, err := c.draft.read(request.Move)
	if err != nil {
		return err
	}
	return c.move(intent, c.commitMove)
}

// move has the squares make a move, and then calls made.
func (c *coordinator) move(intent board.Intent, made func(*action) error) error {
	// 1. Ask the square whether its piece can go there at all.
	return c.test(intent, c.draft.mirror.Captures(intent), "", func(verdict *actorv1.Verdict) error {
		// 2. Check on the mirror what no square can know: turn, blockers, pins, check.
		a, err := c.draft.judge(intent)
		if !verdict.Yes {
			return c.squareSaidNo(intent, err)
		}
		if err != nil {
			return err
		}
		// 3. Order the move. 4. See that the squares did what the mirror expects.
		return c.carryOut(&a, func() error { return made(&a) })
	})
}

// test sends testmove or testcapture.
func (c *coordinator) test(intent board.Intent, capture bool, xtra string, then func(*actorv1.Verdict) error) error {
	stamp := c.await(board.BitboardOf(intent.From), func() error {
		verdict := c.exchange.reports[0].(*actorv1.Verdict)
		if piece.Piece(verdict.Piece) != c.draft.mirror.At(intent.From) {
			return disagreement(board.BitboardOf(intent.From))
		}
		return then(verdict)
	})
	if capture {
		c.tell(intent.From, &actorv1.TestCapture{Stamp: stamp, To: uint32(intent.To), Castle: intent.Castle, Xtra: xtra})
	} else {
		c.tell(intent.From, &actorv1.TestMove{Stamp: stamp, To: uint32(intent.To), Castle: intent.Castle, Xtra: xtra})
	}
	return nil
}

// squareSaidNo words the refusal. A square only says no; the mirror can say why.
func (c *coordinator) squareSaidNo(intent board.Intent, why error) error {
	refused := new(Error)
	switch moving := c.draft.mirror.At(intent.From); {
	case errors.As(why, &refused):
		if refused.Reason != string(board.NoPiece) && refused.Reason != string(board.CannotReach) {
			return why // the coordinator has a graver reason of its own
		}
	case !c.draft.isLab():
		return disagreement(board.BitboardOf(intent.From))
	case moving == piece.Blank:
		refused = refusal(codes.FailedPrecondition, string(board.NoPiece), "there is no piece on %v", intent.From)
	default:
		refused = refusal(codes.FailedPrecondition, string(board.CannotReach), "a %v cannot go from %v to %v", moving.Kind(), intent.From, intent.To)
	}
	return refused.with("refused_by", intent.From.String())
}

// carryOut sends moveto. The rest is between the squares: the origin asks the
// target what_am_i, runs its closure, sends replace and becomes blank. Each
// square that changes reports here.
func (c *coordinator) carryOut(a *action, then step) error {
	if a.legal.IsCastling() {
		return c.castle(a, then)
	}
	stamp := c.awaitChanges(a.squares()|board.BitboardOf(a.From), func() error {
		return c.verify(c.changes(), a.delta(), then)
	})
	c.exchange.onExit = c.blameOrder
	c.tell(a.From, &actorv1.MoveTo{
		Stamp: stamp, To: uint32(a.To), Castle: a.Castle, Promotion: uint32(a.Promotion), EnPassant: a.legal.IsEnPassant(),
	})
	return nil
}

// castle lifts both pieces before it places either, since in Chess960 each may
// be bound for the other's square.
func (c *coordinator) castle(a *action, then step) error {
	legs := a.legs(nil)
	var origins, targets board.Bitboard
	for _, leg := range legs {
		origins.Set(leg.from)
		targets.Set(leg.to)
	}
	stamp := c.awaitChanges(origins, func() error {
		lifted, lifting := append([]report(nil), c.exchange.reports...), c.changes()
		stamp := c.awaitChanges(targets, func() error { return c.verify(lifting.Xor(c.changes()), a.delta(), then) })
		for _, r := range lifted {
			held := r.(*actorv1.Changed)
			c.tell(piece.Square(held.History.GetTo()), &actorv1.Replace{Stamp: stamp, Piece: held.Before, History: held.History})
		}
		return nil
	})
	for _, leg := range legs {
		c.tell(leg.from, &actorv1.MoveTo{Stamp: stamp, To: uint32(leg.to), Castle: true, Lift: true})
	}
	return nil
}

// changes folds the reports of the last exchange into one delta. XOR does not
// care in what order they came.
func (c *coordinator) changes() (delta board.Quad) {
	for _, r := range c.exchange.reports {
		changed := r.(*actorv1.Changed)
		delta = delta.Xor(board.QuadOf(piece.Square(changed.Square), piece.Piece(changed.Before^changed.After)))
	}
	return delta
}

// verify goes on only if what the squares did is what the mirror expects.
func (c *coordinator) verify(reported, expected board.Quad, then step) error {
	if reported != expected {
		return disagreement(c.written)
	}
	return then()
}

// commitMove is step 5: the journal append, before which nothing has happened.
func (c *coordinator) commitMove(a *action) error {
	a.timing = c.draft.punch(c.call.arrived)
	effect, err := c.draft.play(a)
	if err != nil {
		return err
	}
	return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_MOVED, Effect: effects[effect]})
}
