package plain

import (
	"errors"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/square"
)

// The errors with which a [Queue] itself ends a call.
var (
	ErrQueueFull = errors.New("too many calls are waiting for the game")
	ErrStopped   = errors.New("the game has stopped")
)

// Queue is the coordinator's client. It takes requests from anyone, and hands them over
// one at a time. The calls wait here, and not in the coordinator, so that they outlive its crash.
type Queue struct {
	PIDs    *PIDs
	Waiting []Waiting // The first is with the coordinator.
	LastID  uint64
}

// Waiting is a call, with the PID that gets its reply.
type Waiting struct {
	Call   *coordinator.Call
	Caller *actor.PID // nil if the request came by Send
}

// Receive treats any message that it does not know as a request.
func (q *Queue) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *coordinator.Reply:
		if len(q.Waiting) > 0 && m.Call.ID == q.Waiting[0].Call.ID {
			q.Waiting[0].answer(ctx, m)
			q.Waiting = q.Waiting[1:]
		}
		// A new coordinator may find an old call in its mailbox, answer that again, and
		// ignore the present call meanwhile. So the present one is handed over after any reply.
		q.handOver(ctx)
	case *coordinator.Restarted:
		q.handOver(ctx)
	case *actor.Stopping:
		for _, w := range q.Waiting {
			w.answer(ctx, &coordinator.Reply{Call: w.Call, Err: ErrStopped})
		}
	default:
		if !isLifecycle(m) {
			q.add(ctx, m)
		}
	}
}

func (q *Queue) add(ctx actor.Context, request any) {
	q.LastID++
	w := Waiting{&coordinator.Call{ID: q.LastID, Request: request}, ctx.Sender()}
	if len(q.Waiting) == MaxQueue {
		w.answer(ctx, &coordinator.Reply{Call: w.Call, Err: ErrQueueFull})
		return
	}
	q.Waiting = append(q.Waiting, w)
	if len(q.Waiting) == 1 {
		q.handOver(ctx)
	}
}

func (q *Queue) handOver(ctx actor.Context) {
	if len(q.Waiting) > 0 {
		ctx.Send(q.PIDs[square.Coordinator], q.Waiting[0].Call)
	}
}

func (w Waiting) answer(ctx actor.Context, reply *coordinator.Reply) {
	if w.Caller != nil {
		ctx.Send(w.Caller, reply)
	}
}
