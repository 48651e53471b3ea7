package board

import (
	"fmt"
	"slices"

	"github.com/boardd/boardd/piece"
)

// StartPosition returns the position in which a standard game begins.
func StartPosition() Position {
	return withBackRank([]piece.Kind{
		piece.Rook, piece.Knight, piece.Bishop, piece.Queen, piece.King, piece.Bishop, piece.Knight, piece.Rook,
	})
}

// Chess960Position returns one of the 960 starting positions by its usual
// (Scharnagl) number, from 0 to 959. Number 518 is the standard arrangement.
func Chess960Position(number int) (Position, error) {
	if number < 0 || number > 959 {
		return Position{}, fmt.Errorf("Chess960 positions are numbered 0 to 959, not %d", number)
	}
	// Built from the inside out: each digit of the number inserts its pieces
	// among those that are placed after it.
	knights := [10][2]int{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 2}, {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}}[number/96]
	light, dark := 2*(number%4)+1, 2*(number/4%4)
	kinds := []piece.Kind{piece.Rook, piece.King, piece.Rook}
	kinds = slices.Insert(kinds, knights[0], piece.Knight)
	kinds = slices.Insert(kinds, knights[1], piece.Knight)
	kinds = slices.Insert(kinds, number/16%6, piece.Queen)
	kinds = slices.Insert(kinds, min(light, dark), piece.Bishop)
	kinds = slices.Insert(kinds, max(light, dark), piece.Bishop)
	p := withBackRank(kinds)
	p.chess960 = true
	return p, nil
}

func withBackRank(kinds []piece.Kind) Position {
	var q Quad
	for file, kind := range kinds {
		for _, c := range []piece.Color{piece.White, piece.Black} {
			q = q.With(piece.At(file, c.HomeRank()), piece.Of(c, kind))
			q = q.With(piece.At(file, c.HomeRank()+c.Forward()), piece.Of(c, piece.Pawn))
		}
	}
	return Position{q, state{castling: q.Kind(piece.Rook), fullmove: 1}}
}
