package shim

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Tokens decide who may call what. With neither set, anyone may do anything.
type Tokens struct {
	Player string // if set, every call needs this or Admin
	Admin  string
}

// On reports whether any token is set.
func (t Tokens) On() bool { return t != Tokens{} }

type role int

const (
	stranger role = iota
	player
	admin
)

// needs gives the role that a method needs. A service that is not named here is the admin's.
func needs(method string) role {
	service, _, _ := strings.Cut(strings.TrimPrefix(method, "/"), "/")
	switch {
	case strings.HasPrefix(service, "grpc.health.") || strings.HasPrefix(service, "grpc.reflection."):
		return stranger
	case method == boarddv1.GameService_DeleteGame_FullMethodName:
		return admin
	case service == boarddv1.GameService_ServiceDesc.ServiceName || service == boarddv1.SquareService_ServiceDesc.ServiceName:
		return player
	default:
		return admin
	}
}

// matches takes the same time wherever the two differ.
func matches(token, secret string) bool {
	a, b := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(secret))
	return secret != "" && subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

func bearer(authorization string) string {
	if scheme, token, _ := strings.Cut(strings.TrimSpace(authorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

func (t Tokens) role(token string) role {
	switch {
	case !t.On() || matches(token, t.Admin):
		return admin
	case t.Player == "" || matches(token, t.Player):
		return player
	default:
		return stranger
	}
}

// Admits reports whether an Authorization header lets its sender reach the server at all.
func (t Tokens) Admits(authorization string) bool { return t.role(bearer(authorization)) >= player }

// Standing is what a call's token makes of its sender.
type Standing struct {
	actors.Caller
	Stranger bool // has no valid token, and calls what is open to anyone
}

// Standing refuses a call whose Authorization header does not allow its method.
func (t Tokens) Standing(secret []byte, authorization, method string) (Standing, error) {
	token := bearer(authorization)
	has, caller := t.role(token), actors.Caller{}
	if strings.HasPrefix(token, seatPrefix) && !matches(token, t.Player) && !matches(token, t.Admin) {
		// Whoever shows a seat's token acts as that seat, and never as the admin.
		seat, valid := seats{secret}.read(token)
		if caller, has = (actors.Caller{Seat: seat, Guest: has == stranger}), player; !valid {
			has = stranger
		}
	}
	switch {
	case has == admin:
		return Standing{Caller: actors.Caller{Admin: true}}, nil
	case has >= needs(method):
		return Standing{caller, has == stranger}, nil
	case has == stranger && authorization == "":
		return Standing{}, &actors.Error{Code: codes.Unauthenticated, Reason: "TOKEN_MISSING", Message: "this server needs a token, sent as \"authorization: Bearer TOKEN\""}
	case has == stranger:
		return Standing{}, &actors.Error{Code: codes.Unauthenticated, Reason: "TOKEN_WRONG", Message: "the token is not one of this server's"}
	case t.Admin == "" && t.On():
		return Standing{}, &actors.Error{Code: codes.PermissionDenied, Reason: "ADMIN_ONLY", Message: "this needs the admin token, and the server was started without --admin-token"}
	default:
		return Standing{}, &actors.Error{Code: codes.PermissionDenied, Reason: "ADMIN_ONLY", Message: "this needs the admin token"}
	}
}

func (t Tokens) check(ctx context.Context, secret []byte, method string) (context.Context, error) {
	standing, err := t.Standing(secret, Authorization(ctx), method)
	return actors.WithCaller(ctx, standing.Caller), err
}

// Authorization gives that header of a gRPC call, or nothing.
func Authorization(ctx context.Context) string {
	if values := metadata.ValueFromIncomingContext(ctx, "authorization"); len(values) > 0 {
		return values[0]
	}
	return ""
}

// ServerOptions returns the interceptors that enforce these tokens, and the
// seat tokens that come from a store's secret.
func (t Tokens) ServerOptions(secret []byte) []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.ChainUnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			ctx, err := t.check(ctx, secret, info.FullMethod)
			if err != nil {
				return nil, err
			}
			return handle(ctx, request)
		}),
		grpc.ChainStreamInterceptor(func(service any, s grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			ctx, err := t.check(s.Context(), secret, info.FullMethod)
			if err != nil {
				return err
			}
			return handle(service, checkedStream{s, ctx})
		}),
	}
}

type checkedStream struct {
	grpc.ServerStream
	ctx context.Context //nolint:containedctx // a stream carries its context
}

func (s checkedStream) Context() context.Context { return s.ctx }
