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
	Metrics              []string // read /metrics, and have no bearing on who may play
	PublicWatch          bool     // watching needs no token
}

// On reports whether anybody is refused anything.
func (t Tokens) On() bool { return t.Closed() || len(t.Admin) > 0 }

// Closed reports whether playing needs a token.
func (t Tokens) Closed() bool { return len(t.Player)+len(t.Watch) > 0 || t.PublicWatch }

type role int

const (
	scraper role = iota - 1 // may do less than a stranger, who may watch or play on some servers
	stranger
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
	rules
	roles    map[[sha256.Size]byte]role // by hash, so that the time of a lookup betrays no token
	replaced context.Context            //nolint:containedctx // ends at the next reload
	replace  context.CancelFunc
}

// rules follow from the tokens that a server starts with. No reload changes
// them, so revoking the last token of a role lets nobody else in.
type rules struct {
	on                                bool // somebody is refused something
	closed                            bool // playing needs a token
	publicWatch, hasAdmin, hasMetrics bool
}

func newKeyring(rules rules, tokens Tokens) (*keyring, error) {
	k := &keyring{rules: rules, roles: map[[sha256.Size]byte]role{}}
	for r, given := range map[role][]string{scraper: tokens.Metrics, spectator: tokens.Watch, player: tokens.Player, admin: tokens.Admin} {
		for _, token := range given {
			hash := sha256.Sum256([]byte(token))
			if other, taken := k.roles[hash]; taken && other != r {
				return nil, errors.New("--admin-token, --token, --watch-token and --metrics-token must differ")
			}
			k.roles[hash] = r
		}
	}
	k.replaced, k.replace = context.WithCancel(context.Background())
	return k, nil
}

// bearer gives the token of an Authorization header, and reports whether the header holds credentials of any scheme.
func bearer(authorization string) (token string, given bool) {
	scheme, token, _ := strings.Cut(strings.TrimSpace(authorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", scheme != ""
	}
	token = strings.TrimSpace(token)
	return token, token != ""
}

// identity is what an Authorization header shows.
type identity struct {
	role   role        // without the seat
	seat   actors.Seat // the zero Seat for none
	listed bool        // the token is one of the keyring's
	wrong  bool        // it has credentials that the server does not know
}

func (k *keyring) identify(seats seats, authorization string) identity {
	token, given := bearer(authorization)
	if has, listed := k.roles[sha256.Sum256([]byte(token))]; listed {
		return identity{role: has, listed: true}
	}
	seat, seated := seats.read(token)
	switch {
	case seated && k.closed:
		return identity{role: stranger, seat: seat}
	case seated: // whoever shows a seat's token acts as that seat, and never as the admin
		return identity{role: player, seat: seat}
	case given && k.on, strings.HasPrefix(token, seatPrefix):
		return identity{role: stranger, wrong: true}
	case !k.on:
		return identity{role: admin}
	case !k.closed:
		return identity{role: player}
	case k.publicWatch:
		return identity{role: spectator}
	default:
		return identity{role: stranger}
	}
}

// Standing is what a call's token makes of its sender.
type Standing struct {
	actors.Caller
	Stranger bool // has no valid token, and calls what is open to anyone
}

func (k *keyring) standing(seats seats, authorization, method string) (Standing, error) {
	who, needed := k.identify(seats, authorization), needs(method)
	has := who.role
	caller := actors.Caller{Seat: who.seat, Spectator: has == spectator, NoAdminToken: !k.hasAdmin}
	if who.seat != (actors.Seat{}) {
		onlyWatches := k.publicWatch && needed == spectator // which is open to all, so in any game
		caller.Guest, caller.Spectator = has == stranger && !onlyWatches, onlyWatches
		has = player
	}
	refuse := func(code codes.Code, reason, message string) (Standing, error) {
		return Standing{}, &actors.Error{Code: code, Reason: reason, Message: message}
	}
	switch {
	case has == scraper:
		return refuse(codes.PermissionDenied, "METRICS_ONLY", "this is a --metrics-token, which only reads /metrics")
	case has == admin:
		return Standing{Caller: actors.Caller{Admin: true}}, nil
	case has >= needed, caller.Seat != actors.Seat{} && method == boarddv1.AdminService_AbortGame_FullMethodName: // the game decides
		return Standing{caller, has == stranger}, nil
	case has == spectator && !who.listed:
		return refuse(codes.Unauthenticated, "TOKEN_MISSING", `anyone may watch here, but this needs a token, sent as "authorization: Bearer TOKEN"`)
	case has == stranger && authorization == "":
		return refuse(codes.Unauthenticated, "TOKEN_MISSING", `this server needs a token, sent as "authorization: Bearer TOKEN"`)
	case has == stranger:
		return refuse(codes.Unauthenticated, "TOKEN_WRONG", "the token is not one of this server's")
	case needed == player:
		return refuse(codes.PermissionDenied, "WATCH_ONLY", "this is a spectator's token, which changes nothing")
	case k.on && !k.hasAdmin:
		return refuse(codes.PermissionDenied, "ADMIN_ONLY", "this needs the admin token, and the server was started without --admin-token")
	default:
		return refuse(codes.PermissionDenied, "ADMIN_ONLY", "this needs the admin token")
	}
}
