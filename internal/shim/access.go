package shim

import (
	"context"
	"errors"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors"
)

// Access enforces a server's tokens, and the seat tokens that come from its store's secret.
type Access struct {
	seats seats
	rules rules
	keys  atomic.Pointer[keyring]
}

// NewAccess refuses tokens that have two roles.
func NewAccess(tokens Tokens, store Store) (*Access, error) {
	a := &Access{
		seats: seats{store.Secret()},
		rules: rules{
			on: tokens.On(), closed: tokens.Closed(), publicWatch: tokens.PublicWatch,
			hasAdmin: len(tokens.Admin) > 0, hasMetrics: len(tokens.Metrics) > 0,
		},
	}
	return a, a.Set(tokens)
}

// Set replaces the tokens, and ends the streams that the new ones would not have let in.
// What needs a token stays as it was at the start, even if no token is left.
func (a *Access) Set(tokens Tokens) error {
	keys, err := newKeyring(a.rules, tokens)
	if err != nil {
		return err
	}
	if old := a.keys.Swap(keys); old != nil {
		old.replace()
	}
	return nil
}

// MayScrape refuses an Authorization header that does not allow reading the metrics.
// A server that has a token for them wants a token even where playing needs none.
func (a *Access) MayScrape(authorization string) error {
	who := a.keys.Load().identify(a.seats, authorization)
	if who.role == scraper || (who.role >= player && (who.listed || !a.rules.hasMetrics)) {
		return nil
	}
	return status.Error(codes.Unauthenticated, `this needs the metrics token, or a player's or an admin's, sent as "Authorization: Bearer TOKEN"`)
}

// Role names the role of an Authorization header. It refuses a token that is none of the server's, though a call might need none.
func (a *Access) Role(authorization string) (string, error) {
	who := a.keys.Load().identify(a.seats, authorization)
	if who.wrong {
		return "", &actors.Error{Code: codes.Unauthenticated, Reason: "TOKEN_WRONG", Message: "the token is not one of this server's"}
	}
	if who.role == scraper {
		return "", &actors.Error{Code: codes.Unauthenticated, Reason: "TOKEN_WRONG", Message: "this is a --metrics-token, which only reads /metrics"}
	}
	if who.seat != (actors.Seat{}) {
		who.role = player
	}
	return [...]string{stranger: "stranger", spectator: "spectator", player: "player", admin: "admin"}[who.role], nil
}

// Standing refuses a call whose Authorization header does not allow its method.
func (a *Access) Standing(authorization, method string) (Standing, error) {
	return a.keys.Load().standing(a.seats, authorization, method)
}

// Authorization gives that header of a gRPC call, or nothing.
func Authorization(ctx context.Context) string {
	if values := metadata.ValueFromIncomingContext(ctx, "authorization"); len(values) > 0 {
		return values[0]
	}
	return ""
}

// CheckCall checks the token of a unary call, and adds its caller to the context.
func (a *Access) CheckCall(ctx context.Context, method string) (context.Context, error) {
	standing, err := a.Standing(Authorization(ctx), method)
	if err != nil {
		return ctx, err
	}
	return actors.WithCaller(ctx, standing.Caller), nil
}

// InterceptStream checks the token of a stream, also after each reload.
func (a *Access) InterceptStream(service any, s grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	keys, authorization := a.keys.Load(), Authorization(s.Context())
	standing, err := keys.standing(a.seats, authorization, info.FullMethod)
	if err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(actors.WithCaller(s.Context(), standing.Caller))
	defer end(nil)
	a.afterReload(ctx, keys, func() {
		if now, err := a.Standing(authorization, info.FullMethod); err != nil || (standing.Admin && !now.Admin) {
			end(errWithdrawn)
		}
	})
	if err = handle(service, checkedStream{s, ctx}); err != nil && errors.Is(context.Cause(ctx), errWithdrawn) {
		return errWithdrawn
	}
	return err
}

var errWithdrawn = &actors.Error{Code: codes.Unauthenticated, Reason: "TOKEN_WRONG", Message: "the token has been withdrawn"}

// afterReload calls check each time that the tokens are replaced, until ctx ends.
func (a *Access) afterReload(ctx context.Context, keys *keyring, check func()) {
	stop := context.AfterFunc(keys.replaced, func() {
		a.afterReload(ctx, a.keys.Load(), check)
		check()
	})
	context.AfterFunc(ctx, func() { stop() })
}

type checkedStream struct {
	grpc.ServerStream
	ctx context.Context //nolint:containedctx // a stream carries its context
}

func (s checkedStream) Context() context.Context { return s.ctx }
