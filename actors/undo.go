package actors

import (
	"github.com/boardd/boardd/board"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func (c *coordinator) undo(plies uint32) error {
	squares, err := c.draft.undo(plies)
	if err != nil {
		return err
	}
	return c.write(squares, c.ledger.mirror, func() error {
		return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_UNDONE, Plies: plies})
	})
}

// write sends replace to bring some squares from an earlier board to the draft's.
func (c *coordinator) write(squares board.Bitboard, earlier board.Quad, then step) error {
	stamp := c.awaitChanges(squares, func() error { return c.verify(c.changes(), earlier.Xor(c.draft.mirror), then) })
	for s := range squares.Squares() {
		c.tell(s, &actorv1.Replace{Stamp: stamp, Piece: uint32(c.draft.mirror.At(s)), History: c.draft.histories.at(s)})
	}
	return nil
}

// redo has the squares make each move afresh, and commits them as one change.
func (c *coordinator) redo(plies uint32) error {
	if err := c.draft.checkRedo(plies); err != nil {
		return err
	}
	target := c.draft.future.len() - plies
	var next step
	next = func() error {
		if c.draft.future.len() == target {
			return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_REDONE, Plies: plies})
		}
		a, earlier := &c.draft.future.action, c.draft.mirror
		if a.replaces {
			if err := c.draft.redo(); err != nil {
				return err
			}
			return c.write(a.squares(), earlier, next)
		}
		return c.again(a, func() error {
			if err := c.draft.redo(); err != nil {
				return err
			}
			return next()
		})
	}
	return next()
}

// again repeats a move the way it can first have been made.
func (c *coordinator) again(a *action, then step) error {
	if c.draft.isLab() {
		return c.carryOut(a, then)
	}
	return c.move(a.Intent, func(*action) error { return then() })
}
