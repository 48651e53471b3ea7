//go:build exercise

// Package lesson4 is the exercise of lesson 4.
package lesson4

import (
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// census builds the board from the answers of the 64 squares. They come in any
// order, and some come twice.
type census struct {
	sum   board.Quad
	heard board.Bitboard // a set of squares, with Set, Test and Count
}

// add takes one answer, and reports whether all 64 are now in.
func (c *census) add(at piece.Square, holds piece.Piece) (complete bool) {
	// TODO: XOR board.QuadOf(at, holds) into the sum. What would a second copy
	// of the same answer do to it?
	_, _, _ = at, holds, c.heard
	return false
}
