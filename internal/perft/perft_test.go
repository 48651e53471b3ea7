package perft

import (
	"cmp"
	"flag"
	"slices"
	"testing"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/testkit"
)

var system = actors.NewSystem()

func sorted(branches []Branch) []Branch {
	return slices.SortedFunc(slices.Values(branches), func(a, b Branch) int { return cmp.Compare(a.Move, b.Move) })
}

func TestSquaresAndMirrorAgreeOnEachBranch(t *testing.T) {
	for fen, want := range map[string]uint64{
		"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -": 2039,
		"8/8/8/8/8/8/k7/2K5 w - - 149 1":                                   12, // automatic draws end no line
		"R5k1/8/6K1/8/8/8/8/8 b":                                           0,
	} {
		position, _ := board.ParseFEN(fen)
		mirror := Mirror(position, 2, 3)
		squares, err := Squares(t.Context(), system, position, 2, 3)
		if err != nil || Total(mirror) != want || !slices.Equal(sorted(mirror), sorted(squares)) {
			t.Errorf("%s: want %d, got %v on the mirror and %v, %v through the squares", fen, want, mirror, squares, err)
		}
	}
}

// Each position takes some 20,000 calls.
var stride = flag.Int("stride", testkit.Size(120, 20), "take every so many of the Chess960 positions through the squares")

func TestSuitesThroughTheSquares(t *testing.T) {
	if testkit.Race {
		t.Skip("too slow under the race detector, and a shorter test runs the same code")
	}
	cases := testkit.PerftSuite(t, "tricky.perft")
	for i, c := range testkit.PerftSuite(t, "chess960.perft") {
		if i%*stride == 0 {
			cases = append(cases, c)
		}
	}
	for _, c := range cases {
		position, _ := board.ParseChess960FEN(c.FEN)
		want, published := c.Nodes[2]
		if !published {
			want = position.Perft(2)
		}
		if branches, err := Squares(t.Context(), system, position, 2, 2); err != nil || Total(branches) != want {
			t.Errorf("%s: got %d, %v; want %d", c.FEN, Total(branches), err, want)
		}
	}
}
