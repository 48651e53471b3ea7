package shim

import (
	"context"
	"crypto/sha256"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Tokens decide who may call what. With none set, anyone may do anything.
type Tokens struct {
	Admin, Player, Watch []string
	PublicWatch          bool // watching needs no token
}

// On reports whether anybody is refused anything.
func (t Tokens) On() bool { return t.Closed() || len(t.Admin) > 0 }

// Closed reports whether playing needs a token.
func (t Tokens) Closed() bool { return len(t.Player)+len(t.Watch) > 0 || t.PublicWatch }

type role int

const (
	stranger role = iota
	spectator
	player
	admin
)

// needs gives the role that a method needs. A service that is not named here is the admin's.
func needs(method string) role {
	switch method {
	case boarddv1.GameService_GetGame_FullMethodName, boarddv1.GameService_ListGames_FullMethodName,
		boarddv1.GameService_ListMoves_FullMethodName, boarddv1.GameService_ListLegalMoves_FullMethodName,
		boarddv1.GameService_WatchGame_FullMethodName, boarddv1.GameService_WatchGames_FullMethodName, boarddv1.GameService_ExportGame_FullMethodName,
		boarddv1.SquareService_WhatAmI_FullMethodName, boarddv1.SquareService_TestMove_FullMethodName, boarddv1.SquareService_TestCapture_FullMethodName:
		return spectator
	case boarddv1.GameService_DeleteGame_FullMethodName:
		return admin
	}
	switch service, _, _ := strings.Cut(strings.TrimPrefix(method, "/"), "/"); {
	case strings.HasPrefix(service, "grpc.health.") || strings.HasPrefix(service, "grpc.reflection."):
		return stranger
	case service == boarddv1.GameService_ServiceDesc.ServiceName || service == boarddv1.SquareService_ServiceDesc.ServiceName:
		return player
	default:
		return admin
	}
}

// keyring is the tokens that hold from one reload to the next.
type keyring struct {
	Tokens
	roles    map[[sha256.Size]byte]role // by hash, so that the time of a lookup betrays no token
	replaced context.Context            //nolint:containedctx // ends at the next reload
	replace  context.CancelFunc
}

func newKeyring(tokens Tokens) (*keyring, error) {
	k := &keyring{Tokens: tokens, roles: map[[sha256.Size]byte]role{}}
	for r, given := range [...][]string{spectator: tokens.Watch, player: tokens.Player, admin: tokens.Admin} {
		for _, token := range given {
			hash := sha256.Sum256([]byte(token))
			if other, taken := k.roles[hash]; taken && other != role(r) {
				return nil, errors.New("--admin-token, --token and --watch-token must differ")
			}
			k.roles[hash] = role(r)
		}
	}
	k.replaced, k.replace = context.WithCancel(context.Background())
	return k, nil
}

func bearer(authorization string) string {
	if scheme, token, _ := strings.Cut(strings.TrimSpace(authorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// role also reports whether the token is one of the keyring's.
func (k *keyring) role(token string) (_ role, listed bool) {
	if !k.On() {
		return admin, false
	}
	switch has, listed := k.roles[sha256.Sum256([]byte(token))]; {
	case listed:
		return has, true
	case !k.Closed():
		return player, false
	case k.PublicWatch && token == "":
		return spectator, false
	default:
		return stranger, false
	}
}

// Standing is what a call's token makes of its sender.
type Standing struct {
	actors.Caller
	Stranger bool // has no valid token, and calls what is open to anyone
}

func (k *keyring) standing(seats seats, authorization, method string) (Standing, error) {
	token, needed := bearer(authorization), needs(method)
	has, listed := k.role(token)
	caller := actors.Caller{Spectator: has == spectator}
	if strings.HasPrefix(token, seatPrefix) && !listed {
		// Whoever shows a seat's token acts as that seat, and never as the admin.
		seat, valid := seats.read(token)
		onlyWatches := k.PublicWatch && needed == spectator // which is open to all, so in any game
		if caller, has = (actors.Caller{Seat: seat, Guest: has == stranger && !onlyWatches, Spectator: onlyWatches}), player; !valid {
			caller, has = actors.Caller{}, stranger
		}
	}
	refuse := func(code codes.Code, reason, message string) (Standing, error) {
		return Standing{}, &actors.Error{Code: code, Reason: reason, Message: message}
	}
	switch {
	case has == admin:
		return Standing{Caller: actors.Caller{Admin: true}}, nil
	case has >= needed, caller.Seat != actors.Seat{} && method == boarddv1.AdminService_AbortGame_FullMethodName: // the game decides
		return Standing{caller, has == stranger}, nil
	case has == spectator && !listed:
		return refuse(codes.Unauthenticated, "TOKEN_MISSING", `anyone may watch here, but this needs a token, sent as "authorization: Bearer TOKEN"`)
	case has == stranger && authorization == "":
		return refuse(codes.Unauthenticated, "TOKEN_MISSING", `this server needs a token, sent as "authorization: Bearer TOKEN"`)
	case has == stranger:
		return refuse(codes.Unauthenticated, "TOKEN_WRONG", "the token is not one of this server's")
	case needed == player:
		return refuse(codes.PermissionDenied, "WATCH_ONLY", "this is a spectator's token, which changes nothing")
	case len(k.Admin) == 0 && k.On():
		return refuse(codes.PermissionDenied, "ADMIN_ONLY", "this needs the admin token, and the server was started without --admin-token")
	default:
		return refuse(codes.PermissionDenied, "ADMIN_ONLY", "this needs the admin token")
	}
}
