package puzzles

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// knowledge is what a coordinator knows once it has opened the journal.
type knowledge struct {
	answered, appended uint64 // the last call for which this coordinator itself has done that
	restarted          bool
	lastEntry          struct{ call uint64 }
}

// repeatRule forges the call in the journal's last entry, by which the real coordinator knows a call that is done.
func repeatRule(isDone func(knowledge, uint64) bool) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		known, _ := turn.Memory.(knowledge)
		message := turn.Message
		if opened, ok := message.(*coordinator.Opened); ok && opened.Err == nil {
			forged, last := *opened, *opened.Last
			known.restarted, known.lastEntry.call = opened.Stamp.Incarnation > 1, last.Call
			// The call in hand has made the last entry, or else it is the next call.
			switch {
			case last.Call != 0 && isDone(known, last.Call):
			case isDone(known, last.Call+1):
				last.Call++
			default:
				last.Call = 0
			}
			forged.Last = &last
			message = &forged
		}
		turn.Step(message)
		for _, letter := range turn.Letters {
			switch m := letter.Message.(type) {
			case *coordinator.Append:
				known.appended = m.Entry.Call
			case *coordinator.Reply:
				known.answered = m.Call.ID
			}
		}
		turn.Memory = known
	}}
}

func again() Puzzle {
	game := chess.Game{
		Creation: &boarddv1.CreateGameRequest{Fen: "4k3/7p/5n2/8/8/2N5/P7/4K3 w - - 0 1"},
		Calls:    []any{coordinator.MakeMove{Move: "Nd5"}}, Checks: madeOnce,
	}
	version := chessVersions("isDone", game, chess.Faults{Coordinator: workbench.Crash}, repeatRule)
	return Puzzle{
		Name: "again", Title: "One call, two moves", Level: hard, Lesson: 6, Check: movesAreMade, Faults: 1,
		Story: "The client makes one call, for the move Nd5. Each call has a number. " +
			"If the coordinator crashes, a new one reads the journal, and the client sends it the same call again. " +
			"The coordinator makes the move unless this function says that it is done.\n\n" +
			"Black has a knight that can go to d5 too. You may crash the coordinator once. Make both knights move.",
		Version: version(func(c knowledge, call uint64) bool {
			return call <= c.answered
		}),
		Hints: []string{
			"What is left of `c.answered` after a crash?",
			"There is a moment when the move is stored, but the client has not yet been told.",
			"Deliver the messages until `appended` is in flight. Crash the coordinator on that message.",
		},
		Fixes: []Fix{{
			Label: "Remember a call earlier, when its append is sent.",
			Version: version(func(c knowledge, call uint64) bool {
				return call <= c.answered || call <= c.appended
			}),
			Why: "That is still in the coordinator's own memory, and the crash erases all of it.",
		}, {
			Label: "After a crash, take the call for done.",
			Version: version(func(c knowledge, call uint64) bool {
				return call <= c.answered || c.restarted
			}),
			Why: "No move is made twice now. But if the crash came before the append, the client is told of a move that was never made.",
		}, {
			Label: "Store the call's number with the move, and look for it there.",
			Version: version(func(c knowledge, call uint64) bool {
				return call <= c.answered || call == c.lastEntry.call
			}),
			Why: "The move and its number are stored by one write. So no crash can leave one of them without the other.",
		}},
		Moral: "Exactly once is made of two parts: the sender repeats, and the receiver knows a repeat. The receiver must store that knowledge together with the change. boardd's coordinator looks for it in `actors/coordinator/step.go`.",
	}
}
