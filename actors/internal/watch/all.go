package watch

import (
	"context"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxGameIDs = 1000
	maxResults = 1000
	// A filter may pass nothing for long, so after so many changes its client is given a newer cursor.
	maxUntold = 1000
)

// reader is one watch of all games.
type reader struct {
	place
	hub     *Hub
	host    *host.Host
	caller  api.Caller
	request *boarddv1.WatchGamesRequest
	query   *search.Query
	stream  api.Stream[*boarddv1.WatchGamesResponse]
	told    uint64 // the position in the client's cursor
	owed    int    // how many more results the opening list may have
}

// Watch runs one watch until ctx ends or the host closes.
func (hub *Hub) Watch(ctx context.Context, h *host.Host, request *boarddv1.WatchGamesRequest, stream api.Stream[*boarddv1.WatchGamesResponse]) (err error) {
	r := &reader{hub: hub, host: h, caller: api.CallerOf(ctx), request: request, stream: stream}
	if len(request.GameIds) > maxGameIDs {
		return api.BadField("game_ids", "are at most %d", maxGameIDs)
	}
	for _, id := range request.GameIds {
		if err := api.CheckGameID(id); err != nil {
			return err
		}
	}
	if len(request.GameIds) == 0 {
		r.owed = int(min(request.Results, maxResults))
	}
	r.query, err = search.NewFeedQuery(r.caller, request)
	if err != nil {
		return err
	}
	if r.place, err = parsePlace(request.Cursor); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-h.Closing():
			cancel(api.ShuttingDown())
		case <-ctx.Done():
		}
	}()
	defer hub.join(h)()
	if err = r.run(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (r *reader) run(ctx context.Context) error {
	first, err := r.hub.read(ctx, r.host, r.Bookmark)
	if err != nil {
		return err
	}
	if r.request.Cursor == "" {
		r.Bookmark = endOf(first)
		r.beginListing(inPlay)
	}
	if err := r.stream.Ready(); err != nil {
		return err
	}
	if err := r.catchUp(ctx, nil); err != nil {
		return err
	}
	if err := r.finishListing(ctx); err != nil {
		return err
	}
	if r.idleNow() >= r.idle+uint64(noticed.Milliseconds()) {
		r.beginListing(refunded)
	}
	for ; err == nil; err = r.follow(ctx) {
		if err := r.finishListing(ctx); err != nil {
			return err
		}
		if err := r.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_CAUGHT_UP, Time: timestamppb.New(r.host.Clock.Now())}); err != nil {
			return err
		}
	}
	return err
}

// follow sends changes as they come, until the client needs more than that.
func (r *reader) follow(ctx context.Context) error {
	for r.listing == "" && r.Position-r.told < maxUntold {
		changes, err := r.hub.await(ctx, r.host, r.Bookmark)
		if err == nil {
			err = r.take(changes, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// catchUp sends all that is stored by now.
func (r *reader) catchUp(ctx context.Context, listed map[string]bool) error {
	for goal := uint64(0); goal == 0 || r.Position < goal; {
		changes, err := r.hub.read(ctx, r.host, r.Bookmark)
		if err == nil {
			err = r.take(changes, listed)
		}
		if err != nil || changes.Lost {
			return err
		}
		if goal == 0 {
			goal = changes.Last
		}
	}
	return nil
}

// take sends some changes, and strikes their games from those that are listed.
func (r *reader) take(changes *journalv1.Changes, listed map[string]bool) error {
	if changes.Lost {
		return r.reset(endOf(changes), listed)
	}
	for _, change := range changes.Changes {
		if change.Position <= r.Position {
			continue
		}
		r.Bookmark = storage.Bookmark{Position: change.Position, Nonce: change.Nonce}
		delete(listed, change.Event.Game.Id)
		err := access.CheckReplaced(r.caller, change.Event.Game)
		switch event := change.Event; {
		case err != nil || !r.names(event.Game):
		case !r.query.CanJudge(change):
			return r.reset(endOf(changes), listed)
		case r.query.Passes(change):
			err = r.send(event)
		case r.query.MayHaveLost(change):
			err = r.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_LEFT, Game: event.Game, Time: event.Time})
		}
		if err != nil {
			return err
		}
	}
	r.Bookmark = endOf(changes)
	return nil
}

// reset tells the client to forget all games, which are then listed afresh.
func (r *reader) reset(at storage.Bookmark, listed map[string]bool) error {
	clear(listed)
	r.Bookmark = at
	r.beginListing(allGames)
	return r.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_RESET})
}

func (r *reader) names(game *boarddv1.Game) bool {
	return len(r.request.GameIds) == 0 || slices.Contains(r.request.GameIds, game.Id)
}

func (r *reader) send(e *boarddv1.GameEvent) error {
	r.told = r.Position
	return r.stream.Send(&boarddv1.WatchGamesResponse{
		Kind: e.Kind, Game: e.Game, Move: e.Move, Effect: e.Effect, Plies: e.Plies, Time: e.Time, Cursor: r.String(),
	})
}
