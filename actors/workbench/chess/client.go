package chess

import (
	"fmt"
	"slices"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/coordinator"
	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// hand has the client give the coordinator the call whose turn it is.
type hand struct{}

// clientActor is the caller, a watcher and the game's queue in one.
type clientActor struct {
	*table
	value[heard]
}

// heard is all that the world outside the game has been told.
type heard struct {
	answers []answer // in the order of the calls
	marks   []api.Watermark
	twice   uint64 // the id of a call that was answered again

	mark   api.Watermark // of the game as last published
	mirror board.Quad
}

type answer struct {
	version uint64 // that the call made, or 0
	unknown bool   // whether it was applied
}

func (h heard) String() string {
	return fmt.Sprintf("has %d answers, and has seen version %d", len(h.answers), h.mark.Version)
}

func (a *clientActor) Receive(ctx actor.Context) {
	h := &a.state
	switch m := ctx.Message().(type) {
	case hand:
		a.hand(ctx)
	case *coordinator.Publish:
		h.mark, h.mirror = api.Watermark{Epoch: m.Epoch, Version: m.Game.View().Version}, m.Game.Mirror()
	case *coordinator.Reply:
		if m.Call.ID <= uint64(len(h.answers)) {
			h.twice = m.Call.ID
			return
		}
		// A refusal for want of room passes, and a late copy of the call may then find some.
		got := answer{unknown: api.IsUnavailable(m.Err) || (a.Retry && status.Code(m.Err) == codes.ResourceExhausted)}
		if changed, ok := m.Response.(interface{ GetGame() *boarddv1.Game }); ok && m.Call.Fingerprint != nil {
			got.version = changed.GetGame().GetVersion()
		}
		h.answers = append(slices.Clip(h.answers), got)
		a.hand(ctx)
	}
}

func (a *clientActor) hand(ctx actor.Context) {
	h := &a.state
	switch next := len(h.answers); {
	case next < len(a.calls):
		if a.Retry && next == len(h.marks) {
			h.marks = append(slices.Clip(h.marks), h.mark)
		}
		ctx.Send(a.pids[coordinator.Self], a.calls[next])
	case next < a.allCalls():
		late := *a.calls[next-len(a.calls)]
		late.ID, late.Watermark = uint64(next+1), &h.marks[next-len(a.calls)]
		ctx.Send(a.pids[coordinator.Self], &late)
	}
}

func (p *plan) allCalls() int {
	if p.Retry {
		return 2 * len(p.calls)
	}
	return len(p.calls)
}
