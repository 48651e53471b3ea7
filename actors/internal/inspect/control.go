package inspect

import (
	"context"
	"slices"
	"time"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxBreakpoints = 64

// holdable is the names of the messages that a pause holds.
var holdable = namesSent(toSquare | toCoordinator | toJournal)

// Control carries out a command of an attached debugger, and returns the state that results.
func (in *Inspector) Control(ctx context.Context, gameID, debuggerID string, command any) (*boarddv1.DebugState, error) {
	r, t, release, err := in.open(ctx, gameID)
	if err != nil {
		return nil, err
	}
	defer release()
	r.mu.Lock()
	then, err := r.control(ctx, t, debuggerID, command)
	r.mu.Unlock()
	if err != nil {
		return nil, err
	}
	if then != nil {
		then()
	}
	return r.state(), nil
}

// control does what needs the recorder's lock, and returns what must be done without it.
func (r *recorder) control(ctx context.Context, t *host.Tree, id string, command any) (then func(), err error) {
	if !slices.Contains(r.debuggers, id) {
		return nil, api.NotNow("NOT_ATTACHED", "no such debugger is attached: keep an Attach stream open, and pass its debugger_id")
	}
	set, _ := command.(*boarddv1.SetBreakpointsRequest)
	if _, pauses := command.(*boarddv1.PauseRequest); (pauses || len(set.GetBreakpoints()) > 0) && r.game.Committed().Game.Timed() {
		return nil, api.NotNow("TIMED_GAME", "a game with clocks cannot be paused")
	}
	switch command := command.(type) {
	case *boarddv1.PauseRequest:
		r.Pause(id)
		return nil, nil
	case *boarddv1.SetBreakpointsRequest:
		return nil, r.setBreakpoints(id, command.Breakpoints)
	case *boarddv1.ResumeRequest:
		return r.resume(), nil
	}
	if !r.Paused() {
		return nil, api.NotNow("NOT_PAUSED", "the game is not paused")
	}
	if step, ok := command.(*boarddv1.StepRequest); ok {
		return r.step(ctx, t, step)
	}
	return func() { // FireDeadline
		t.Expire()
		quiesce(ctx, r.game, t)
	}, nil
}

// resume needs the recorder's lock, and returns what must be done without it.
func (r *recorder) resume() (then func()) {
	deliver := r.Resume()
	return func() {
		deliver()
		if t := r.game.Status().Tree; t != nil {
			t.Watch()
		}
	}
}

func (r *recorder) setBreakpoints(debugger string, asked []*boarddv1.Breakpoint) error {
	if len(asked) > maxBreakpoints {
		return api.BadField("breakpoints", "are at most %d", maxBreakpoints)
	}
	var breakpoints []*boarddv1.Breakpoint
	for _, b := range asked {
		if b.Name != "" && !slices.Contains(holdable, b.Name) {
			return api.BadField("breakpoints", "no message that can be held is called %.20q", b.Name)
		}
		if b.Actor != "" && !isActor(b.Actor) {
			return api.BadField("breakpoints", "no actor is called %.20q", b.Actor)
		}
		breakpoints = append(breakpoints, &boarddv1.Breakpoint{Name: b.Name, Actor: b.Actor})
	}
	r.breakpoints = breakpoints
	r.Break(debugger, func(parcel delivery.Parcel) bool {
		return slices.ContainsFunc(breakpoints, func(b *boarddv1.Breakpoint) bool {
			return (b.Name == "" || b.Name == messageName(parcel.Message)) &&
				(b.Actor == "" || b.Actor == coordinator.Name(parcel.From) || b.Actor == coordinator.Name(parcel.To))
		})
	})
	return nil
}

// isActor reports whether a trace can show a name as a sender or a receiver.
func isActor(name string) bool {
	for address := range coordinator.Client + 1 {
		if coordinator.Name(address) == name {
			return true
		}
	}
	return false
}

func (r *recorder) step(ctx context.Context, t *host.Tree, request *boarddv1.StepRequest) (then func(), err error) {
	if request.Action < 0 || request.Action > boarddv1.StepAction_STEP_ACTION_REPEAT {
		return nil, api.BadField("action", "%d is no action", request.Action)
	}
	switch parcel, found := r.Step(request.MessageId, request.Action); {
	case !found:
		return nil, api.NotNow("NOT_HELD", "no such message is held")
	case parcel == nil:
		return nil, nil
	default:
		return func() {
			parcel.Deliver()
			quiesce(ctx, r.game, t)
		}, nil
	}
}

// quiesce waits until the actors of a paused game and the journal have done all
// that they can. It does not wait for an actor that a fault has hung, and it gives up after the hang timeout.
func quiesce(ctx context.Context, g *host.Game, t *host.Tree) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer g.Clock.AfterFunc(g.Policy.HangTimeout, cancel).Stop()
	t.Watch() // The watchdog frees the actors that wait for a hung one's goroutine.
	for ctx.Err() == nil {
		if !t.Settled() {
			g.Clock.Sleep(ctx, 100*time.Microsecond)
			continue
		}
		present := g.Status().Tree
		if present == t || present == nil {
			return
		}
		t = present // The game has been rebuilt.
	}
}
