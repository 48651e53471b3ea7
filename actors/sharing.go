package actors

import (
	"context"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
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
const GameMoved = api.GameMoved

// Awake reports whether a game has actors here.
func (gs *Games) Awake(gameID string) bool { return gs.host.Find(gameID) != nil }

// Release stops a game's actors at once, so that another process can take it
// over. The calls that wait for it end with [GameMoved].
func (gs *Games) Release(gameID string) { gs.host.Release(gameID) }

// Ticket is a watermark, which keeps a change that was given up for lost from happening after all.
//
// A message between two processes can arrive late: after its sender has sent
// the request again, and has been told "illegal move", which the move may no
// longer be. A request id does not help, since a refusal is not stored. So a
// sender shows where the game stood at some time before it sent. If the request
// can have been refused since, the change ends with [GameMoved]; a sender that
// still waits sends it again with a newer ticket, and one that has left does not.
type Ticket struct{ Epoch, Version uint64 }

// WithTicket marks the context of a call that has come from another process.
func WithTicket(ctx context.Context, ticket Ticket) context.Context {
	return host.WithWatermark(ctx, api.Watermark(ticket))
}

// Ticket says where a game stands, or is zero if it is not awake here.
func (gs *Games) Ticket(gameID string) (ticket Ticket) { return Ticket(gs.host.Watermark(gameID)) }
