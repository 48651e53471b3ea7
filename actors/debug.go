package actors

import (
	"context"
	"time"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/inspect"
	"github.com/boardd/boardd/actors/internal/stepper"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// Attach runs a debugger on a game until ctx ends.
func (gs *Games) Attach(ctx context.Context, request *boarddv1.AttachRequest, stream Stream[*boarddv1.AttachResponse]) error {
	return gs.watch(ctx, request.GameId, func() error { return gs.inspector.Attach(ctx, request, stream) })
}

// Command is a PauseRequest, ResumeRequest, StepRequest, SetBreakpointsRequest or FireDeadlineRequest.
type Command interface {
	GetGameId() string
	GetDebuggerId() string
}

// Control carries out a command of an attached debugger, and returns the state that results.
func (gs *Games) Control(ctx context.Context, command Command) (*boarddv1.DebugState, error) {
	return gs.inspector.Control(ctx, command.GetGameId(), command.GetDebuggerId(), command)
}

// ListActors describes a game's actors from outside, so it answers even if they are hung.
func (gs *Games) ListActors(ctx context.Context, request *boarddv1.ListActorsRequest) (*boarddv1.ListActorsResponse, error) {
	return gs.inspector.ListActors(ctx, request)
}

// InspectActor describes one actor by what it has reported, so it answers in a paused or hung game too.
func (gs *Games) InspectActor(ctx context.Context, request *boarddv1.InspectActorRequest) (*boarddv1.InspectActorResponse, error) {
	return gs.inspector.InspectActor(ctx, request)
}

// WatchMessages sends a game's messages until ctx ends. A stream that falls
// behind misses some, and is told how many.
func (gs *Games) WatchMessages(ctx context.Context, request *boarddv1.WatchMessagesRequest, stream Stream[*boarddv1.WatchMessagesResponse]) error {
	return gs.watch(ctx, request.GameId, func() error { return gs.inspector.WatchMessages(ctx, request, stream) })
}

// InjectFault breaks an actor, or arranges that messages to it go wrong. A
// fault that strikes now has struck by the time it returns.
func (gs *Games) InjectFault(ctx context.Context, request *boarddv1.InjectFaultRequest) error {
	return gs.inspector.InjectFault(ctx, request)
}

// FaultFate returns the fate by which a fault strikes a message. A hung actor
// blocks on clock until d has passed or life has ended, and then handles the
// message after all.
func FaultFate(life context.Context, clock supervisor.Clock, fault boarddv1.Fault, d time.Duration, message any) delivery.Fate {
	return stepper.FaultFate(life, clock, fault, d, message)
}

// Describe puts a parcel of a game's post into words.
func Describe(parcel delivery.Parcel) *boarddv1.Message {
	return inspect.Describe(parcel)
}
