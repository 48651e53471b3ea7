package view

import (
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/piece"
)

// Reach names the squares for which a piece's two closures say yes.
func Reach(held piece.Piece, at piece.Square) (move, capture []string) {
	closures := held.Closures()
	for to := range game.AllSquares.Squares() {
		if _, yes := closures.Move(at, to, piece.Ordinary); yes {
			move = append(move, to.String())
		}
		if _, yes := closures.Capture(at, to, piece.Ordinary); yes {
			capture = append(capture, to.String())
		}
	}
	return move, capture
}
