package board

import (
	"flag"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/piece"
)

const kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

var perftNodes = flag.Uint64("perft-nodes", testkit.Size[uint64](100_000, 1_000_000), "check the published perft counts up to this size")

func TestMain(m *testing.M) {
	// A default that -rapid.seed on the command line still overrides.
	if err := flag.Set("rapid.seed", "64"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func mustFEN(t testing.TB, fen string) Position {
	t.Helper()
	if fen == "" {
		return StartPosition()
	}
	p, err := ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomPosition plays random moves from a standard start, a Chess960 start or
// a scatter of pieces, which reaches pins and promotions that openings do not.
func randomPosition(random *rand.Rand) Position {
	p, plies := StartPosition(), random.IntN(120)
	switch random.IntN(3) {
	case 0:
		p, _ = Chess960Position(random.IntN(960))
	case 1:
		p, plies = scatter(random), 1+random.IntN(6)
	}
	for range plies {
		moves := p.Moves()
		if len(moves) == 0 {
			break
		}
		p.Make(moves[random.IntN(len(moves))])
	}
	return p
}

func scatter(random *rand.Rand) Position {
	for {
		var q Quad
		for _, c := range []piece.Color{piece.White, piece.Black} {
			for range random.IntN(6) {
				q = q.With(piece.Square(random.IntN(64)), piece.Of(c, piece.Kind(1+random.IntN(5))))
				q = q.With(piece.Square(8+random.IntN(48)), piece.Of(c, piece.Pawn))
			}
			for _, kind := range []piece.Kind{piece.Rook, piece.Rook, piece.King} {
				q = q.With(piece.At(random.IntN(8), c.HomeRank()), piece.Of(c, kind))
			}
		}
		if p, err := ParseChess960FEN(q.Placement() + " w KQkq"); err == nil && !p.Checkers().several() {
			return p
		}
	}
}
