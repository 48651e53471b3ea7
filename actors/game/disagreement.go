package game

import (
	"fmt"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// How a piece moves is written twice: in its closures, for the squares, and in the mirror's rules.
// This file tells somebody who has changed only one of the two what is wrong, and where to look.

// RulesDisagree is the reason for refusing a move on which a closure and the mirror's rules differ.
// No square is at fault then, so a sync and another attempt would not help.
const RulesDisagree = "RULES_DISAGREE"

// comparison is a move, with what the mirror's rules have said of it, and the closures to hold against that.
type comparison struct {
	mirror   board.Quad
	intent   board.Intent
	legal    board.Move             // set if the rules allow the move
	broken   board.IllegalMoveError // set if they do not
	closures func(piece.Piece) piece.Closures
}

// disagreement returns nil if the closures and the mirror's rules agree on the move.
func (c comparison) disagreement() *Refusal {
	from, to := c.intent.From, c.intent.To
	moving := c.mirror.At(from)
	switch {
	case moving == piece.Blank:
		return nil
	case c.intent.Castle && moving.Kind() != piece.King:
		return nil // Only the king's closure is meant to know what a castling is.
	case c.intent.Castle:
		return c.ofCastling()
	}
	captures, meetsPiece := c.mirror.Captures(c.intent), c.mirror.At(to) != piece.Blank
	if captures != meetsPiece && c.legal == (board.Move{}) {
		// The mirror knows a pawn's capture by its direction, but a square knows it by what stands on the target.
		_, yes := c.run(from, to, meetsPiece)
		if yes {
			return c.onReach(from, to, meetsPiece, true)
		}
	}
	passed, yes := c.run(from, to, captures)
	if yes == (c.broken.Rule == board.CannotReach) {
		return c.onReach(from, to, captures, yes)
	}
	return c.onWay(passed, captures, c.blockers()&^board.BitboardOf(to))
}

func (c comparison) ofCastling() *Refusal {
	from, to := c.intent.From, c.intent.To
	passed, yes := c.run(from, to, false)
	if yes == (c.broken.Rule == board.CannotReach) {
		return c.onReach(from, to, false, yes)
	}
	if c.legal.IsCastling() {
		rookFrom, rookTo := c.legal.Rook()
		_, yes = c.run(rookFrom, rookTo, false)
		if !yes && rookFrom != rookTo {
			return c.onReach(rookFrom, rookTo, false, false)
		}
	}
	// The king's closure knows nothing of the rook, so it need only list the squares between the king and its target.
	for blocker := range (c.blockers() &^ board.BitboardOf(passed...)).Squares() {
		if min(from, to) < blocker && blocker < max(from, to) {
			return c.onBlocker(blocker, false, false)
		}
	}
	return nil
}

// run asks the closure that a square would ask.
func (c comparison) run(from, to piece.Square, captures bool) (passed []piece.Square, yes bool) {
	closures := c.closures(c.mirror.At(from))
	closure, context := closures.Move, piece.Ordinary
	if captures {
		closure = closures.Capture
	}
	if c.intent.Castle {
		context = piece.Castling
	}
	path, yes := closure(from, to, context)
	return path.Squares(), yes
}

// blockers returns the pieces that the mirror's rules have found in the way.
func (c comparison) blockers() board.Bitboard {
	if c.broken.Rule != board.Blocked {
		return 0
	}
	return c.broken.Squares
}

// onWay compares the first piece on the closure's way with the first on the mirror's. Empty squares decide nothing.
func (c comparison) onWay(passed []piece.Square, captures bool, mirrors board.Bitboard) *Refusal {
	for _, at := range passed {
		if mirrors.Test(at) {
			return nil
		}
		if c.mirror.At(at) != piece.Blank {
			return c.onBlocker(at, captures, true)
		}
	}
	for at := range mirrors.Squares() {
		return c.onBlocker(at, captures, false)
	}
	return nil
}

func (c comparison) onReach(from, to piece.Square, captures, closureSaysYes bool) *Refusal {
	verb := "move to"
	switch {
	case captures:
		verb = "capture on"
	case c.intent.Castle:
		verb = "castle to"
	}
	question := fmt.Sprintf("the %v on %v can %s %v", c.mirror.At(from).Kind(), from, verb, to)
	return disagree(question, captures, closureSaysYes, board.BitboardOf(from, to))
}

func (c comparison) onBlocker(at piece.Square, captures, closureSaysYes bool) *Refusal {
	from := c.intent.From
	question := fmt.Sprintf("the %v on %v must pass %v on its way to %v", c.mirror.At(from).Kind(), from, at, c.intent.To)
	return disagree(question, captures, closureSaysYes, board.BitboardOf(from, at))
}

func disagree(question string, captures, closureSaysYes bool, blamed board.Bitboard) *Refusal {
	closure, closureSays, mirrorSays := "move", "no", "yes"
	if captures {
		closure = "capture"
	}
	if closureSaysYes {
		closureSays, mirrorSays = "yes", "no"
	}
	return refusedBy(coordinator, RulesDisagree, blamed,
		"the closures and the mirror disagree on whether %s: its %s closure (piece/closures.go) says %s, but the mirror's rules (board/attacks.go and board/generate.go) say %s",
		question, closure, closureSays, mirrorSays)
}
