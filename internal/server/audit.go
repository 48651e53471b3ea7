package server

import (
	"context"
	"fmt"
	"log/slog"
	"path"
	"strings"

	"google.golang.org/grpc/codes"

	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/loglimit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// audit logs what admins do, and the tokens that are refused. It never logs a token.
type audit struct {
	log      *slog.Logger
	refusals *loglimit.Limit
}

func (a *audit) refused(method, client string, err error) {
	skipped, allowed := a.refusals.Allow()
	if allowed {
		a.log.Warn("refused a token", "method", path.Base(method), "client", client, "cause", status.Convert(err).Message(), "unlogged_before", skipped)
	}
}

// noteVoid logs a seat's token that the gate let in, and its game found to be replaced.
func (a *audit) noteVoid(ctx context.Context, method string, err error) {
	if status.Code(err) == codes.Unauthenticated {
		a.refused(method, clientOf(ctx), err)
	}
}

func clientOf(ctx context.Context) string {
	client, _ := peer.FromContext(ctx)
	return client.Addr.String()
}

// isAdminAction leaves out the admin's calls that only look, and the steps of a paused game.
func isAdminAction(method string) bool {
	switch method {
	case boarddv1.GameService_DeleteGame_FullMethodName, boarddv1.GameService_ImportGames_FullMethodName, // which may lock
		boarddv1.DebugService_InjectFault_FullMethodName, boarddv1.DebugService_Pause_FullMethodName, boarddv1.DebugService_SetBreakpoints_FullMethodName:
		return true
	}
	return strings.HasPrefix(method, "/"+boarddv1.AdminService_ServiceDesc.ServiceName+"/")
}

// noteCall is told of each unary call that has ended, on the node that has checked its token.
func (a *audit) noteCall(ctx context.Context, method string, request any, err error) {
	a.noteVoid(ctx, method, err)
	if isAdminAction(method) && actors.CallerOf(ctx).Admin {
		a.action(ctx, method, err, "request", fmt.Sprintf("%.1000s", protojson.MarshalOptions{}.Format(request.(proto.Message))))
	}
}

func (a *audit) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	err := handle(service, stream)
	if a.noteVoid(stream.Context(), info.FullMethod, err); isAdminAction(info.FullMethod) && actors.CallerOf(stream.Context()).Admin {
		a.action(stream.Context(), info.FullMethod, err)
	}
	return err
}

func (a *audit) action(ctx context.Context, method string, err error, details ...any) {
	a.log.Info("admin action", append([]any{"method", path.Base(method), "client", clientOf(ctx), "code", status.Code(err).String()}, details...)...)
}
