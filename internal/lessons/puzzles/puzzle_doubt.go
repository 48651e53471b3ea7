package puzzles

import (
	"errors"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/square"
)

// doubtful is a coordinator whose append has met an error or its deadline.
type doubtful struct {
	turn *chess.CoordinatorTurn
	openAppend
}

type openAppend struct {
	sent  []square.Letter
	tries int
}

// forgeAppended gives the coordinator an answer to its append that the journal has not sent. An error makes it a refusal.
func forgeAppended(turn *chess.CoordinatorTurn, err error) {
	turn.Step(&coordinator.Appended{Exchange: coordinator.Exchange{Stamp: turn.State.Awaits()}, Err: err, Refused: err != nil})
}

func (c *doubtful) rollBackAndRefuse() { forgeAppended(c.turn, errors.New("the move was not stored")) }
func (c *doubtful) commitAndAnswer()   { forgeAppended(c.turn, nil) }
func (c *doubtful) appendAgain()       { c.turn.Letters = c.sent }
func (c *doubtful) readTheJournal()    { c.turn.Step(c.turn.Message) }

// doubtRule lets a rule decide what follows an append whose outcome is unknown.
func doubtRule(onNoGoodAnswer func(*doubtful)) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		c := &doubtful{turn: turn}
		c.openAppend, _ = turn.Memory.(openAppend)
		wasAppending := turn.State.Phase() == coordinator.Appending
		_, timedOut := turn.Message.(*coordinator.Deadline)
		answer, answered := turn.Message.(*coordinator.Appended)
		failed := answered && answer.Err != nil && turn.State.IsCurrent(answer.Stamp)
		if wasAppending && (timedOut || failed) {
			c.tries++
			onNoGoodAnswer(c)
		} else {
			turn.Step(turn.Message)
		}
		switch {
		case turn.State.Phase() != coordinator.Appending:
			c.openAppend = openAppend{}
		case !wasAppending:
			c.sent = requestsIn(turn.Letters)
		}
		turn.Memory = c.openAppend
	}}
}

func doubt() Puzzle {
	game := bishopToF4()
	game.Checks = toldTheTruth
	version := chessVersions("onNoGoodAnswer", game, chess.Faults{Journal: workbench.Drop, Coordinator: workbench.Drop}, doubtRule)
	return Puzzle{
		Name: "doubt", Title: "Stored, or not?", Level: medium, Lesson: 6, Check: answerIsTrue, Faults: 1,
		Story: "The squares have moved the bishop, and the coordinator asks the journal to store the move. " +
			"If the journal answers with an error, or does not answer in time, the coordinator runs this function. " +
			"The journal refuses to store the same entry twice.\n\n" +
			"You may drop one message. Make the coordinator tell the client something that is false.",
		Version: version(func(c *doubtful) {
			// When in doubt, it is safest to say no.
			c.rollBackAndRefuse()
		}),
		Hints: []string{
			"If you drop the `append`, the refusal is true. When would it be false?",
			"Two different lost messages look the same to the coordinator.",
			"Let the journal store the move, and drop its answer.",
		},
		Fixes: []Fix{{
			Label: "Assume that the move was stored.",
			Version: version(func(c *doubtful) {
				c.commitAndAnswer()
			}),
			Why: "That is right if the answer was lost, and wrong if the `append` was lost. No guess can be right in both runs.",
		}, {
			Label: "Read the journal, and believe what it holds.",
			Version: version(func(c *doubtful) {
				c.readTheJournal()
			}),
			Why: "The coordinator stops guessing, and asks the only actor that knows. It then syncs the squares with the journal, and makes the move again if it is not there.",
		}, {
			Label: "Send the append once more, and refuse only if that fails too.",
			Version: version(func(c *doubtful) {
				if c.tries == 1 {
					c.appendAgain()
				} else {
					c.rollBackAndRefuse()
				}
			}),
			Why: "If the first append was stored, the journal refuses the second as a repeat. The coordinator takes that for a failure, and says no to a move that is stored.",
		}},
		Moral: "A request has three outcomes: done, not done, and unknown. Do not turn the third into one of the others by guessing. boardd's coordinator reads the journal again, in `actors/coordinator/recover.go`.",
	}
}
