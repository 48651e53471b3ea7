package actors

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

const (
	maxBreakpoints = 64
	maxHeld        = 4096 // messages past this are lost, which the protocol survives
)

// pause is the debuggers' hold on a game. The recorder's lock guards it.
type pause struct {
	debuggers   []string
	pausedBy    string
	held        []heldLetter
	breakpoints []*boarddv1.Breakpoint
	brokenBy    string // whose breakpoints they are
}

type heldLetter struct {
	record
	parcel delivery.Parcel
}

func (g *game) paused() bool {
	r := g.recorder.Load()
	return r != nil && r.paused.Load()
}

// answerWhilePaused answers a query from the committed state, past the call that is held up.
func (g *game) answerWhilePaused(c *call) error {
	epoch, l := g.epoch.Load(), g.committed.Load()
	if err := c.caller.mayCall(l.committed(), c.request); err != nil {
		return err
	}
	response, err := l.query(c)
	g.vouch(c, epoch, response, err)
	return nil
}

// holds keeps a letter if the game is paused, or if the letter pauses it.
func (r *recorder) holds(entry record, parcel delivery.Parcel) bool {
	if !r.paused.Load() {
		if !slices.ContainsFunc(r.breakpoints, entry.matches) {
			return false
		}
		r.pausedBy = r.brokenBy
		r.paused.Store(true)
	}
	if len(r.held) < maxHeld {
		r.held = append(r.held, heldLetter{entry, parcel})
	}
	return true
}

func (r record) matches(b *boarddv1.Breakpoint) bool {
	return (b.Name == "" || b.Name == messageName(r.letter.Message)) &&
		(b.Actor == "" || b.Actor == names[r.letter.From] || b.Actor == names[r.letter.To])
}

// leave takes away a debugger with its pause and its breakpoints.
func (r *recorder) leave(id string) {
	r.mu.Lock()
	r.debuggers = slices.DeleteFunc(r.debuggers, func(other string) bool { return other == id })
	if r.brokenBy == id {
		r.breakpoints = nil
	}
	resume := r.pausedBy == id
	r.mu.Unlock()
	if resume {
		r.resume()
	}
}

func (r *recorder) resume() {
	r.mu.Lock()
	held := r.held
	r.held, r.pausedBy = nil, ""
	r.paused.Store(false)
	for _, h := range held {
		r.write(h.record)
	}
	r.mu.Unlock()
	for _, h := range held {
		h.parcel.Deliver()
	}
	r.game.mu.Lock()
	defer r.game.mu.Unlock()
	if r.game.tree != nil {
		r.game.tree.Watch()
	}
}

// Command is a PauseRequest, ResumeRequest, StepRequest, SetBreakpointsRequest or FireDeadlineRequest.
type Command interface {
	GetGameId() string
	GetDebuggerId() string
}

// Control carries out a command of an attached debugger, and returns the state that results.
func (gs *Games) Control(ctx context.Context, command Command) (*boarddv1.DebugState, error) {
	r, t, release, err := gs.holdRecorder(ctx, command.GetGameId())
	if err != nil {
		return nil, err
	}
	defer release()
	r.mu.Lock()
	then, err := r.control(ctx, t, command)
	r.mu.Unlock()
	if err != nil {
		return nil, err
	}
	if then != nil {
		then()
	}
	return r.state(), nil
}

