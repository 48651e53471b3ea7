//go:build exercise

package exercises

import (
	"slices"
	"testing"

	"github.com/boardd/boardd/piece"
)

func TestLesson2(t *testing.T) {
	moveOf := func(k piece.Kind) piece.Closure { return piece.Of(piece.White, k).Closures().Move }
	same := func(name string, yours, theirs piece.Closure) {
		for pair := range 64 * 64 {
			from, to := piece.Square(pair/64), piece.Square(pair%64)
			got, yes := yours(from, to, piece.Ordinary)
			want, should := theirs(from, to, piece.Ordinary)
			if yes != should || (yes && !slices.Equal(got.Squares(), want.Squares())) {
				t.Errorf("%s, from %v to %v: got %v passing %v, want %v passing %v", name, from, to, yes, got.Squares(), should, want.Squares())
				return
			}
		}
	}
	same("either rook or bishop is a queen", either(moveOf(piece.Rook), moveOf(piece.Bishop)), moveOf(piece.Queen))
	same("a queen of at most 1 step is a king", atMost(1, moveOf(piece.Queen)), moveOf(piece.King))
	same("a rook of at most 7 steps is a rook", atMost(7, moveOf(piece.Rook)), moveOf(piece.Rook))
}
