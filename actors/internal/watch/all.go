package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxGameIDs = 1000
	// A filter may pass nothing for long, so after so many changes its client is given a newer cursor.
	maxUntold = 1000
)

// place is how far a watch of all games has come. As text it is the cursor.
type place struct {
	position uint64 // in the journal's changes
	listing  string // the games that are still to be sent as they stand, if any
	page     uint64 // of their list
}

const (
	inPlay   = "playing"
	allGames = "all"
	refunded = "refunded" // those in play whose client would charge them for time in which the server was away
)

func (p place) String() string {
	if p.listing == "" {
		return strconv.FormatUint(p.position, 10)
	}
	return fmt.Sprint(p.position, ".", p.listing, ".", p.page)
}

func parsePlace(cursor string) (p place, err error) {
	if cursor == "" {
		return place{listing: inPlay}, nil
	}
	parts := append(strings.SplitN(cursor, ".", 3), "", "")
	p.position, _ = strconv.ParseUint(parts[0], 10, 63)
	p.page, _ = strconv.ParseUint(parts[2], 10, 64)
	if p.listing = parts[1]; p.String() != cursor || !slices.Contains([]string{"", inPlay, allGames, refunded}, p.listing) {
		return p, api.BadField("cursor", "is not one that WatchGames gave")
	}
	return p, nil
}

// reader is one watch of all games.
type reader struct {
	place
	hub     *Hub
	host    *host.Host
	caller  api.Caller
	request *boarddv1.WatchGamesRequest
	search  *api.Search
	stream  api.Stream[*boarddv1.WatchGamesResponse]
	told    uint64 // the position in the client's cursor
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
	if r.search, err = api.NewSearch(r.caller, &boarddv1.ListGamesRequest{Tags: request.Tags}); err != nil {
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
	first, err := r.hub.read(ctx, r.host, r.position)
	if err != nil {
		return err
	}
	if r.request.Cursor == "" {
		r.position = first.Last
	}
	r.listing = cmp.Or(r.listing, refunded)
	if err := r.stream.Ready(); err != nil {
		return err
	}
	if err := r.catchUp(ctx, nil); err != nil {
		return err
	}
	for ; err == nil; err = r.follow(ctx) {
		for r.listing != "" {
			if err := r.listPage(ctx); err != nil {
				return err
			}
		}
		if err := r.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_CAUGHT_UP, Time: timestamppb.New(r.host.Clock.Now())}); err != nil {
			return err
		}
	}
	return err
}

// follow sends changes as they come, until the client needs more than that.
func (r *reader) follow(ctx context.Context) error {
	for r.listing == "" && r.position-r.told < maxUntold {
		changes, err := r.hub.await(ctx, r.host, r.position)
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
	for goal := uint64(0); goal == 0 || r.position < goal; {
		changes, err := r.hub.read(ctx, r.host, r.position)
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
		clear(listed)
		r.place = place{position: changes.Last, listing: allGames}
		return r.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_RESET})
	}
	for _, change := range changes.Changes {
		if change.Position <= r.position {
			continue
		}
		r.position = change.Position
		delete(listed, change.Event.Game.Id)
		err := r.caller.CheckReplaced(change.Event.Game)
		switch event := change.Event; {
		case err != nil || !r.names(event.Game):
		case r.passes(change):
			err = r.send(event)
		case r.search.MayHaveLost(event):
			err = r.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_LEFT, Game: event.Game, Time: event.Time})
		}
		if err != nil {
			return err
		}
	}
	r.position = changes.Next
	return nil
}

func (r *reader) names(game *boarddv1.Game) bool {
	return len(r.request.GameIds) == 0 || slices.Contains(r.request.GameIds, game.Id)
}

func (r *reader) passes(change *journalv1.Change) bool {
	game := change.Event.Game
	if change.Event.Kind == boarddv1.EventKind_EVENT_KIND_DELETED {
		return (r.caller.Admin || !game.Lab) && r.search.Likely(change.Summary)
	}
	return r.search.Matches(game, func() []*boarddv1.Tag { return change.Tags })
}

func (r *reader) send(e *boarddv1.GameEvent) error {
	r.told = r.position
	return r.stream.Send(&boarddv1.WatchGamesResponse{
		Kind: e.Kind, Game: e.Game, Move: e.Move, Effect: e.Effect, Plies: e.Plies, Time: e.Time, Cursor: r.String(),
	})
}
