package puzzles

import (
	"errors"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/square"
)

// waiting is a coordinator whose timer has fired.
type waiting struct {
	turn *chess.CoordinatorTurn
	patience
}

// patience is what a tampered coordinator remembers of the open exchange.
type patience struct {
	call     *coordinator.Call
	sent     []square.Letter
	timeouts int
}

func (c *waiting) keepWaiting() {
	c.turn.Ignored, c.turn.NoDeadline = "the coordinator goes on waiting", true
}

func (c *waiting) sendAgain() { c.turn.Letters = c.sent }

func (c *waiting) answerWithError() {
	reply := &coordinator.Reply{Call: c.call, Err: errors.New("the squares have not answered in time")}
	c.turn.Letters, c.turn.NoDeadline = []square.Letter{{To: coordinator.Client, Message: reply}}, true
}

func (c *waiting) rollBackAndRetry() { c.turn.Step(c.turn.Message) }

// deadlineRule lets a rule decide what follows a deadline.
func deadlineRule(onTimeout func(*waiting)) chess.Tamper {
	return chess.Tamper{Coordinator: func(turn *chess.CoordinatorTurn) {
		c := &waiting{turn: turn}
		c.patience, _ = turn.Memory.(patience)
		exchange := turn.State.Awaits()
		switch m := turn.Message.(type) {
		case *coordinator.Deadline:
			c.timeouts++
			onTimeout(c)
		case *coordinator.Call:
			c.call = m
			turn.Step(m)
		default:
			turn.Step(m)
		}
		if !turn.State.IsCurrent(exchange) {
			c.sent, c.timeouts = requestsIn(turn.Letters), 0
		}
		turn.Memory = c.patience
	}}
}

// requestsIn returns the letters that go to a square or to the journal.
func requestsIn(letters []square.Letter) (requests []square.Letter) {
	for _, letter := range letters {
		if letter.To < coordinator.Self || letter.To == coordinator.Journal {
			requests = append(requests, letter)
		}
	}
	return requests
}

func silence() Puzzle {
	game := bishopToF4()
	game.Checks = toldTheTruth
	version := chessVersions("onTimeout", game, chess.Faults{Squares: workbench.Drop}, deadlineRule)
	return Puzzle{
		Name: "silence", Title: "No answer", Level: easy, Lesson: 5, Check: answerIsTrue, Faults: 1,
		Story: "The client asks for the bishop to go from c1 to f4. The coordinator gives c1 the order, and waits until both squares report. " +
			"If that takes too long, its timer fires, and it runs this function.\n\n" +
			"You may drop one message. Make the client wait for ever.",
		Version: version(func(c *waiting) {
			// The squares are probably just slow.
			c.keepWaiting()
		}),
		Hints: []string{
			"The coordinator cannot tell a slow message from a lost one.",
			"Drop any message that goes to a square. Then let the timer fire.",
		},
		Fixes: []Fix{{
			Label: "Send the order again, up to three times.",
			Version: version(func(c *waiting) {
				if c.timeouts <= 3 {
					c.sendAgain()
				} else {
					c.answerWithError()
				}
			}),
			Why: "That helps if the order itself was lost. But if a later message was lost, c1 has already begun the move, and ignores the same order as a repeat.",
		}, {
			Label: "Tell the client that the move has failed.",
			Version: version(func(c *waiting) {
				c.answerWithError()
			}),
			Why: "The client has its answer, but half of the move may have happened. If the lost message was carrying the bishop, the bishop is gone.",
		}, {
			Label: "Put the squares back as they were, and try again.",
			Version: version(func(c *waiting) {
				c.rollBackAndRetry()
			}),
			Why: "The coordinator does not need to know which message was lost. It puts both squares into a state that it knows, and starts from there.",
		}},
		Moral: "Every wait needs a deadline. A deadline tells you only that you do not know what has happened. boardd's coordinator acts on one in `actors/coordinator/recover.go`.",
	}
}
