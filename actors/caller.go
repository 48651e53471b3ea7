package actors

import (
	"context"

	"github.com/boardd/boardd/actors/internal/api"
)

// Caller is who a call comes from. A context without one stands for an admin with no seat.
//
//	Admin bool // may use lab boards, and delete, abort and adjudicate games
//	Guest bool // nothing but its Seat has let it in, so it may call that one game
//	Seat  Seat // the zero Seat for none
type Caller = api.Caller

// Seat is one side of one game.
//
//	GameID  string
//	Created int64 // in Unix nanoseconds, to tell the game from a later one with its id
//	Color   boarddv1.Color
type Seat = api.Seat

// WithCaller marks a context with who is calling.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return api.WithCaller(ctx, caller)
}

// CallerOf returns who a context says is calling.
func CallerOf(ctx context.Context) Caller { return api.CallerOf(ctx) }

// Error is a refusal, with a sentence for people and a reason for programs. Its
// method GRPCStatus gives it its form on the wire.
//
//	Code     codes.Code
//	Reason   string
//	Message  string
//	Metadata map[string]string
//	Trace    []*boarddv1.Message // if the call asked for one
type Error = api.Error

// CheckGameID returns the refusal for an id that no game can have, or nil.
func CheckGameID(id string) error { return api.CheckGameID(id) }
