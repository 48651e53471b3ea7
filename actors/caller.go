package actors

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Caller is who a call comes from. A context without one stands for an admin with no seat.
type Caller struct {
	Admin bool // may use lab boards, and delete, abort and adjudicate games
	// Guest is a caller that nothing but its Seat has let in. It may call that one game.
	Guest bool
	Seat  Seat // the zero Seat for none
}

// Seat is one side of one game.
type Seat struct {
	GameID  string
	Created int64 // in Unix nanoseconds, to tell the game from a later one with its id
	Color   boarddv1.Color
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

func denied(reason, format string, args ...any) error {
	return refusal(codes.PermissionDenied, reason, format, args...)
}

func (c Caller) seatAt(game *boarddv1.Game) boarddv1.Color {
	if c.Seat.GameID == game.Id && c.Seat.Created == game.CreateTime.AsTime().UnixNano() {
		return c.Seat.Color
	}
	return nobody
}

// scope gives each seat request ids of its own, so that neither can use up the other's.
func (c Caller) scope(request change) string {
	id := request.GetRequestId()
	if id == "" || c.Seat.Color == nobody {
		return id
	}
	return [...]string{boarddv1.Color_COLOR_WHITE: "w:", boarddv1.Color_COLOR_BLACK: "b:"}[c.Seat.Color] + id
}

func isAdmins(request proto.Message) bool {
	switch request.(type) {
	case *boarddv1.DeleteGameRequest, *boarddv1.AbortGameRequest, *boarddv1.AdjudicateGameRequest:
		return true
	default:
		return false
	}
}

// mayReach is the check that needs no game, and so wakes none.
func (c Caller) mayReach(request proto.Message) error {
	named, namesGame := request.(interface{ GetGameId() string })
	creation, creates := request.(*boarddv1.CreateGameRequest)
	switch {
	case c.Guest && (!namesGame || creates || named.GetGameId() != c.Seat.GameID):
		return denied("WRONG_GAME", "this token admits only to the game %q", c.Seat.GameID)
	case !c.Admin && (isAdmins(request) || creation.GetLab()):
		return denied("ADMIN_ONLY", "this needs the admin token")
	default:
		return nil
	}
}

// mayCall is the check that comes before a repeat is answered.
func (c Caller) mayCall(game *boarddv1.Game, request proto.Message) error {
	_, changes := request.(change)
	switch seated := c.seatAt(game) != nobody; {
	case game.Lab && !c.Admin:
		return denied("ADMIN_ONLY", "lab boards need the admin token")
	case c.Guest && !seated:
		return denied("WRONG_GAME", "this token was for an earlier game called %q", game.Id)
	case game.Seated && changes && !seated && !isAdmins(request):
		return denied("SEAT_REQUIRED", "the game %q is seated, so this needs the token of one of its sides", game.Id)
	default:
		return nil
	}
}

// mayChange is the check that depends on whose turn it is.
func (c Caller) mayChange(game *boarddv1.Game, request change) error {
	if !game.Seated {
		return nil
	}
	switch request.(type) {
	case *boarddv1.MakeMoveRequest, *boarddv1.MoveToRequest:
		if seat := c.seatAt(game); seat != game.Turn && game.Status == boarddv1.Status_STATUS_ONGOING {
			return denied("NOT_YOUR_TURN", "this is %s's token, and it is %s's move", sideName(seat), sideName(game.Turn))
		}
	case *boarddv1.UndoRequest, *boarddv1.RedoRequest:
		return denied("CONSENT_REQUIRED", "a seated game has no undo or redo; offer a takeback")
	}
	return nil
}

func sideName(color boarddv1.Color) string {
	if color == boarddv1.Color_COLOR_WHITE {
		return "White"
	}
	return "Black"
}
