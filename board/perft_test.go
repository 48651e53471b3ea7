package board

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

func TestPerft(t *testing.T) {
	if got := StartPosition().Perft(5); got != 4865609 {
		t.Errorf("start position: %d", got)
	}
	if got := mustFEN(t, kiwipete).Perft(4); got != 4085603 {
		t.Errorf("Kiwipete: %d", got)
	}
}

func TestPerftSuites(t *testing.T) {
	for _, name := range []string{"tricky.perft", "chess960.perft"} {
		for _, c := range testkit.PerftSuite(t, name) {
			p, err := ParseChess960FEN(c.FEN)
			if err != nil {
				t.Fatalf("%s: %v", c.FEN, err)
			}
			for depth, want := range c.Nodes {
				if want > *perftNodes {
					continue
				}
				if got := p.Perft(depth); got != want {
					t.Errorf("%s to depth %d: got %d, want %d", c.FEN, depth, got, want)
				}
			}
		}
	}
}

func TestSearchingDoesNotAllocate(t *testing.T) {
	p := mustFEN(t, kiwipete)
	room := make([]Move, 0, 256)
	allocations := testing.AllocsPerRun(10, func() {
		for _, m := range p.AppendMoves(room) {
			undo := p.Make(m)
			p.Perft(2)
			p.Unmake(undo)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestLegalMovesEqualStockfishs(t *testing.T) {
	engine := exec.CommandContext(t.Context(), testkit.Program(t, "stockfish"))
	random := rand.New(rand.NewPCG(10_000, 0))
	positions := make([]Position, 10_000)
	var script strings.Builder
	for i := range positions {
		p := randomPosition(random)
		positions[i] = p
		fmt.Fprintf(&script, "setoption name UCI_Chess960 value %v\nposition fen %s\ngo perft 1\n", p.chess960, p.FEN())
	}
	engine.Stdin = strings.NewReader(script.String())
	output, err := engine.Output()
	answers := strings.Split(string(output), "Nodes searched")
	if err != nil || len(answers) != len(positions)+1 {
		t.Fatalf("Stockfish gave %d answers: %v", len(answers)-1, err)
	}
	for i, p := range positions {
		var theirs, ours []string
		for line := range strings.Lines(answers[i]) {
			if move, ok := strings.CutSuffix(strings.TrimSpace(line), ": 1"); ok && move != "" {
				theirs = append(theirs, move)
			}
		}
		for _, m := range p.Moves() {
			ours = append(ours, p.UCI(m))
		}
		slices.Sort(theirs)
		slices.Sort(ours)
		if !slices.Equal(ours, theirs) || p.CountMoves() != len(theirs) {
			t.Fatalf("%v:\nours   %v\ntheirs %v", p, ours, theirs)
		}
	}
}

func BenchmarkPerft(b *testing.B) {
	for name, p := range map[string]Position{"start": StartPosition(), "kiwipete": mustFEN(b, kiwipete)} {
		b.Run(name, func(b *testing.B) {
			var nodes uint64
			for b.Loop() {
				nodes += p.Perft(5)
			}
			b.ReportMetric(float64(nodes)/b.Elapsed().Seconds()/1e6, "Mnodes/s")
		})
	}
}
