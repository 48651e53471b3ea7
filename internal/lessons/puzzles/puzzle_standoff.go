package puzzles

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/duel"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

const forEver = duel.ForEver

// asker is a real square that leaves it to a rule to send its question.
type asker struct {
	*duel.Square
	ask func(*mover, actor.Context)
}

// mover is a square that has been ordered to move, and must ask what stands on its target.
type mover struct {
	square   *duel.Square
	at, to   piece.Square
	target   *actor.PID
	question any
}

func (m *mover) finishMove(ctx actor.Context, answer any) { m.square.Send(ctx, m.square.Step(answer)) }

func (a asker) Receive(ctx actor.Context) {
	letters := a.Step(ctx.Message())
	_, ordered := ctx.Message().(*actorv1.MoveTo)
	if !ordered || len(letters) == 0 {
		a.Send(ctx, letters)
		return
	}
	question := letters[0]
	a.ask(&mover{a.Square, a.At, piece.Square(question.To), a.PIDs[question.To], question.Message}, ctx)
}

// rooks pauses between the two orders, so that in order the first move ends before the second begins.
func rooks(ask func(*mover, actor.Context)) (workbench.Program, error) {
	d := duel.Duel{
		Attackers: []piece.Square{piece.A1, piece.A8}, Pause: time.Minute,
		Wrap: func(s *duel.Square) actor.Actor { return asker{s, ask} },
	}
	return func(b *workbench.Bench) {
		admitOnlyDeadlines(b)
		d.Program(b)
	}, nil
}

func standoff() Puzzle {
	version := versionsOf("ask", rooks)
	return Puzzle{
		Name: "standoff", Title: "After you", Level: easy, Lesson: 3, Check: "No actor waits for ever", Faults: 1,
		Story: "The coordinator orders the rook on a1 to move to a8. When its timer fires, it orders the rook on a8 to move to a1. " +
			"A square with an order runs this function, to ask its target what stands there. " +
			"The second order has a higher stamp, and a square ignores a stamp that is lower than one it has seen.\n\n" +
			"You may fire one timer early. Make the two squares wait for each other. The check forbids such a circle even if a timeout would end it later.",
		Version: version(func(s *mover, ctx actor.Context) {
			future := ctx.RequestFuture(s.target, s.question, forEver)
			answer, _ := future.Result()
			s.finishMove(ctx, answer)
		}),
		Hints: []string{
			"While a square waits in `Result`, it reads no other message.",
			"What if each square gets its order before it gets the other's question?",
			"Fire the coordinator's timer at once, and deliver `next_order`. Then deliver both `moveto` messages, before any `what_am_i`.",
		},
		Fixes: []Fix{{
			Label: "Do not wait. Take the answer later, like any other message.",
			Version: version(func(s *mover, ctx actor.Context) {
				// Receive calls finishMove when the answer comes.
				ctx.Send(s.target, s.question)
			}),
			Why: "Both squares go on reading their messages, so each hears the other's question. The stamps then settle which rook moves.",
		}, {
			Label: "Wait for one second at most, and then give up.",
			Version: version(func(s *mover, ctx actor.Context) {
				future := ctx.RequestFuture(s.target, s.question, time.Second)
				answer, err := future.Result()
				if err == nil {
					s.finishMove(ctx, answer)
				}
			}),
			Why: "The same deadlock still happens, and the check counts it. The timeout only ends it later, by giving up a move. If a8 gives up first, neither rook moves.",
		}, {
			Label: "Let only the lower square wait, so that there is no cycle.",
			Version: version(func(s *mover, ctx actor.Context) {
				if s.at > s.to {
					ctx.Send(s.target, s.question)
					return
				}
				future := ctx.RequestFuture(s.target, s.question, forEver)
				answer, _ := future.Result()
				s.finishMove(ctx, answer)
			}),
			Why: "A fixed order prevents a deadlock among locks. But here a8 ignores a1's question, since its stamp is old. So a1 waits for an answer that never comes.",
		}},
		Moral: "Never wait inside `Receive`. Send the question, remember what you asked, and return. boardd's squares do that in `square/move.go`.",
	}
}
