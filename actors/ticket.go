package actors

import "context"

// Only internal/postgres/postgres_test.go still uses these names. Delete this file once it does not.

// Ticket is the old name of [Watermark].
type Ticket = Watermark

// WithTicket is the old name of [WithWatermark].
func WithTicket(ctx context.Context, mark Watermark) context.Context { return WithWatermark(ctx, mark) }

// Ticket is the old name of [Games.Watermark].
func (gs *Games) Ticket(gameID string) Watermark { return gs.Watermark(gameID) }
