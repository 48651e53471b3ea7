package host

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/storage"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Sharing is what a [Host] needs if other processes use its journal too.
//
// Any of them may open a game at any moment, and nobody tells the owner before
// it. An append finds out by itself, as it is fenced. Every other answer comes
// from memory, and so is held back until the journal has confirmed the owner.
type Sharing struct {
	// Head gives a game's epoch and version, or zeros if there is no such game.
	// It is bound by the rules for a method of [storage.Journal].
	Head func(gameID string, done func(epoch, version uint64, err error))
	// Poke, if set, calls GetGame on whichever process should host the game. It must not block.
	Poke func(gameID string, done func(*boarddv1.Game, error))
}

type watermarkKey struct{}

// WithWatermark marks the context of a call that has come from another process.
func WithWatermark(ctx context.Context, mark api.Watermark) context.Context {
	return context.WithValue(ctx, watermarkKey{}, &mark)
}

// Watermark says where a game stands, or is zero if it is not awake here.
func (h *Host) Watermark(gameID string) api.Watermark {
	if g := h.Find(gameID); g != nil {
		if committed := g.Committed(); committed != nil {
			return api.Watermark{Epoch: committed.Epoch, Version: committed.Game.View().Version}
		}
	}
	return api.Watermark{}
}

// Release stops a game's actors at once, so that another process can take it over.
func (h *Host) Release(gameID string) {
	if g := h.Find(gameID); g != nil {
		h.remove(g, nil, api.Moved(gameID))
	}
}

func epochOf(committed *hosting.Publish) uint64 {
	if committed == nil {
		return 0
	}
	return committed.Epoch
}

// confirmOwner ends a call with an answer from memory, once the journal has said
// that no other process has taken the game over. The answer was true under an
// epoch, which is 0 for "there is no such game". A stored change needs no
// confirming, since its append would have been fenced.
func (g *Game) confirmOwner(c *call, epoch uint64, response proto.Message, err error) {
	if stored := c.Fingerprint != nil && err == nil; g.Sharing == nil || stored || api.IsUnavailable(err) {
		g.end(c, response, err)
		return
	}
	known := g.Stored()
	g.Sharing.Head(g.ID, func(present, version uint64, failure error) {
		switch {
		case failure != nil:
			g.end(c, nil, storage.ReadError(g.ID, failure))
		case present == epoch && (version >= known || epoch == 0): // a restored journal has the same epoch, and fewer entries
			g.end(c, response, err)
		case present == 0:
			g.evict(g, nil, api.NotFound(g.ID))
			g.end(c, nil, api.NotFound(g.ID))
		default:
			if epochOf(g.Committed()) == epoch { // or it is this game's own new coordinator that has raised it
				g.evict(g, nil, api.Moved(g.ID))
			}
			g.end(c, nil, api.Moved(g.ID))
		}
	})
}

// poke calls a game where it is hosted, which makes it look at its clock and its journal.
func (h *Host) poke(id string, done func(*boarddv1.Game, error)) {
	if h.Sharing != nil && h.Sharing.Poke != nil {
		h.Sharing.Poke(id, done)
		return
	}
	h.Submit(context.Background(), Job{Request: &boarddv1.GetGameRequest{GameId: id}, Done: func(response proto.Message, err error) {
		found, _ := response.(*boarddv1.GetGameResponse)
		done(found.GetGame(), err)
	}})
}
