package puzzles

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
)

// appending is what the coordinator knows about its append.
type appending struct {
	sent, timedOut bool
	answered       bool
	err            error // in that answer
}

// commitRule forges the journal's word that an entry is stored, as soon as the rule takes it for stored.
func commitRule(isStored func(appending) bool) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		confirms := func(news appending) bool {
			stored := turn.State.Phase() == coordinator.Appending && isStored(news)
			if stored {
				forgeAppended(turn, nil)
			}
			return stored
		}
		switch m := turn.Message.(type) {
		case *coordinator.Deadline:
			if confirms(appending{sent: true, timedOut: true}) {
				return
			}
		case *coordinator.Appended:
			if turn.State.IsCurrent(m.Stamp) && confirms(appending{sent: true, answered: true, err: m.Err}) {
				return
			}
		}
		turn.Step(turn.Message)
		confirms(appending{sent: true})
	}}
}

func promise() Puzzle {
	game := bishopToF4()
	game.Checks = toldTheTruth
	version := chessVersions("isStored", game, chess.Faults{Journal: workbench.Drop | workbench.Fail}, commitRule)
	return Puzzle{
		Name: "promise", Title: "An empty promise", Level: easy, Lesson: 6, Check: answerIsTrue, Faults: 1,
		Story: "When both squares have moved the bishop, the coordinator sends the journal an `append`. " +
			"It tells the client that the move is made as soon as this function returns true.\n\n" +
			"You may drop one message to the journal, or make one write fail. Have the client told of a move that is not stored.",
		Version: version(func(a appending) bool {
			// The disk is slow, so the player should not wait for it.
			return a.sent
		}),
		Hints: []string{
			"Look at the moment when the client gets its answer. What is still in flight?",
			"Deliver the messages until `append` is in flight. Then drop it.",
		},
		Fixes: []Fix{{
			Label: "Wait for the journal's answer.",
			Version: version(func(a appending) bool {
				return a.answered
			}),
			Why: "The answer may say that the write has failed, and this function does not read it.",
		}, {
			Label: "Wait for a good answer, but no longer than the deadline.",
			Version: version(func(a appending) bool {
				return a.timedOut || a.answered && a.err == nil
			}),
			Why: "No news is not good news. If the `append` was lost, the deadline comes and nothing is stored.",
		}, {
			Label: "Wait for a good answer, and nothing else.",
			Version: version(func(a appending) bool {
				return a.answered && a.err == nil
			}),
			Why: "Only the journal knows that the move is stored. After an error the client is told so, and after a deadline the coordinator reads the journal to find out.",
		}},
		Moral: "To send is not to deliver. Tell nobody of a change before its commit point has passed. boardd's coordinator waits for that in `actors/coordinator/move.go`.",
	}
}
