package feed

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// noticed is the least standstill of the clocks that a resumed feed is told of.
const noticed = time.Second

func (r *reader) idleNow() uint64 {
	now := r.host.Now()
	return uint64(max(now.Wall.Add(-now.Uptime).UnixMilli(), 0))
}

func (r *reader) beginListing(listing string) { r.listing, r.page, r.idle = listing, 0, r.idleNow() }

func (r *reader) finishListing(ctx context.Context) (err error) {
	for r.listing != "" && err == nil {
		err = r.listPage(ctx)
	}
	return err
}

// listPage sends some games as they stand. Changes up to their reading go first, or
// one could follow a later version of its game. A game that has had one needs no more.
func (r *reader) listPage(ctx context.Context) error {
	const more = "" // no game's id: it is struck only if the listing starts over
	page, err := r.readPage(ctx)
	if err == nil {
		page.games, err = r.rereadClocks(ctx, page.games)
	}
	if err != nil {
		return err
	}
	listed := map[string]bool{more: true}
	for _, game := range page.games {
		listed[game.Id] = game.Version > 0 // or it is damaged
	}
	if err := r.catchUp(ctx, listed); err != nil || !listed[more] {
		return err
	}
	for _, game := range page.games {
		if err := access.CheckReplaced(r.caller, game); err != nil {
			return cmp.Or(r.flush(ctx), err)
		}
		if listed[game.Id] {
			r.queue(newEvent(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_PRESENT, Game: game, Time: timestamppb.New(r.host.Clock.Now())}))
		}
	}
	r.turnPage(page)
	return r.flush(ctx)
}

// turnPage moves the listing past a page that has been sent.
func (r *reader) turnPage(sent gamePage) {
	r.page = sent.next
	if r.listing == results {
		r.owed -= len(sent.games)
	}
	switch {
	case r.page == 0 && r.listing == inPlay && r.owed > 0:
		r.listing = results
	case r.page == 0, r.listing == results && r.owed == 0:
		r.listing, r.page = "", 0
	}
}

type gamePage struct {
	games []*boarddv1.Game
	next  uint64
}

func (r *reader) readPage(ctx context.Context) (page gamePage, err error) {
	if len(r.gameIDs) > 0 {
		latest, err := r.latest(ctx, r.gameIDs)
		for _, change := range latest {
			if r.query.Passes(search.NewChange(change)) {
				page.games = append(page.games, change.Event.Game)
			}
		}
		return page, err
	}
	query, room := r.query, pageSize
	switch r.listing {
	case inPlay, refunded:
		query = query.InPlay()
	case results:
		query, room = query.Ended(), r.owed
	}
	if room == 0 {
		return gamePage{}, nil // the cursor is from a request that asked for results, and this one does not
	}
	err = r.hub.searches.Acquire(ctx, 1)
	if err != nil {
		return gamePage{}, err
	}
	defer r.hub.searches.Release(1)
	metered := &meteredFilter{Filter: query}
	page, err = inTurn(ctx, r.hub, func(gamePage) time.Duration { return metered.maxCost }, func(done func(gamePage, error)) {
		r.host.Journal.List(r.page, min(r.hub.batchSize(), room), metered, func(games []*boarddv1.Game, next uint64, err error) { done(gamePage{games, next}, err) })
	})
	if status.Code(err) == codes.DataLoss {
		return gamePage{}, nil // a damaged list ends so, after all the games that it has
	}
	return page, err
}

// meteredFilter adds up what a search of the journal may have cost, which the games that it finds do not show.
type meteredFilter struct {
	storage.Filter
	maxCost time.Duration
}

func (f *meteredFilter) Likely(summary []byte) bool {
	f.maxCost += maxSummaryCost
	return f.Filter.Likely(summary)
}

func (f *meteredFilter) Matches(game *boarddv1.Game, tags func() []*boarddv1.Tag) bool {
	f.maxCost += maxRecordCost
	return f.Filter.Matches(game, tags)
}

func (r *reader) latest(ctx context.Context, ids []string) ([]*journalv1.Change, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	maxCost := func([]*journalv1.Change) time.Duration { return time.Duration(len(ids)) * maxRecordCost }
	return inTurn(ctx, r.hub, maxCost, func(done func([]*journalv1.Change, error)) { r.host.Journal.Latest(ids, done) })
}

// rereadClocks gives the games that the listing sends, with their clocks as they stand now.
func (r *reader) rereadClocks(ctx context.Context, games []*boarddv1.Game) (toSend []*boarddv1.Game, err error) {
	var running []string
	for _, game := range games {
		if clocks.TimeRuns(game) {
			running = append(running, game.Id)
		}
	}
	latest, err := r.latest(ctx, running)
	entries := map[string]*journalv1.Entry{} // of a later version, at worst, and then the game's change is sent in its place
	for _, change := range latest {
		entries[change.Event.Game.Id] = change.Entry
	}
	for _, game := range games {
		var uncharged time.Duration
		if last := entries[game.Id]; last.GetFlagNanos() != 0 {
			game, uncharged = clocks.Reread(game, last, r.host.Journal.Graces(), r.host.Now())
		}
		if r.listing != refunded || uncharged >= noticed {
			toSend = append(toSend, game)
		}
	}
	return toSend, err
}
