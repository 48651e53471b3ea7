package actors

import (
	"context"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Caller is who a call comes from. A context without one stands for an admin with no seat.
type Caller struct {
	Admin bool // may use lab boards, delete games, and act as their arbiter
	// Guest is a caller that nothing but its Seat has let in. It may call that one game.
	Guest bool
	// Spectator is a caller that may change nothing.
	Spectator bool
	Seat      Seat // the zero Seat for none
}

// Seat is one side of one game.
type Seat struct {
	GameID   string
	Created  int64 // in Unix nanoseconds, to tell the game from a later one with its id
	Color    boarddv1.Color
	Reissues uint32 // how many tokens the side had before this one
}

// WithCaller marks a context with who is calling.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return api.WithCaller(ctx, api.Caller{Admin: caller.Admin, Guest: caller.Guest, Spectator: caller.Spectator, Seat: api.Seat(caller.Seat)})
}

// CallerOf returns who a context says is calling.
func CallerOf(ctx context.Context) Caller {
	caller := api.CallerOf(ctx)
	return Caller{Admin: caller.Admin, Guest: caller.Guest, Spectator: caller.Spectator, Seat: Seat(caller.Seat)}
}
