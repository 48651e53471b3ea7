//go:build exercise

// Package lesson4 is a solution to the exercise of lesson 4.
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
	if !c.heard.Test(at) { // a value is its own inverse, so a repeat would erase the piece
		c.heard.Set(at)
		c.sum = c.sum.Xor(board.QuadOf(at, holds))
	}
	return c.heard.Count() == 64
}
