//go:build exercise

package lesson4

import (
	"math/rand/v2"
	"testing"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

func TestLesson4(t *testing.T) {
	want := board.StartPosition().Quad()
	for _, repeats := range []int{0, 1, 30} {
		for seed := range uint64(20) {
			random := rand.New(rand.NewPCG(seed, 4))
			answers := random.Perm(64 + repeats) // those past 63 repeat a square's answer
			c, heard := census{}, map[piece.Square]bool{}
			for _, n := range answers {
				at := piece.Square(n % 64)
				heard[at] = true
				if complete := c.add(at, want.At(at)); complete != (len(heard) == 64) {
					t.Fatalf("with %d squares heard, add says that complete is %v", len(heard), complete)
				}
			}
			if c.sum != want {
				t.Fatalf("with %d answers repeated, the sum is %s, want %s", repeats, c.sum.Placement(), want.Placement())
			}
		}
	}
}
