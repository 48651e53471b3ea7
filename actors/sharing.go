package actors

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Sharing is what a [Games] needs if other processes use its journal too.
//
// Any of them may open a game at any moment, and nobody tells the owner before
// it. An append finds out by itself, as it is fenced. Every other answer comes
// from memory, and so is held back until the journal has confirmed the owner.
type Sharing struct {
	// Head gives a game's epoch and version, or zeros if there is no such game.
	// It is bound by the rules for a method of [Journal].
	Head func(gameID string, done func(epoch, version uint64, err error))
	// Poke, if set, calls GetGame on whichever process should host the game. It must not block.
	Poke func(gameID string, done func(error))
}

// GameMoved is the [Error.Reason] of a call that should be sent again, to the game's new owner.
const GameMoved = "GAME_MOVED"

// strayEvery is how often a watch looks for changes that another owner has made.
const strayEvery = time.Second

func moved(id string) *Error {
	return refusal(codes.Unavailable, GameMoved, "the game %q has just changed hands; send the request again", id)
}

// Awake reports whether a game has actors here.
func (gs *Games) Awake(gameID string) bool { return gs.find(gameID) != nil }

// Release stops a game's actors at once, so that another process can take it
// over. The calls that wait for it end with [GameMoved].
func (gs *Games) Release(gameID string) {
	if g := gs.find(gameID); g != nil {
		gs.remove(g, nil, moved(gameID))
	}
}

// vouch ends a call with an answer that was true under an epoch: 0 for "there
// is no such game". If the epoch still stands, nobody else has written since.
func (g *game) vouch(c *call, epoch uint64, response proto.Message, err error) {
	sharing := g.games.config.Sharing
	if stored := c.fingerprint != nil && err == nil; sharing == nil || stored || status.Code(err) == codes.Unavailable {
		c.end(response, err)
		return
	}
	sharing.Head(g.id, func(present, _ uint64, failure error) {
		switch {
		case failure != nil:
			c.end(nil, readError(g.id, failure))
		case present == epoch:
			c.end(response, err)
		case present == 0:
			g.games.remove(g, nil, notFound(g.id))
			c.end(nil, notFound(g.id))
		default:
			if g.epoch.Load() == epoch { // or it is this game's own new coordinator that has raised it
				g.games.remove(g, nil, moved(g.id))
			}
			c.end(nil, moved(g.id))
		}
	})
}

// poke calls a game where it is hosted, which makes it look at its clock and its journal.
func (gs *Games) poke(id string, done func(error)) {
	if sharing := gs.config.Sharing; sharing != nil && sharing.Poke != nil {
		sharing.Poke(id, done)
		return
	}
	gs.Submit(context.Background(), &boarddv1.GetGameRequest{GameId: id}, func(_ proto.Message, err error) { done(err) })
}

// catchStrays sends what other owners have appended, of which no feed here has heard.
func (c *cursor) catchStrays(ctx context.Context) error {
	version, err := wait(ctx, func(done func(uint64, error)) {
		c.games.config.Sharing.Head(c.id, func(_, version uint64, err error) { done(version, err) })
	})
	switch {
	case err != nil:
		return nil // the next look may do better
	case version < c.sent:
		return notFound(c.id)
	default:
		return c.catchUp(ctx, version)
	}
}