// control does what needs the lock, and returns what must be done without it.
func (r *recorder) control(ctx context.Context, t *tree, command Command) (then func(), err error) {
	id := command.GetDebuggerId()
	if !slices.Contains(r.debuggers, id) {
		return nil, refusal(codes.FailedPrecondition, "NOT_ATTACHED", "no such debugger is attached: keep an Attach stream open, and pass its debugger_id")
	}
	set, _ := command.(*boarddv1.SetBreakpointsRequest)
	if _, pauses := command.(*boarddv1.PauseRequest); (pauses || len(set.GetBreakpoints()) > 0) && r.game.committed.Load().clocks.timed() {
		return nil, refusal(codes.FailedPrecondition, "TIMED_GAME", "a game with clocks cannot be paused")
	}
	switch command := command.(type) {
	case *boarddv1.PauseRequest:
		r.pausedBy = id
		r.paused.Store(true)
		return nil, nil
	case *boarddv1.SetBreakpointsRequest:
		if err := checkBreakpoints(command.Breakpoints); err != nil {
			return nil, err
		}
		r.breakpoints, r.brokenBy = nil, id
		for _, b := range command.Breakpoints {
			r.breakpoints = append(r.breakpoints, &boarddv1.Breakpoint{Name: b.Name, Actor: b.Actor})
		}
		return nil, nil
	case *boarddv1.ResumeRequest:
		return r.resume, nil
	}
	if !r.paused.Load() {
		return nil, refusal(codes.FailedPrecondition, "NOT_PAUSED", "the game is not paused")
	}
	if step, ok := command.(*boarddv1.StepRequest); ok {
		return r.step(ctx, t, step)
	}
	return func() {
		var hung []int
		for address := range childNames {
			if child := t.Child(address); child != nil && child.Busy() {
				hung = append(hung, address)
			}
		}
		t.Expire()
		t.settle(ctx, hung...)
	}, nil
}

func checkBreakpoints(breakpoints []*boarddv1.Breakpoint) error {
	if len(breakpoints) > maxBreakpoints {
		return badField("breakpoints", "are at most %d", maxBreakpoints)
	}
	for _, b := range breakpoints {
		if b.Name != "" && !slices.Contains(squareMessages, b.Name) && !slices.Contains(coordinatorMessages, b.Name) {
			return badField("breakpoints", "no message that can be held is called %.20q", b.Name)
		}
		if b.Actor != "" && !slices.Contains(names, b.Actor) {
			return badField("breakpoints", "no actor is called %.20q", b.Actor)
		}
	}
	return nil
}

func (r *recorder) step(ctx context.Context, t *tree, request *boarddv1.StepRequest) (then func(), err error) {
	i := slices.IndexFunc(r.held, func(h heldLetter) bool { return request.MessageId == 0 || h.id == request.MessageId })
	if i < 0 {
		return nil, refusal(codes.FailedPrecondition, "NOT_HELD", "no such message is held")
	}
	if request.Action < 0 || request.Action > boarddv1.StepAction_STEP_ACTION_REPEAT {
		return nil, badField("action", "%d is no action", request.Action)
	}
	h := r.held[i]
	r.held = slices.Delete(r.held, i, i+1)
	switch request.Action {
	case boarddv1.StepAction_STEP_ACTION_DROP:
		h.fate = "dropped"
		r.write(h.record)
		return nil, nil
	case boarddv1.StepAction_STEP_ACTION_DELAY:
		h.fate = "delayed"
		r.held = append(r.held, h)
		return nil, nil
	case boarddv1.StepAction_STEP_ACTION_REPEAT:
		twin := h
		twin.id, twin.fate = r.newID(), "repeated"
		r.held = append(r.held, twin)
	default:
	}
	r.write(h.record)
	return func() {
		h.parcel.Deliver()
		t.settle(ctx, h.letter.To)
	}, nil
}

// settle waits until some actors of a paused game, and then the coordinator and
// the journal, have done all that they can. It gives up on one that hangs.
func (t *tree) settle(ctx context.Context, addresses ...int) {
	config := &t.game.games.config
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer config.Clock.AfterFunc(config.Policy.HangTimeout, cancel).Stop()
	await := func(done func() bool) {
		for !done() && ctx.Err() == nil {
			config.Clock.Sleep(ctx, 100*time.Microsecond)
		}
	}
	for _, address := range append(addresses, coordinatorAddress) {
		// A mailbox keeps its order, so once this probe has been seen, so has all before it.
		for seen := new(atomic.Bool); !seen.Load() && ctx.Err() == nil; {
			child := t.Child(address)
			child.Deliver(&supervisor.Fault{Strike: func(actor.Context) { seen.Store(true) }})
			await(func() bool { return seen.Load() || t.Child(address) != child })
		}
	}
	if r := t.game.recorder.Load(); r != nil {
		await(func() bool {
			r.mu.Lock()
			defer r.mu.Unlock()
			return !r.atDisk
		})
	}
}
