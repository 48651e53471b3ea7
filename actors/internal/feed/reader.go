package feed

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/storage"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxResults = 1000
	// A filter may pass nothing for long, so after so many changes its client is given a newer cursor.
	// This is a fifth of the changes that a journal remembers.
	maxUntold = 20_000
)

// reader is one watch of all games.
type reader struct {
	place
	*subscription
	hub       *Hub
	host      *host.Host
	request   *boarddv1.WatchGamesRequest
	stream    api.Stream[*Response]
	batch     []Response // queued, and not yet sent
	wantsMuch bool       // Its last batch was full, or had a good part of a page.
	told      uint64     // the position in the client's cursor
	owed      int        // how many more results the opening list may have
}

// Watch runs one watch until ctx ends or the host closes.
func (hub *Hub) Watch(ctx context.Context, h *host.Host, request *boarddv1.WatchGamesRequest, stream api.Stream[*Response]) error {
	wanted, err := newFilter(api.CallerOf(ctx), request)
	if err != nil {
		return err
	}
	start, err := parsePlace(request.Cursor)
	if err != nil {
		return err
	}
	r := &reader{place: start, subscription: newSubscription(wanted), hub: hub, host: h, request: request, stream: stream}
	if len(request.GameIds) == 0 {
		r.owed = int(min(request.Results, maxResults))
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
	defer hub.join(h, r.subscription)()
	if err = r.run(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (r *reader) run(ctx context.Context) error {
	// This read finds where a new reader begins. It also refuses any reader, before its stream is ready, if the journal cannot be read.
	first, err := r.hub.read(ctx, r.host, r.Bookmark, 1)
	if err != nil {
		return err
	}
	if r.request.Cursor == "" {
		r.Bookmark = first.end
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
		r.queueCaughtUp()
	}
	return err
}

// follow sends changes as they come, until the client needs a listing.
func (r *reader) follow(ctx context.Context) (err error) {
	for r.listing == "" {
		if r.Position-r.told >= maxUntold {
			r.queueCaughtUp()
		}
		// The wait begins before the flush, so that the hub passes over changes for the reader while its batch waits for a turn.
		await := r.hub.expect(r.subscription, r.Bookmark, r.told+maxUntold)
		err = r.flush(ctx)
		if err != nil {
			return err
		}
		r.Bookmark, err = await(ctx)
		if err != nil {
			return err
		}
		next, err := r.hub.pageAfter(ctx, r.host, r.Bookmark, r.wantsMuch)
		if err != nil {
			return err
		}
		err = r.queueChanges(next, nil)
		if err != nil {
			return cmp.Or(r.flush(ctx), err)
		}
	}
	return r.flush(ctx)
}

// catchUp sends all that is stored by now. Only the journal knows how far that is, so the first page is never a shared one.
func (r *reader) catchUp(ctx context.Context, listed map[string]bool) error {
	next, err := r.hub.read(ctx, r.host, r.Bookmark, r.hub.batchSize())
	if err != nil {
		return err
	}
	goal := next.last
	for {
		lost := next.lost // The page itself must not be kept while the client is slow.
		refusal := r.queueChanges(next, listed)
		err = cmp.Or(r.flush(ctx), refusal)
		if err != nil || lost || r.Position >= goal {
			return err
		}
		next, err = r.hub.pageAfter(ctx, r.host, r.Bookmark, r.wantsMuch)
		if err != nil {
			return err
		}
	}
}

// queueChanges fills the batch from a page and from those that follow it in the cache.
// A reader that wants few changes thus passes many in one turn, and keeps up where others lag.
func (r *reader) queueChanges(next *page, listed map[string]bool) (err error) {
	began, size := time.Now(), r.hub.batchSize()
	for next != nil {
		var finished bool
		finished, err = r.queuePage(next, size, listed)
		if !finished {
			break
		}
		next = r.hub.cached(r.Bookmark)
	}
	r.wantsMuch = len(r.batch) >= min(size, pageSize/4)
	r.hub.pacer.charge(&r.hub.pacer.sends, min(time.Since(began), maxFilterCost))
	return err
}

// queuePage queues the changes of a page that the client wants, and strikes their games from
// those that are listed. It reports whether the batch can go on with the next page.
func (r *reader) queuePage(p *page, size int, listed map[string]bool) (finished bool, err error) {
	if p.lost {
		r.reset(p.end, listed)
		return false, nil
	}
	for _, c := range p.changesAfter(r.Position) {
		if len(r.batch) >= size {
			return false, nil
		}
		r.Bookmark = c.bookmark()
		delete(listed, c.Event.Game.Id)
		switch r.judge(c) {
		case skip:
		case pass:
			r.queue(c.event)
		case leave:
			r.queue(c.left())
		case startOver:
			r.reset(p.end, listed)
			return false, nil
		case refuse:
			return false, access.CheckReplaced(r.caller, c.Event.Game)
		}
	}
	r.Bookmark = p.end
	return true, nil
}

// reset tells the client to forget all games, which are then listed afresh.
func (r *reader) reset(at storage.Bookmark, listed map[string]bool) {
	clear(listed)
	r.Bookmark = at
	r.beginListing(allGames)
	r.queue(newEvent(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_RESET}))
}

func (r *reader) queueCaughtUp() {
	r.queue(newEvent(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_CAUGHT_UP, Time: timestamppb.New(r.host.Clock.Now())}))
}

// queue adds an event to the batch, with the cursor as it stands.
func (r *reader) queue(e *event) {
	r.told = r.Position
	r.batch = append(r.batch, Response{event: e, place: r.place, More: true})
}

// flush sends the batch, once the pacer allows it.
func (r *reader) flush(ctx context.Context) error {
	batch := r.batch
	if len(batch) == 0 {
		return nil
	}
	r.batch = nil
	batch[len(batch)-1].More = false
	return r.hub.pacer.send(ctx, len(batch), func(i int) error { return r.stream.Send(&batch[i]) })
}
