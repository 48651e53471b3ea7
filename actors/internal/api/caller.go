package api

import (
	"context"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Caller is who a call comes from. A context without one stands for an admin with no seat.
type Caller struct {
	Admin bool // may use lab boards, delete games, and act as their arbiter
	// Guest is a caller that nothing but its Seat has let in. It may call that one game.
	Guest bool
	// Spectator is a caller that may change nothing.
	Spectator bool
	// NoAdminToken is set if the caller's server has none, so that players may change finished imports.
	NoAdminToken bool
	Seat         Seat // the zero Seat for none
}

// Seat is one side of one game.
type Seat struct {
	GameID   string
	Created  int64 // in Unix nanoseconds, to tell the game from a later one with its id
	Color    boarddv1.Color
	Reissues uint32 // how many tokens the side had before this one
}

type callerKey struct{}

// WithCaller marks a context with who is calling.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns who a context says is calling.
func CallerOf(ctx context.Context) Caller {
	if caller, ok := ctx.Value(callerKey{}).(Caller); ok {
		return caller
	}
	return Caller{Admin: true}
}

// Nobody is the colour of no side.
const Nobody = boarddv1.Color_COLOR_UNSPECIFIED

// QuotaGroup is the callers that share one part of a limit: a seat, the admins, the
// spectators, or with the zero QuotaGroup all others.
type QuotaGroup struct {
	Seat             Seat
	Admin, Spectator bool
}

// QuotaGroupIn returns the caller's quota group in a game.
func (c Caller) QuotaGroupIn(gameID string) QuotaGroup {
	if c.Seat.Color != Nobody && c.Seat.GameID == gameID {
		return QuotaGroup{Seat: c.Seat}
	}
	return QuotaGroup{Admin: c.Admin, Spectator: c.Spectator}
}

// Key returns the idempotency key for a request id. Each side has keys of its
// own, so that neither can use up the other's.
func (c Caller) Key(requestID string) string {
	if requestID == "" || c.Seat.Color == Nobody {
		return requestID
	}
	return [...]string{boarddv1.Color_COLOR_WHITE: "w:", boarddv1.Color_COLOR_BLACK: "b:"}[c.Seat.Color] + requestID
}

// SideName returns "White" or "Black".
func SideName(color boarddv1.Color) string {
	if color == boarddv1.Color_COLOR_WHITE {
		return "White"
	}
	return "Black"
}
