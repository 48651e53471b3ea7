package lessons

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/duel"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// standoff orders two rooks to capture each other at once.
func standoff(broken bool) workbench.Program {
	d := duel.Duel{Attackers: []piece.Square{piece.A1, piece.A8}}
	if broken {
		d.Wrap = newWaiter
	}
	return d.Program
}

func newWaiter(s *duel.Square) actor.Actor { return waiter{s} }

// waiter is a real square with one mistake.
type waiter struct{ *duel.Square }

func (w waiter) Receive(ctx actor.Context) {
	letters := w.Step(ctx.Message())
	if _, ordered := ctx.Message().(*actorv1.MoveTo); ordered && len(letters) > 0 {
		question := ctx.RequestFuture(w.PIDs[letters[0].To], letters[0].Message, duel.ForEver)
		answer, _ := question.Result() // the mistake: until this returns, nobody reads the mailbox
		letters = w.Step(answer)
	}
	w.Send(ctx, letters)
}
