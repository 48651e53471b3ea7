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

// WithWatermark marks the context of a call that has come from another process.
func WithWatermark(ctx context.Context, mark Watermark) context.Context {
	return host.WithWatermark(ctx, mark)
}

// Watermark says where a game stands, or is zero if it is not awake here.
func (gs *Games) Watermark(gameID string) Watermark { return gs.host.Watermark(gameID) }
