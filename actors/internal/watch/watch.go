// Package watch sends each watcher a game's changes in order, with no gap and
// no repeat, and never makes the game wait. A watch of one game is in watch.go,
// and one of all games in all.go.
package watch

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// pollEvery is how often a watch on a shared journal looks for changes that another process has made.
const pollEvery = time.Second

// Watch runs one watch until ctx ends, the game is deleted, or the stream falls too far behind.
func (f *Feeds) Watch(ctx context.Context, h *host.Host, request *boarddv1.WatchGameRequest, stream api.Stream[*boarddv1.WatchGameResponse]) error {
	// Subscribed before the present is read, so that no change falls in between.
	w, unsubscribe := f.subscribe(request.GameId)
	defer unsubscribe()
	present, err := host.Call[*boarddv1.GetGameResponse](ctx, h, &boarddv1.GetGameRequest{GameId: request.GameId})
	if err != nil {
		return err
	}
	version := present.Game.Version
	if request.GetAfterVersion() > version {
		return api.Refuse(codes.OutOfRange, "VERSION_AHEAD", "after_version is %d, but the game is only at version %d", request.GetAfterVersion(), version)
	}
	if err := stream.Ready(); err != nil {
		return err
	}

	out := &cursor{feeds: f, host: h, caller: api.CallerOf(ctx), id: request.GameId, created: present.Game.CreateTime.AsTime(), stream: stream, sent: request.GetAfterVersion()}
	if request.AfterVersion == nil {
		err = out.send(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_PRESENT, Game: present.Game, Time: timestamppb.New(h.Clock.Now())})
	} else {
		err = out.catchUp(ctx, version)
	}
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

// cursor is a watch's place in a game's changes.
type cursor struct {
	feeds   *Feeds
	host    *host.Host
	caller  api.Caller
	id      string
	created time.Time
	stream  api.Stream[*boarddv1.WatchGameResponse]
	sent    uint64
}

// follow sends a published event. A new coordinator may repeat one, a dead one
// may have left a gap, and that of a deleted game with this id may be late.
func (c *cursor) follow(ctx context.Context, event *boarddv1.GameEvent) error {
	if event.Game.CreateTime.AsTime().Before(c.created) {
		return nil
	}
	if err := c.catchUp(ctx, event.Game.Version-1); err != nil || event.Game.Version <= c.sent {
		return err
	}
	return c.send(event)
}

func (c *cursor) send(event *boarddv1.GameEvent) error {
	if !event.Game.CreateTime.AsTime().Equal(c.created) {
		return api.NotFound(c.id) // deleted, and the id taken by another game
	}
	if err := c.caller.CheckReplaced(event.Game); err != nil {
		return err
	}
	c.sent = event.Game.Version
	return c.stream.Send(&boarddv1.WatchGameResponse{
		Kind: event.Kind, Game: event.Game, Move: event.Move, Effect: event.Effect, Plies: event.Plies, Time: event.Time,
	})
}

// catchUp sends from the journal whatever is missing up to a version.
func (c *cursor) catchUp(ctx context.Context, version uint64) error {
	if c.sent >= version {
		return nil
	}
	defer c.feeds.catchingUp.Add(-1)
	for c.feeds.catchingUp.Add(1); c.sent < version; {
		// A watch keeps its batch while its client is slow, so a crowd gets small ones.
		batch := uint64(min(max(4096/c.feeds.catchingUp.Load(), 1), 256))
		entries, err := host.Wait(ctx, func(done func([]*journalv1.Entry, error)) {
			c.host.Journal.Read(c.id, c.sent+1, int(min(version-c.sent, batch)), done)
		})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return api.ReadError(c.id, err)
		case len(entries) == 0:
			return api.NotFound(c.id) // deleted, and the id taken by a shorter game
		}
		for _, entry := range entries {
			if err := c.send(entry.Event); err != nil {
				return err
			}
		}
	}
	return nil
}

// poll sends what other processes have appended, of which no feed here has heard.
func (c *cursor) poll(ctx context.Context) error {
	version, err := host.Wait(ctx, func(done func(uint64, error)) {
		c.host.Sharing.Head(c.id, func(_, version uint64, err error) { done(version, err) })
	})
	switch {
	case err != nil:
		return nil // the next look may do better
	case version < c.sent:
		return api.NotFound(c.id)
	default:
		return c.catchUp(ctx, version)
	}
}
