package actors

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Stream takes the responses of a watch. Send may block: that holds up nobody else.
type Stream[R any] interface {
	// Ready says that the watch is in place, and will miss nothing from now on.
	Ready() error
	Send(response R) error
}

// WatchGame sends a game's changes in order, with no gap and no repeat, until
// ctx ends, the game is deleted, or the stream falls too far behind.
func (gs *Games) WatchGame(ctx context.Context, request *boarddv1.WatchGameRequest, stream Stream[*boarddv1.WatchGameResponse]) error {
	if err := CallerOf(ctx).mayReach(request); err != nil {
		return err
	}
	release, err := gs.feeds.reserve()
	if err != nil {
		return err
	}
	defer release()
	// Subscribed before the present is read, so that no change falls in between.
	w, unsubscribe := gs.feeds.subscribe(request.GameId)
	defer unsubscribe()
	present, err := Call[*boarddv1.GetGameResponse](ctx, gs, &boarddv1.GetGameRequest{GameId: request.GameId})
	if err != nil {
		return err
	}
	version := present.Game.Version
	if request.GetAfterVersion() > version {
		return refusal(codes.OutOfRange, "VERSION_AHEAD", "after_version is %d, but the game is only at version %d", request.GetAfterVersion(), version)
	}
	if err := stream.Ready(); err != nil {
		return err
	}

	out := &cursor{games: gs, id: request.GameId, created: present.Game.CreateTime, stream: stream, sent: request.GetAfterVersion()}
	if request.AfterVersion == nil {
		err = out.send(&boarddv1.GameEvent{
			Kind: boarddv1.EventKind_EVENT_KIND_PRESENT, Game: present.Game, Time: timestamppb.New(gs.config.Clock.Now()),
		})
	} else {
		err = out.catchUp(ctx, version)
	}
	var strays <-chan time.Time
	if gs.config.Sharing != nil {
		strays = time.Tick(strayEvery)
	}
	for err == nil {
		select {
		case <-strays:
			err = out.catchStrays(ctx)
		case <-ctx.Done():
			return ctx.Err()
		case event, open := <-w.events:
			if !open {
				return w.cause
			}
			// A new coordinator may repeat an event, and a dead one may have left a gap.
			if err = out.catchUp(ctx, event.Game.Version-1); err == nil && event.Game.Version > out.sent {
				err = out.send(event)
			}
		}
	}
	return err
}

// cursor is a watch's place in a game's changes.
type cursor struct {
	games   *Games
	id      string
	created *timestamppb.Timestamp
	stream  Stream[*boarddv1.WatchGameResponse]
	sent    uint64
}

func (c *cursor) send(event *boarddv1.GameEvent) error {
	if !event.Game.CreateTime.AsTime().Equal(c.created.AsTime()) {
		return notFound(c.id) // deleted, and the id taken by another game
	}
	c.sent = event.Game.Version
	return c.stream.Send(&boarddv1.WatchGameResponse{
		Kind: event.Kind, Game: event.Game, Move: event.Move, Effect: event.Effect, Plies: event.Plies, Time: event.Time,
	})
}

// catchUp sends from the journal whatever is missing up to a version.
func (c *cursor) catchUp(ctx context.Context, version uint64) error {
	const batch = 256
	for c.sent < version {
		entries, err := wait(ctx, func(done func([]*journalv1.Entry, error)) {
			c.games.config.Journal.Read(c.id, c.sent+1, int(min(version-c.sent, batch)), done)
		})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return readError(c.id, err)
		case len(entries) == 0:
			return notFound(c.id) // deleted, and the id taken by a shorter game
		}
		for _, entry := range entries {
			if err := c.send(entry.Event); err != nil {
				return err
			}
		}
	}
	return nil
}
