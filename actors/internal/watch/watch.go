// Package watch sends each watcher a game's changes in order, with no gap and
// no repeat, and never makes the game wait.
package watch

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// pollEvery is how often a watch on a shared journal looks for changes that another process has made.
const pollEvery = time.Second

// Watch runs one watch until ctx ends, the game is deleted, or the stream falls too far behind.
func (as *Audiences) Watch(ctx context.Context, h *host.Host, request *boarddv1.WatchGameRequest, stream api.Stream[*boarddv1.WatchGameResponse]) error {
	// Subscribed before the present is read, so that no change falls in between.
	w, unsubscribe := as.subscribe(request.GameId)
	defer unsubscribe()
	out := &gameWatch{audiences: as, host: h, caller: api.CallerOf(ctx), id: request.GameId, stream: stream}
	err := out.begin(ctx, request)
	var poll <-chan time.Time
	if h.Sharing != nil {
		poll = time.Tick(pollEvery)
	}
	for err == nil {
		select {
		case <-poll:
			err = out.poll(ctx)
		case <-ctx.Done():
			return ctx.Err()
		case event, open := <-w.events:
			if !open {
				return w.cause
			}
			err = out.follow(ctx, event)
		}
	}
	return err
}

// gameWatch is one watch of one game.
type gameWatch struct {
	audiences *Audiences
	host      *host.Host
	caller    api.Caller
	id        string
	created   time.Time
	stream    api.Stream[*boarddv1.WatchGameResponse]
	sent      revision
}

func (g *gameWatch) begin(ctx context.Context, request *boarddv1.WatchGameRequest) error {
	asked, err := requestedRevision(request)
	if err != nil {
		return err
	}
	present, err := g.present(ctx)
	if err != nil {
		return err
	}
	g.created = present.CreateTime.AsTime()
	if err := g.stream.Ready(); err != nil {
		return err
	}
	if request.AfterVersion == nil && request.Cursor == "" {
		return g.sendState(ctx, present, boarddv1.EventKind_EVENT_KIND_PRESENT)
	}
	g.sent, err = g.stored(ctx, asked.version)
	switch {
	case err != nil:
		return err
	case !asked.admits(g.sent):
		return g.reset(ctx)
	default:
		return g.catchUp(ctx, present.Version)
	}
}

func (g *gameWatch) present(ctx context.Context) (*boarddv1.Game, error) {
	response, err := host.Call[*boarddv1.GetGameResponse](ctx, g.host, &boarddv1.GetGameRequest{GameId: g.id})
	return response.GetGame(), err
}

// stored returns the revision that the journal has at a version, or the zero one if it has none.
func (g *gameWatch) stored(ctx context.Context, version uint64) (revision, error) {
	entries, err := g.read(ctx, version, 1)
	if err != nil || len(entries) == 0 || entries[0].GetEvent().GetGame().GetVersion() != version {
		return revision{}, err
	}
	return revisionOf(entries[0].Event), nil
}

func (g *gameWatch) read(ctx context.Context, from uint64, limit int) ([]*journalv1.Entry, error) {
	entries, err := host.Wait(ctx, func(done func([]*journalv1.Entry, error)) { g.host.Journal.Read(g.id, from, limit, done) })
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), storage.ReadError(g.id, err))
	}
	return entries, nil
}

// reset starts afresh with a client that has heard of changes which the game does not have.
func (g *gameWatch) reset(ctx context.Context) error {
	present, err := g.present(ctx)
	if err != nil {
		return err
	}
	return g.sendState(ctx, present, boarddv1.EventKind_EVENT_KIND_RESET, boarddv1.EventKind_EVENT_KIND_PRESENT)
}

// sendState sends the game as it stands, once as each kind of event.
func (g *gameWatch) sendState(ctx context.Context, game *boarddv1.Game, kinds ...boarddv1.EventKind) error {
	at, err := g.stored(ctx, game.Version)
	for _, kind := range kinds {
		if err == nil {
			err = g.send(&boarddv1.GameEvent{Kind: kind, Game: game, Time: timestamppb.New(g.host.Clock.Now())}, at)
		}
	}
	return err
}

// follow sends a published event. A new coordinator may repeat one, a dead one
// may have left a gap, and that of a deleted game with this id may be late.
func (g *gameWatch) follow(ctx context.Context, event *boarddv1.GameEvent) error {
	at := revisionOf(event)
	switch {
	case at == g.sent || event.Game.CreateTime.AsTime().Before(g.created):
		return nil
	case at.version <= g.sent.version:
		return g.checkSent(ctx)
	}
	if err := g.catchUp(ctx, at.version-1); err != nil {
		return err
	}
	return g.send(event, at)
}

// checkSent resets the watch if the journal has been restored to before the last change that was sent.
func (g *gameWatch) checkSent(ctx context.Context) error {
	stored, err := g.stored(ctx, g.sent.version)
	if err != nil || stored == g.sent {
		return err
	}
	return g.reset(ctx)
}

func (g *gameWatch) send(event *boarddv1.GameEvent, at revision) error {
	if !event.Game.CreateTime.AsTime().Equal(g.created) {
		return api.NotFound(g.id) // deleted, and the id taken by another game
	}
	if err := access.CheckReplaced(g.caller, event.Game); err != nil {
		return err
	}
	g.sent = at
	return g.stream.Send(&boarddv1.WatchGameResponse{
		Kind: event.Kind, Game: event.Game, Move: event.Move, Effect: event.Effect, Plies: event.Plies, Time: event.Time, Cursor: at.String(),
	})
}

// catchUp sends from the journal whatever is missing up to a version.
func (g *gameWatch) catchUp(ctx context.Context, version uint64) error {
	if g.sent.version >= version {
		return nil
	}
	defer g.audiences.catchingUp.Add(-1)
	for g.audiences.catchingUp.Add(1); g.sent.version < version; {
		// A watch keeps its batch while its client is slow, so a crowd gets small ones.
		batch := uint64(min(max(4096/g.audiences.catchingUp.Load(), 1), 256))
		entries, err := g.read(ctx, g.sent.version+1, int(min(version-g.sent.version, batch)))
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			return api.NotFound(g.id) // deleted, and the id taken by a shorter game
		}
		for _, entry := range entries {
			if err := g.send(entry.Event, revisionOf(entry.Event)); err != nil {
				return err
			}
		}
	}
	return nil
}

// poll sends what other processes have appended, which nobody here has published.
func (g *gameWatch) poll(ctx context.Context) error {
	version, err := host.Wait(ctx, func(done func(uint64, error)) {
		g.host.Sharing.Head(g.id, func(_, version uint64, err error) { done(version, err) })
	})
	switch {
	case err != nil:
		return nil // the next look may do better
	case version < g.sent.version:
		return g.checkSent(ctx)
	default:
		return g.catchUp(ctx, version)
	}
}
