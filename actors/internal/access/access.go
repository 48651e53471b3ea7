// Package access decides whether a caller may send a request. Each check is a
// pure function that returns nil or the refusal to send back.
//
// A call meets three checks, in this order: [MayReach] before its game is woken,
// [MayCall] before a repeated request is answered, and [MayChange] before a change is made.
package access

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// SideIn returns the side that the caller plays in a game, or [api.Nobody].
func SideIn(caller api.Caller, game *boarddv1.Game) boarddv1.Color {
	if isSeatOf(caller.Seat, game) && caller.Seat.Reissues == reissues(game, caller.Seat.Color) {
		return caller.Seat.Color
	}
	return api.Nobody
}

// isSeatOf reports whether a seat belongs to this game, and not to an earlier one with the same id.
func isSeatOf(seat api.Seat, game *boarddv1.Game) bool {
	return seat.GameID == game.Id && seat.Created == game.CreateTime.AsTime().UnixNano()
}

// reissues returns how often a side's token has been replaced.
func reissues(game *boarddv1.Game, side boarddv1.Color) uint32 {
	if side == boarddv1.Color_COLOR_WHITE {
		return game.WhiteReissues
	}
	return game.BlackReissues
}

// CheckReplaced refuses a seat's token if the arbiter had replaced it by this version of the game.
func CheckReplaced(caller api.Caller, game *boarddv1.Game) error {
	if isSeatOf(caller.Seat, game) && caller.Seat.Reissues < reissues(game, caller.Seat.Color) {
		return api.Refuse(codes.Unauthenticated, "TOKEN_REPLACED", "the arbiter has replaced this token of %s's with a new one", api.SideName(caller.Seat.Color))
	}
	return nil
}

// MayReach makes the checks that need only the request, so that a refused call wakes no game.
func MayReach(caller api.Caller, request proto.Message) error {
	kind := api.KindOf(request)
	senders := kind.Senders
	upload, imports := request.(*boarddv1.ImportGamesRequest)
	named, namesGame := request.(interface{ GetGameId() string })
	creation, _ := request.(*boarddv1.CreateGameRequest)
	needsAdmin := senders == api.Admin || creation.GetLab() || upload.GetLock() ||
		senders == api.AdminOrSide && caller.Seat.Color == api.Nobody
	switch {
	case caller.Guest && (senders == api.NoGuest || !namesGame || named.GetGameId() != caller.Seat.GameID):
		return api.Denied("WRONG_GAME", "this token admits only to the game %q", caller.Seat.GameID)
	case caller.Spectator && (kind.Changes() || imports):
		return api.Denied("WATCH_ONLY", "a spectator changes nothing")
	case needsAdmin && !caller.Admin:
		return api.Denied("ADMIN_ONLY", "this needs the admin token")
	default:
		return nil
	}
}

// MayCall makes the checks that do not depend on how play stands. They can
// therefore come before a repeated request is given its first answer again.
func MayCall(caller api.Caller, game *boarddv1.Game, kind api.Kind) error {
	if err := CheckReplaced(caller, game); err != nil {
		return err
	}
	plays := SideIn(caller, game) != api.Nobody
	switch {
	case game.Lab && !caller.Admin:
		return api.Denied("ADMIN_ONLY", "lab boards need the admin token")
	case caller.Guest && !plays:
		return api.Denied("WRONG_GAME", "this token was for an earlier game called %q", game.Id)
	case game.Seated && kind.Senders == api.NoSide && !plays:
		return api.Denied("SEAT_REQUIRED", "the game %q is seated, so it has no undo or redo; one of its sides may offer a takeback", game.Id)
	case game.Seated && kind.Senders >= api.EitherSide && !plays:
		return api.Denied("SEAT_REQUIRED", "the game %q is seated, so this needs the token of one of its sides", game.Id)
	default:
		return nil
	}
}

// MayChange makes the checks that depend on how the game stands now, such as whose turn it is.
func MayChange(caller api.Caller, game *boarddv1.Game, kind api.Kind) error {
	byArbiter := caller.Admin && (kind.Senders == api.Admin || kind.Senders == api.AdminOrSide || kind.Senders == api.Importer)
	archived := CheckArchived(caller, game)
	switch {
	case byArbiter:
		return nil
	case game.Locked:
		return api.NotNow(api.GameLocked, "the game %q is locked, and only the arbiter can change it", game.Id)
	case archived != nil && kind.Senders != api.Importer:
		return archived
	case kind.Senders == api.AdminOrSide && (SideIn(caller, game) == api.Nobody || game.Ply >= 2):
		return api.Denied("ADMIN_ONLY", "this needs the admin token, or a side's own before both have moved")
	case !game.Seated:
		return nil
	case kind.Senders == api.SideToMove && SideIn(caller, game) != game.Turn && game.Status == boarddv1.Status_STATUS_ONGOING:
		return api.Denied("NOT_YOUR_TURN", "this is %s's token, and it is %s's move", api.SideName(SideIn(caller, game)), api.SideName(game.Turn))
	case kind.Senders == api.NoSide:
		return api.Denied("CONSENT_REQUIRED", "a seated game has no undo or redo; offer a takeback")
	default:
		return nil
	}
}

// CheckArchived lets only the admin change an imported game that is over. It also
// guards an import whose moves have not been played yet, since they may end the game.
func CheckArchived(caller api.Caller, game *boarddv1.Game) error {
	archived := api.IsImported(game) && (game.Status != boarddv1.Status_STATUS_ONGOING || game.Version == 1)
	if archived && !caller.Admin && !caller.NoAdminToken {
		return api.Denied("ADMIN_ONLY", "the game %q is a finished import, so changing it needs the admin token", game.Id)
	}
	return nil
}
