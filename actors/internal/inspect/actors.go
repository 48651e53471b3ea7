package inspect

import (
	"context"
	"slices"
	"strings"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// ListActors describes all of a game's actors.
func (in *Inspector) ListActors(ctx context.Context, request *boarddv1.ListActorsRequest) (*boarddv1.ListActorsResponse, error) {
	g, t, err := in.Host.Pin(ctx, request.GameId)
	if err != nil {
		return nil, err
	}
	defer g.Unpin()
	status := g.Status()
	response := &boarddv1.ListActorsResponse{QueuedCalls: uint32(status.Queued), Rebuilds: uint32(status.Rebuilds)}
	for address := range host.ChildNames {
		response.Actors = append(response.Actors, viewActor(t, address))
	}
	return response, nil
}

func viewActor(t *host.Tree, address int) *boarddv1.Actor {
	view := &boarddv1.Actor{Name: coordinator.Name(address), State: boarddv1.ActorState_ACTOR_STATE_RESTARTING}
	child := t.Child(address)
	if child == nil {
		return view
	}
	view.Generation, view.Restarts = uint32(child.Generation()), uint32(child.Generation()-1)
	if exit := child.LastExit(); exit != nil {
		view.LastFailure = exit.String()
	}
	switch {
	case child.Retired():
	case child.Busy():
		view.State, view.MailboxDepth = boarddv1.ActorState_ACTOR_STATE_BUSY, uint32(child.MailboxDepth())
	default:
		view.State, view.MailboxDepth = boarddv1.ActorState_ACTOR_STATE_IDLE, uint32(child.MailboxDepth())
	}
	return view
}

func parseActor(name string) (address int, err error) {
	if address = slices.Index(host.ChildNames, strings.ToLower(strings.TrimSpace(name))); address < 0 {
		return 0, api.BadField("actor", "%.20q is neither a square nor %q", name, coordinator.Name(coordinator.Self))
	}
	return address, nil
}

// InspectActor describes one actor by what it has reported.
func (in *Inspector) InspectActor(ctx context.Context, request *boarddv1.InspectActorRequest) (*boarddv1.InspectActorResponse, error) {
	address, err := parseActor(request.Actor)
	if err != nil {
		return nil, err
	}
	r, t, release, err := in.open(ctx, request.GameId)
	if err != nil {
		return nil, err
	}
	defer release()
	response := &boarddv1.InspectActorResponse{Actor: viewActor(t, address)}
	if address == coordinator.Self {
		return response, nil
	}
	at := piece.Square(address)
	r.mu.Lock()
	held, history, synced := r.quad.At(at), r.histories[at], !r.stale.Test(at)
	r.mu.Unlock()
	response.Kind, response.Color = view.Piece(held)
	response.History, response.Seated = view.History(history), synced
	response.MoveReach, response.CaptureReach = view.Reach(held, at)
	return response, nil
}
