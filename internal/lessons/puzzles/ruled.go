package puzzles

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// ruled is an actor that runs a puzzle's function. A search cannot look inside a function,
// so the actor keeps its state apart from it. That state must be safe to copy by assignment.
type ruled[S any] struct {
	state   S
	receive func(*S, actor.Context)
}

func spawnRuled[S any](b *workbench.Bench, name string, state S, receive func(*S, actor.Context)) *actor.PID {
	return b.Spawn(name, func() actor.Actor { return &ruled[S]{state, receive} })
}

// stateOf is for a check to look at an actor of [spawnRuled].
func stateOf[S any](b *workbench.Bench, name string) S { return b.Actor(name).(*ruled[S]).state }

func (r *ruled[S]) Receive(ctx actor.Context) { r.receive(&r.state, ctx) }
func (r *ruled[S]) Snapshot() any             { return r.state }
func (r *ruled[S]) Restore(snapshot any)      { r.state = snapshot.(S) }

func (r *ruled[S]) Ignores(message any) string {
	if ignorer, says := any(r.state).(workbench.Ignorer); says {
		return ignorer.Ignores(message)
	}
	return ""
}

// admitOnlyDeadlines lets timers fire early, and allows nothing else. By hand, the workbench offers any fault
// to a program that admits only deadlines. So this admits one more kind, and spares every message from it.
func admitOnlyDeadlines(b *workbench.Bench) {
	b.Admit(workbench.Deadline | workbench.Reorder)
	b.Shield(func(workbench.Letter) workbench.Fault { return workbench.Reorder })
}
