package actors

import (
	"context"

	"github.com/boardd/boardd/actors/internal/host"
)

// Awake reports whether a game has actors here.
func (gs *Games) Awake(gameID string) bool { return gs.host.Find(gameID) != nil }

// Release stops a game's actors at once, so that another process can take it
// over. The calls that wait for it end with [GameMoved].
func (gs *Games) Release(gameID string) { gs.host.Release(gameID) }

// WithTicket marks the context of a call that has come from another process.
func WithTicket(ctx context.Context, ticket Ticket) context.Context {
	return host.WithWatermark(ctx, ticket)
}

// Ticket says where a game stands, or is zero if it is not awake here.
func (gs *Games) Ticket(gameID string) Ticket { return gs.host.Watermark(gameID) }
