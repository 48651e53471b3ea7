package chess

import (
	"errors"
	"fmt"
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/board"
)

// begin has the client make its first call.
type begin struct{}

// clientActor is the game's queue, with the caller and an observer beside it.
type clientActor struct {
	table *table
	queue plain.Queue
	heard heard
}

// heard is all that the world outside the game has been told.
type heard struct {
	answers []answer // in the order of the calls
	twice   uint64   // the ID of a call that was answered again

	mark   api.Watermark // of the game as last committed
	mirror board.Quad
	marks  []api.Watermark // as each call was first sent; only with Retry
}

type answer struct {
	version uint64 // that the call made, or 0
	unknown bool   // whether it was applied
}

type clientState struct {
	heard
	waiting []plain.Waiting
	lastID  uint64
}

func (a *clientActor) Snapshot() any {
	return clientState{a.heard, slices.Clip(a.queue.Waiting), a.queue.LastID}
}

func (a *clientActor) Restore(snapshot any) {
	s := snapshot.(clientState)
	a.heard, a.queue.Waiting, a.queue.LastID = s.heard, s.waiting, s.lastID
}

func (s clientState) String() string {
	return fmt.Sprintf("has %d answers, and has seen version %d", len(s.answers), s.mark.Version)
}

func (a *clientActor) Receive(ctx actor.Context) {
	h := &a.heard
	switch m := ctx.Message().(type) {
	case begin:
		a.call(ctx)
	case *actor.ReceiveTimeout:
		ctx.CancelReceiveTimeout()
		a.enqueue(ctx)
	case coordinator.Committed:
		h.mark.Version, h.mirror = m.Entry.Version, m.Entry.Game.Mirror()
	case published:
		h.mark, h.mirror = m.mark, m.mirror
	case *coordinator.Restarted:
		a.queue.Receive(ctx)
	case *coordinator.Reply:
		if m.Call.ID <= uint64(len(h.answers)) {
			h.twice = m.Call.ID
			return
		}
		got := answer{unknown: errors.Is(m.Err, coordinator.ErrGaveUp) || errors.Is(m.Err, errUnreadable) || mayYetHappen(m.Err)}
		if entry, changed := m.Result.(*coordinator.Entry); changed {
			got.version = entry.Version
		}
		h.answers = append(slices.Clip(h.answers), got)
		a.queue.Receive(ctx)
		a.call(ctx)
	}
}

// call makes the next call, if any is left. For an audit it only sets a timer, which fires when all else is done.
func (a *clientActor) call(ctx actor.Context) {
	next := len(a.heard.answers)
	switch {
	case next == len(a.table.calls):
	case isAudit(a.table.calls[next].request):
		ctx.SetReceiveTimeout(auditDelay)
	default:
		a.enqueue(ctx)
	}
}

// enqueue gives the queue the next request.
func (a *clientActor) enqueue(ctx actor.Context) {
	next := len(a.heard.answers)
	request := a.table.calls[next].request
	if a.table.Retry {
		request = a.hostedCall(next)
	}
	a.queue.Receive(instead{Context: ctx, message: request})
}
