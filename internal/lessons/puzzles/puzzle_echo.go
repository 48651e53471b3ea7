package puzzles

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// exchange is the round of messages that the coordinator has open, and report is a square's answer.
type (
	exchange struct {
		stamp    uint64
		waitsFor squares
	}
	report struct {
		stamp uint64
		from  piece.Square
	}
)

// reportRule gives a square's report the stamp of the open exchange, if the rule counts it.
func reportRule(counts func(exchange, report) bool) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		changed, ok := turn.Message.(*actorv1.Changed)
		open := turn.State.Awaits()
		switch {
		case !ok || turn.State.Owed() == 0 || turn.State.Phase() == coordinator.Testing:
			turn.Step(turn.Message)
		case counts(exchange{open.Sequence, turn.State.Owed()}, report{changed.Stamp.Sequence, piece.Square(changed.Square)}):
			forged := proto.CloneOf(changed)
			forged.Stamp = open
			turn.Step(forged)
		default:
			turn.Ignored = "the function counts has returned false"
		}
	}}
}

func echo() Puzzle {
	faults := chess.Faults{Squares: workbench.Drop, Coordinator: workbench.Deadline}
	game := bishopToF4()
	game.Checks = limitRestarts(nobodyCrashes, 0)
	version := chessVersions("counts", game, faults, reportRule)
	return Puzzle{
		Name: "echo", Title: "The answer to another question", Level: hard, Lesson: 5, Check: nobodyCrashes, Faults: 2,
		Story: "The bishop goes from c1 to f4. A square answers each order with a `changed` report. That is true of a move, and also of the sync with which a rollback restores the square. " +
			"The coordinator goes on when every square that it waits for has reported. This function decides whether a report counts.\n\n" +
			"You have two faults. You may fire the coordinator's timer early, and drop a message to a square. Have c1 ordered to move while it holds nothing, so that it crashes.",
		Version: version(func(open exchange, r report) bool {
			return open.waitsFor.Test(r.from)
		}),
		Hints: []string{
			"The function does not ask which order a report belongs to.",
			"A report about the move can be taken for a report about the rollback.",
			"Fire the timer while c1's report is in flight. Deliver that report, and drop the sync that goes to c1.",
		},
		Fixes: []Fix{{
			Label: "Count a report only if it has the stamp of the open exchange.",
			Version: version(func(open exchange, r report) bool {
				return open.waitsFor.Test(r.from) && r.stamp == open.stamp
			}),
			Why: "A square copies the order's stamp into its report. So the coordinator knows which question each answer is for.",
		}, {
			Label: "Ignore old reports, but allow one that is only a little late.",
			Version: version(func(open exchange, r report) bool {
				return open.waitsFor.Test(r.from) && r.stamp+1 >= open.stamp
			}),
			Why: "A report that is one stamp late is still the answer to another question. It is also the most likely one to be in flight.",
		}, {
			Label: "Ignore a report whose stamp the coordinator has not yet used.",
			Version: version(func(open exchange, r report) bool {
				return open.waitsFor.Test(r.from) && r.stamp <= open.stamp
			}),
			Why: "No report comes from the future, so this ignores nothing. The dangerous ones come from the past.",
		}},
		Moral: "An answer must say which question it is for. This is often called a correlation id. boardd's coordinator compares the stamps in `actors/coordinator/ignore.go`.",
	}
}
