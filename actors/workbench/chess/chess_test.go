package chess_test

import (
	"flag"
	"testing"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var faults = flag.Int("faults", 1, "the most faults in one run")

func game(fen string, chess960 bool, moves ...string) chess.Game {
	g := chess.Game{Creation: &boarddv1.CreateGameRequest{Fen: fen, Chess960: chess960}}
	for _, move := range moves {
		var call any = coordinator.MakeMove{Move: move}
		if move == "undo" {
			call = coordinator.Undo{Plies: 1}
		}
		g.Calls = append(g.Calls, call)
	}
	return g
}

func TestEveryKindOfMoveHolds(t *testing.T) {
	for _, c := range []struct {
		name string
		game chess.Game
		end  string
	}{
		{"quiet", game("", false, "Nf3"), "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R"},
		{"capture", game("4k3/8/8/8/5r2/8/P7/2B1K3 w - - 0 1", false, "Bxf4"), "4k3/8/8/8/5B2/8/P7/4K3"},
		{"en-passant", game("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", false, "exd6"), "4k3/8/3P4/8/8/8/8/4K3"},
		{"promotion", game("4k3/P7/8/8/8/8/8/4K3 w - - 0 1", false, "a8=Q"), "Q3k3/8/8/8/8/8/8/4K3"},
		{"castling", game("4k3/8/8/8/8/8/8/4K2R w K - 0 1", false, "O-O"), "4k3/8/8/8/8/8/8/5RK1"},
		{"swap", game("4k3/8/8/8/8/8/8/5KR1 w G - 0 1", true, "O-O"), "4k3/8/8/8/8/8/8/5RK1"},
		{"king-stays", game("4k3/8/8/8/8/8/8/6KR w H - 0 1", true, "O-O"), "4k3/8/8/8/8/8/8/5RK1"},
		{"undo", game("4k3/8/8/8/5r2/8/P7/2B1K3 w - - 0 1", false, "Bxf4", "undo"), "4k3/8/8/8/5r2/8/P7/2B1K3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			program, err := c.game.Program()
			if err != nil {
				t.Fatal(err)
			}
			if trace, err := workbench.Play(program, workbench.InOrder); err != nil || trace.Last().Picture != c.end {
				t.Fatalf("%v\n%v", err, trace)
			}
			if testkit.Race && c.name != "swap" {
				return // a search runs one actor at a time, so one will do for the detector
			}
			workbench.Check(t, program, workbench.Options{Faults: *faults, NoFaults: *faults == 0, States: 20_000_000})
		})
	}
}

// With Retry the coordinator is inside the server's hosting step, and each call comes again late.
func TestTheHostedCoordinatorHolds(t *testing.T) {
	testkit.RaceOnlyLong(t, "is slow there, and runs one actor at a time")
	for name, g := range map[string]chess.Game{
		"castling and its undo":      game("4k3/8/8/8/8/8/8/5KR1 w G - 0 1", true, "O-O", "undo"),
		"a refusal, and then a move": game("", false, "e5", "e4"),
	} {
		t.Run(name, func(t *testing.T) {
			g.Retry = true
			program, err := g.Program()
			if err != nil {
				t.Fatal(err)
			}
			workbench.Check(t, program, workbench.Options{Faults: 1})
		})
	}
}
