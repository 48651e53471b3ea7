package chess

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/actors/workbench"
)

// This file has what an actor does in place of package plain's Receive, if it has a [Tamper].

func isTamperedWith(message any, hasTamper bool) bool {
	switch message.(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return false
	default:
		return hasTamper
	}
}

// tampered works on a copy, so that Ignores can call it too.
func (a *squareActor) tampered(message any) *SquareTurn {
	turn := &SquareTurn{Turn: Turn{Message: message, Memory: a.memory}, At: a.at, State: a.State}
	a.tamper(turn)
	return turn
}

func (a *squareActor) receiveTampered(ctx actor.Context) {
	turn := a.tampered(ctx.Message())
	a.State, a.memory = turn.State, turn.Memory
	turn.finish(ctx, a.PIDs)
}

func (a *coordinatorActor) tampered(message any) *CoordinatorTurn {
	turn := &CoordinatorTurn{Turn: Turn{Message: message, Memory: a.memory}, State: a.State}
	a.table.Tamper.Coordinator(turn)
	return turn
}

func (a *coordinatorActor) receiveTampered(ctx actor.Context) {
	turn := a.tampered(ctx.Message())
	a.State, a.memory = turn.State, turn.Memory
	turn.finish(auditing{ctx, a}, a.PIDs)
	if turn.NoDeadline {
		a.Timer.Watch(ctx, nil)
	} else {
		a.Timer.Watch(ctx, a.State.Awaits())
	}
}

func (t *Turn) finish(ctx actor.Context, pids *plain.PIDs) {
	if t.Note != "" {
		workbench.Note(ctx, t.Note)
	}
	for _, letter := range t.Letters {
		ctx.Request(pids[letter.To], letter.Message)
	}
	if t.crash != nil {
		panic(t.crash)
	}
}
