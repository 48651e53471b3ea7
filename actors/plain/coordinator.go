package plain

import (
	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/coordinator"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// Coordinator is the actor for a game's coordinator.
type Coordinator struct {
	PIDs  *PIDs
	State coordinator.State
	Timer Timer
}

// Receive calls Step, sends its letters, and times the exchange that is then open.
func (a *Coordinator) Receive(ctx actor.Context) {
	if isLifecycle(ctx.Message()) {
		a.Timer.Watch(ctx, nil)
		return
	}
	next, letters, err := a.State.Step(ctx.Message(), nil)
	a.State = next
	for _, letter := range letters {
		if to := a.PIDs[letter.To]; to != nil { // Props gives a game no observer.
			ctx.Request(to, letter.Message) // The journal answers with Respond.
		}
	}
	if err != nil {
		panic(err)
	}
	a.Timer.Watch(ctx, a.State.Awaits())
}

// Timer sends the coordinator a [coordinator.Deadline] if an exchange stays open
// for too long. It is an interface so that a test can decide when time passes.
type Timer interface {
	// Watch is told the stamp of the open exchange, or nil if there is none.
	Watch(ctx actor.Context, stamp *actorv1.Stamp)
}

// realTimer runs on the real clock. It does not use ctx.SetReceiveTimeout, which has a data race in protoactor.
type realTimer struct {
	stamp  *actorv1.Stamp
	cancel scheduler.CancelFunc
}

func (t *realTimer) Watch(ctx actor.Context, stamp *actorv1.Stamp) {
	if stamp == t.stamp {
		return
	}
	if t.stamp != nil {
		t.cancel() // If the deadline is already on its way, the coordinator will ignore its old stamp.
	}
	t.stamp = stamp
	if stamp != nil {
		deadline := &coordinator.Deadline{Exchange: coordinator.Exchange{Stamp: stamp}}
		t.cancel = scheduler.NewTimerScheduler(ctx.ActorSystem().Root).SendOnce(ReplyTimeout, ctx.Self(), deadline)
	}
}
