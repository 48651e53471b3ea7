package board

import (
	"testing"

	"github.com/boardd/boardd/piece"
)

// The knight is given a king's step in the tables alone. The generator still thinks that a pinned knight can never move.
func TestAMoveThatOnlyTheGeneratorLacksIsNotCalledACheck(t *testing.T) {
	usual := knightAttacks[piece.E2]
	defer func() { knightAttacks[piece.E2] = usual }()
	knightAttacks[piece.E2] |= kingAttacks[piece.E2]

	p, err := ParseFEN("4r2k/8/8/8/8/8/4N3/4K3 w - - 0 1")
	if err != nil {
		t.Fatal(err)
	}
	for move, want := range map[string]string{
		"e2e3": "the rules disagree with each other: board/attacks.go lets the knight on e2 go to e3, but board/generate.go does not list that move",
		"e2d3": "the knight on e2 is pinned by the rook on e8",
	} {
		_, err = p.ParseMove(move)
		if err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", move, err, want)
		}
	}
}
