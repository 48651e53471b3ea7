//go:build exercise

package lesson2

import (
	"slices"
	"testing"

	"github.com/boardd/boardd/piece"
)

func TestLesson2(t *testing.T) {
	moveOf := func(k piece.Kind) piece.Closure { return piece.Of(piece.White, k).Closures().Move }
	same := func(name string, context piece.Context, yours, theirs piece.Closure) {
		for pair := range 64 * 64 {
			from, to := piece.Square(pair/64), piece.Square(pair%64)
			got, yes := yours(from, to, context)
			want, should := theirs(from, to, context)
			if yes != should || (yes && !slices.Equal(got.Squares(), want.Squares())) {
				t.Errorf("%s, from %v to %v: got %v passing %v, want %v passing %v", name, from, to, yes, got.Squares(), should, want.Squares())
				return
			}
		}
	}
	king, queen, rook, pawn := moveOf(piece.King), moveOf(piece.Queen), moveOf(piece.Rook), moveOf(piece.Pawn)
	nowhere := piece.Blank.Closures().Move
	same("either rook or bishop is a queen", piece.Ordinary, either(rook, moveOf(piece.Bishop)), queen)
	same("either a blank or a pawn is a pawn", piece.Ordinary, either(nowhere, pawn), pawn)
	same("either a king or a blank castles like a king", piece.Castling, either(king, nowhere), king)
	same("either a blank or a king castles like a king", piece.Castling, either(nowhere, king), king)
	same("a queen of at most 1 step is a king", piece.Ordinary, atMost(1, queen), king)
	same("a pawn of at most 2 steps is a pawn", piece.Ordinary, atMost(2, pawn), pawn)
	same("a rook of at most 7 steps is a rook", piece.Ordinary, atMost(7, rook), rook)
	same("a king of at most 7 steps castles like a king", piece.Castling, atMost(7, king), king)
	_, tooFar := atMost(3, rook)(piece.A1, piece.A5, piece.Ordinary)
	if tooFar {
		t.Error("a rook of at most 3 steps goes from a1 to a5")
	}
}
