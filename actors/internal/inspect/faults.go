package inspect

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/stepper"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

const (
	maxFaultCount    = 1000
	maxFaultDuration = 10 * time.Minute
	maxAbandoned     = 10_000 // goroutines, past which no more hangs are injected
)

// InjectFault breaks an actor now, or leaves a fault in the game's post, where
// it lasts until it is spent or the game sleeps.
func (in *Inspector) InjectFault(ctx context.Context, request *boarddv1.InjectFaultRequest) error {
	address, err := checkFault(request)
	if err != nil {
		return err
	}
	if request.Fault == boarddv1.Fault_FAULT_HANG && in.Host.Stats().Abandoned >= maxAbandoned {
		return api.Exhausted("TOO_MANY_FAULTS", "%d actors are hung already", maxAbandoned)
	}
	g, t, err := in.Host.Pin(ctx, request.GameId)
	if err != nil {
		return err
	}
	defer g.Unpin()
	if request.OnMessage == "" && request.Fault <= boarddv1.Fault_FAULT_STOP {
		return strike(ctx, g, t, address, request)
	}
	matches := func(parcel delivery.Parcel) bool {
		return parcel.To == address && (request.OnMessage == "" || request.OnMessage == messageName(parcel.Message))
	}
	if !g.Faults.Add(&g.Post, max(request.Count, 1), matches, func(message any) delivery.Fate { return Fate(g, request, message) }) {
		return api.Exhausted("TOO_MANY_FAULTS", "the game already has %d faults waiting", stepper.MaxFaults)
	}
	return nil
}

func checkFault(request *boarddv1.InjectFaultRequest) (address int, err error) {
	address, err = parseActor(request.Actor)
	known := namesSent(toSquare)
	if address == coordinator.Self {
		known = namesSent(toCoordinator)
	}
	switch d := request.Duration.AsDuration(); {
	case err != nil:
	case request.Fault < boarddv1.Fault_FAULT_CRASH || request.Fault > boarddv1.Fault_FAULT_REPEAT:
		err = api.BadField("fault", "must be FAULT_CRASH, FAULT_HANG, FAULT_STOP, FAULT_DROP, FAULT_DELAY or FAULT_REPEAT")
	case request.OnMessage != "" && !slices.Contains(known, request.OnMessage):
		err = api.BadField("on_message", "%s is sent %s, but not %.20q", coordinator.Name(address), strings.Join(known, ", "), request.OnMessage)
	case request.Count > maxFaultCount:
		err = api.BadField("count", "is at most %d", maxFaultCount)
	case d < 0 || d > maxFaultDuration:
		err = api.BadField("duration", "is from 0 to %v", maxFaultDuration)
	}
	return address, err
}

// Fate returns what a fault does to a message of a game. A hang ends with the game's present tree.
func Fate(g *host.Game, request *boarddv1.InjectFaultRequest, message any) delivery.Fate {
	t := g.Status().Tree
	if t == nil {
		return delivery.Fate{}
	}
	return stepper.FaultFate(t.Context(), g.Clock, request.Fault, request.Duration.AsDuration(), message)
}

// strike breaks an actor now, and waits until it is hung or has been replaced.
func strike(ctx context.Context, g *host.Game, t *host.Tree, address int, request *boarddv1.InjectFaultRequest) error {
	struck := make(chan struct{})
	notify := sync.OnceFunc(func() { close(struck) })
	defer g.Post.Observe(func(parcel delivery.Parcel) {
		if m, ok := parcel.Message.(*coordinator.Restarted); ok && m.Address == address {
			notify()
		}
	})()
	fault := stepper.FaultFate(t.Context(), g.Clock, request.Fault, request.Duration.AsDuration(), nil).Instead.(*supervisor.Fault)
	if block := fault.Strike; request.Fault == boarddv1.Fault_FAULT_HANG {
		fault.Strike = func(ctx actor.Context) {
			notify()
			block(ctx)
		}
	}
	t.Watch()
	t.Signal(address, fault)
	if t.Paused() {
		quiesce(ctx, g, t) // with time standing still, a hang ahead of this fault would never end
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
