package actors

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// hold returns a live game with its tree, and keeps it awake until release.
// Only if the game is asleep does it wait for an actor.
func (gs *Games) hold(ctx context.Context, id string) (g *game, t *tree, release func(), err error) {
	for {
		gs.mu.Lock()
		if g = gs.live[id]; g != nil {
			g.lastUsed = gs.config.Clock.Now()
			gs.byUse.MoveToFront(g.place)
			t = g.pin()
		}
		gs.mu.Unlock()
		if t != nil {
			return g, t, g.unpin, nil
		}
		if _, err := Call[*boarddv1.GetGameResponse](ctx, gs, &boarddv1.GetGameRequest{GameId: id}); err != nil {
			return nil, nil, nil, err
		}
	}
}

// pin returns the tree, or nil if the game has none or has yet to answer a call.
func (g *game) pin() *tree {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.served || g.tree == nil {
		return nil
	}
	g.pins++
	if g.closeSignal == nil {
		g.closeSignal = make(chan struct{})
	}
	return g.tree
}

func (g *game) unpin() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pins--
}

// ListActors describes a game's actors from outside, so it answers even if they are hung.
func (gs *Games) ListActors(ctx context.Context, request *boarddv1.ListActorsRequest) (*boarddv1.ListActorsResponse, error) {
	g, t, release, err := gs.hold(ctx, request.GameId)
	if err != nil {
		return nil, err
	}
	defer release()
	g.mu.Lock()
	response := &boarddv1.ListActorsResponse{QueuedCalls: uint32(len(g.calls)), Rebuilds: uint32(g.rebuilds)}
	g.mu.Unlock()
	for address := range childNames {
		response.Actors = append(response.Actors, t.viewActor(address))
	}
	return response, nil
}

func (t *tree) viewActor(address int) *boarddv1.Actor {
	view := &boarddv1.Actor{Name: names[address], State: boarddv1.ActorState_ACTOR_STATE_RESTARTING}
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
	if address = slices.Index(childNames, strings.ToLower(strings.TrimSpace(name))); address < 0 {
		return 0, badField("actor", "%.20q is neither a square nor %q", name, coordinatorName)
	}
	return address, nil
}

// InspectActor describes one actor by what it has reported, so it answers in a paused or hung game too.
func (gs *Games) InspectActor(ctx context.Context, request *boarddv1.InspectActorRequest) (*boarddv1.InspectActorResponse, error) {
	address, err := parseActor(request.Actor)
	if err != nil {
		return nil, err
	}
	r, t, release, err := gs.holdRecorder(ctx, request.GameId)
	if err != nil {
		return nil, err
	}
	defer release()
	response := &boarddv1.InspectActorResponse{Actor: t.viewActor(address)}
	if address == coordinatorAddress {
		return response, nil
	}
	at := piece.Square(address)
	r.mu.Lock()
	held, history, seated := r.quad.At(at), r.histories[at], !r.unseated.Test(at)
	r.mu.Unlock()
	response.Kind, response.Color = viewPiece(held)
	response.History, response.Seated = viewHistory(history), seated
	for to := range allSquares.Squares() {
		if _, yes := held.Closures().Move(at, to, piece.Ordinary); yes {
			response.MoveReach = append(response.MoveReach, to.String())
		}
		if _, yes := held.Closures().Capture(at, to, piece.Ordinary); yes {
			response.CaptureReach = append(response.CaptureReach, to.String())
		}
	}
	return response, nil
}

// WatchMessages sends a game's messages until ctx ends. A stream that falls
// behind misses some, and is told how many.
func (gs *Games) WatchMessages(ctx context.Context, request *boarddv1.WatchMessagesRequest, stream Stream[*boarddv1.WatchMessagesResponse]) error {
	free, err := gs.feeds.reserve()
	if err != nil {
		return err
	}
	defer free()
	g, _, release, err := gs.hold(ctx, request.GameId)
	if err != nil {
		return err
	}
	defer release()

	seen := make(chan *boarddv1.WatchMessagesResponse, watchBuffer)
	var missed atomic.Uint64
	defer g.post.Observe(func(letter delivery.Letter, fate delivery.Fate) {
		if len(seen) == cap(seen) { // spares the game the work of describing it
			missed.Add(1)
			return
		}
		response := &boarddv1.WatchMessagesResponse{Message: Describe(letter, fate), Missed: missed.Swap(0)}
		select {
		case seen <- response:
		default:
			missed.Add(response.Missed + 1)
		}
	})()
	for err = stream.Ready(); err == nil; {
		select {
		case response := <-seen:
			err = stream.Send(response)
		case <-g.closeSignal:
			if len(seen) == 0 {
				return g.closedBy
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}
