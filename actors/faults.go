package actors

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

const (
	maxFaults        = 64 // waiting in one game
	maxFaultCount    = 1000
	maxFaultDuration = 10 * time.Minute
	maxAbandoned     = 10_000 // goroutines, past which no more hangs are injected
)

var errInjected = errors.New("an injected fault")

// The messages that faults can strike, by their receiver.
var (
	squareMessages      = []string{"testmove", "testcapture", "moveto", "what_am_i", "i_am", "replace", "done", "unknown"}
	coordinatorMessages = []string{"call", "yes", "no", "i_am", "changed", "opened", "appended", "entries"}
)

// FaultFate returns the fate by which a fault strikes a message. A hung actor
// blocks on clock until d has passed or life has ended, and then handles the
// message after all.
func FaultFate(life context.Context, clock supervisor.Clock, fault boarddv1.Fault, d time.Duration, message any) delivery.Fate {
	strike := func(note string, then any, do func(actor.Context)) delivery.Fate {
		return delivery.Fate{Note: note, Instead: &supervisor.Fault{Strike: do, Then: then}}
	}
	switch fault {
	case boarddv1.Fault_FAULT_CRASH:
		return strike("crashes its receiver", nil, func(actor.Context) { panic(errInjected) })
	case boarddv1.Fault_FAULT_STOP:
		return strike("stops its receiver", nil, func(ctx actor.Context) { ctx.Stop(ctx.Self()) })
	case boarddv1.Fault_FAULT_HANG:
		return strike("hangs its receiver", message, func(actor.Context) { clock.Sleep(life, cmp.Or(d, math.MaxInt64)) })
	case boarddv1.Fault_FAULT_DROP:
		return delivery.Fate{Note: "dropped", Drop: true}
	case boarddv1.Fault_FAULT_DELAY:
		return delivery.Fate{Note: "delayed", Delay: cmp.Or(d, time.Second)}
	case boarddv1.Fault_FAULT_REPEAT:
		return delivery.Fate{Note: "repeated", Repeat: true, Delay: d}
	default:
		return delivery.Fate{}
	}
}

// InjectFault breaks an actor, or arranges that messages to it go wrong. A
// fault that strikes now has struck by the time it returns.
func (gs *Games) InjectFault(ctx context.Context, request *boarddv1.InjectFaultRequest) error {
	address, err := checkFault(request)
	if err != nil {
		return err
	}
	if request.Fault == boarddv1.Fault_FAULT_HANG && gs.counters.Abandoned.Load() >= maxAbandoned {
		return refusal(codes.ResourceExhausted, "TOO_MANY_FAULTS", "%d actors are hung already", maxAbandoned)
	}
	g, t, release, err := gs.hold(ctx, request.GameId)
	if err != nil {
		return err
	}
	defer release()
	if request.OnMessage == "" && request.Fault <= boarddv1.Fault_FAULT_STOP {
		return t.strike(ctx, address, request)
	}
	return g.ambush(address, request)
}

func checkFault(request *boarddv1.InjectFaultRequest) (address int, err error) {
	address, err = parseActor(request.Actor)
	known := squareMessages
	if address == coordinatorAddress {
		known = coordinatorMessages
	}
	switch d := request.Duration.AsDuration(); {
	case err != nil:
	case request.Fault < boarddv1.Fault_FAULT_CRASH || request.Fault > boarddv1.Fault_FAULT_REPEAT:
		err = badField("fault", "must be FAULT_CRASH, FAULT_HANG, FAULT_STOP, FAULT_DROP, FAULT_DELAY or FAULT_REPEAT")
	case request.OnMessage != "" && !slices.Contains(known, request.OnMessage):
		err = badField("on_message", "%s is sent %s, but not %.20q", names[address], strings.Join(known, ", "), request.OnMessage)
	case request.Count > maxFaultCount:
		err = badField("count", "is at most %d", maxFaultCount)
	case d < 0 || d > maxFaultDuration:
		err = badField("duration", "is from 0 to %v", maxFaultDuration)
	}
	return address, err
}

func (t *tree) fate(request *boarddv1.InjectFaultRequest, message any) delivery.Fate {
	return FaultFate(t.Context(), t.game.games.config.Clock, request.Fault, request.Duration.AsDuration(), message)
}

// strike breaks an actor now, and waits until it is hung or has been replaced.
func (t *tree) strike(ctx context.Context, address int, request *boarddv1.InjectFaultRequest) error {
	struck := make(chan struct{})
	notify := sync.OnceFunc(func() { close(struck) })
	defer t.game.post.Observe(func(letter delivery.Letter, _ delivery.Fate) {
		if m, ok := letter.Message.(restarted); ok && m.child.Index() == address {
			notify()
		}
	})()
	fault := t.fate(request, nil).Instead.(*supervisor.Fault)
	if block := fault.Strike; request.Fault == boarddv1.Fault_FAULT_HANG {
		fault.Strike = func(ctx actor.Context) {
			notify()
			block(ctx)
		}
	}
	t.Watch()
	t.signal(address, fault)
	if t.Paused() {
		t.settle(ctx, address) // with time standing still, a hang ahead of this fault would never end
		return ctx.Err()
	}
	select {
	case <-struck:
	case <-t.Context().Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

// ambush leaves a fault in the post, where it lasts until it is spent or the game sleeps.
func (g *game) ambush(address int, request *boarddv1.InjectFaultRequest) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.faults >= maxFaults {
		return refusal(codes.ResourceExhausted, "TOO_MANY_FAULTS", "the game already has %d faults waiting", maxFaults)
	}
	g.faults++
	left := max(request.Count, 1)
	var remove func()
	remove = g.post.Intercept(func(letter delivery.Letter) delivery.Fate {
		if letter.To != address || (request.OnMessage != "" && request.OnMessage != messageName(letter.Message)) {
			return delivery.Fate{}
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		if left == 0 || g.tree == nil {
			return delivery.Fate{}
		}
		if left--; left == 0 {
			g.faults--
			remove()
		}
		return g.tree.fate(request, letter.Message)
	})
	return nil
}
