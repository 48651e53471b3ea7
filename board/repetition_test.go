package board

import (
	"math/rand/v2"
	"testing"
)

func TestRepetitionsAreCountedHoweverFarBack(t *testing.T) {
	for _, fen := range []string{
		"",
		"4k3/8/8/8/8/8/8/4K3 w - - 0 1",
		"r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 200 150",
		"4k3/p7/8/8/8/8/7P/1N2K3 w - - 39 60",
	} {
		random := rand.New(rand.NewPCG(64, 2))
		now, seen := root(mustFEN(t, fen), Rules{PlayOn: true}), map[Position]int32{}
		count := func(p Position, by int32) int32 {
			p.halfmove, p.fullmove = 0, 0
			seen[p] += by
			return seen[p]
		}
		count(now.position, 1)
		for range 20_000 {
			moves := now.position.Moves()
			// Taking moves back makes lines that share their past.
			if now.earlier != nil && (len(moves) == 0 || random.IntN(4) == 0) {
				count(now.position, -1)
				now = now.earlier
				continue
			}
			now = now.after(moves[random.IntN(len(moves))], Rules{PlayOn: true})
			if want := count(now.position, 1); now.occurrences != want {
				t.Fatalf("from %q, ply %d is occurrence %d, not %d", fen, now.ply, want, now.occurrences)
			}
		}
	}
}
