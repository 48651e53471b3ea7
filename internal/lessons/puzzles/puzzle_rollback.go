package puzzles

import (
	"slices"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

type squares = board.Bitboard

// failedMove has the squares of an attempt that has failed.
type failedMove struct{ reported, silent squares }

// rollbackRule leaves out each sync that the rule does not ask for, and gives the
// coordinator a forged report in its place. A new square or coordinator is still served in full.
func rollbackRule(toRestore func(failedMove) squares) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		empty, _ := turn.Memory.(squares) // those that have yet to get their first sync
		silent := turn.State.Owed()
		switch m := turn.Message.(type) {
		case *coordinator.Opened:
			empty = game.AllSquares
		case *coordinator.Restarted:
			if m.Address != coordinator.Self {
				empty.Set(piece.Square(m.Address))
			}
		case *actorv1.Changed:
			if turn.State.Phase() == coordinator.Syncing && turn.State.Ignores(m) == "" {
				empty.Clear(piece.Square(m.Square))
			}
			silent.Clear(piece.Square(m.Square))
		}
		turn.Memory = empty
		turn.Step(turn.Message)
		ignored := turn.Ignored
		var forged []*actorv1.Changed
		restored := empty | toRestore(failedMove{reported: ^silent, silent: silent})
		turn.Letters = slices.DeleteFunc(turn.Letters, func(letter square.Letter) bool {
			sync, _ := letter.Message.(*actorv1.Replace)
			leftOut := sync.GetSeat() && !restored.Test(piece.Square(letter.To))
			if leftOut {
				forged = append(forged, &actorv1.Changed{Stamp: sync.Stamp, Square: uint32(letter.To)})
			}
			return leftOut
		})
		for _, report := range forged {
			turn.Step(report)
		}
		turn.Ignored = ignored
	}}
}

func rollback() Puzzle {
	faults := chess.Faults{Squares: workbench.Drop, Coordinator: workbench.Drop}
	version := chessVersions("toRestore", bishopToF4(), faults, rollbackRule)
	return Puzzle{
		Name: "rollback", Title: "Half a move", Level: medium, Lesson: 6, Check: movesAreMade, Faults: 1,
		Story: "The bishop goes from c1 to f4, and each of the two squares reports when it has changed. " +
			"If a report does not come in time, the coordinator does a rollback: it gives some squares their old pieces again, and then tries once more. " +
			"This function chooses those squares.\n\n" +
			"You may drop one message. Make the move fail.",
		Version: version(func(move failedMove) squares {
			// A square that has not reported has not changed.
			return move.reported
		}),
		Hints: []string{
			"Is the comment in the function true?",
			"A square changes first, and reports afterwards.",
			"Let both squares change, and drop one of the two `changed` reports.",
		},
		Fixes: []Fix{{
			Label: "Restore the squares that were silent, since the trouble is there.",
			Version: version(func(move failedMove) squares {
				return move.silent
			}),
			Why: "The square that did report has done its half of the move, and now keeps it. The next attempt starts from a board that is half changed.",
		}, {
			Label: "Restore every square of the move.",
			Version: version(func(move failedMove) squares {
				return move.reported | move.silent
			}),
			Why: "A square that reported has changed, and a silent one may have. Restoring a square that has not changed does no harm.",
		}, {
			Label: "Restore nothing, and let the next attempt finish the move.",
			Version: version(func(failedMove) squares {
				return 0
			}),
			Why: "The next attempt begins by telling c1 to move its bishop. If c1 has already given the bishop away, it cannot.",
		}},
		Moral: "Silence does not mean that nothing has happened. Undo all that might have happened, in a way that is safe if it did not. boardd's coordinator does that in `actors/coordinator/recover.go`.",
	}
}
