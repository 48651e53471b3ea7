// Package shim offers the games over gRPC. A request is already the message
// that a game takes, so each method only passes it on.
package shim

import (
	"context"

	"google.golang.org/grpc"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Register adds boardd's services to a server.
func Register(server grpc.ServiceRegistrar, games *actors.Games, store *journal.Store) {
	boarddv1.RegisterGameServiceServer(server, gameService{games: games})
	boarddv1.RegisterSquareServiceServer(server, squareService{games: games})
	boarddv1.RegisterDebugServiceServer(server, debugService{games: games})
	boarddv1.RegisterAdminServiceServer(server, &adminService{store: store})
}

// stream sends the response headers once a watch is in place, so that a client
// can wait for that before it acts.
type stream[R any] struct{ grpc.ServerStreamingServer[R] }

func (s stream[R]) Ready() error { return s.SendHeader(nil) }

type gameService struct {
	boarddv1.UnsafeGameServiceServer // so that a missing method does not compile
	games                            *actors.Games
}

func (s gameService) CreateGame(ctx context.Context, r *boarddv1.CreateGameRequest) (*boarddv1.CreateGameResponse, error) {
	return actors.Call[*boarddv1.CreateGameResponse](ctx, s.games, r)
}

func (s gameService) GetGame(ctx context.Context, r *boarddv1.GetGameRequest) (*boarddv1.GetGameResponse, error) {
	return actors.Call[*boarddv1.GetGameResponse](ctx, s.games, r)
}

func (s gameService) ListGames(ctx context.Context, r *boarddv1.ListGamesRequest) (*boarddv1.ListGamesResponse, error) {
	return actors.Call[*boarddv1.ListGamesResponse](ctx, s.games, r)
}

func (s gameService) DeleteGame(ctx context.Context, r *boarddv1.DeleteGameRequest) (*boarddv1.DeleteGameResponse, error) {
	return actors.Call[*boarddv1.DeleteGameResponse](ctx, s.games, r)
}

func (s gameService) MakeMove(ctx context.Context, r *boarddv1.MakeMoveRequest) (*boarddv1.MakeMoveResponse, error) {
	return actors.Call[*boarddv1.MakeMoveResponse](ctx, s.games, r)
}

func (s gameService) ListLegalMoves(ctx context.Context, r *boarddv1.ListLegalMovesRequest) (*boarddv1.ListLegalMovesResponse, error) {
	return actors.Call[*boarddv1.ListLegalMovesResponse](ctx, s.games, r)
}

func (s gameService) ListMoves(ctx context.Context, r *boarddv1.ListMovesRequest) (*boarddv1.ListMovesResponse, error) {
	return actors.Call[*boarddv1.ListMovesResponse](ctx, s.games, r)
}

func (s gameService) Undo(ctx context.Context, r *boarddv1.UndoRequest) (*boarddv1.UndoResponse, error) {
	return actors.Call[*boarddv1.UndoResponse](ctx, s.games, r)
}

func (s gameService) Redo(ctx context.Context, r *boarddv1.RedoRequest) (*boarddv1.RedoResponse, error) {
	return actors.Call[*boarddv1.RedoResponse](ctx, s.games, r)
}

func (s gameService) ClaimDraw(ctx context.Context, r *boarddv1.ClaimDrawRequest) (*boarddv1.ClaimDrawResponse, error) {
	return actors.Call[*boarddv1.ClaimDrawResponse](ctx, s.games, r)
}

func (s gameService) Resign(ctx context.Context, r *boarddv1.ResignRequest) (*boarddv1.ResignResponse, error) {
	return actors.Call[*boarddv1.ResignResponse](ctx, s.games, r)
}

func (s gameService) WatchGame(r *boarddv1.WatchGameRequest, out boarddv1.GameService_WatchGameServer) error {
	return s.games.WatchGame(out.Context(), r, stream[boarddv1.WatchGameResponse]{out})
}

type squareService struct {
	boarddv1.UnsafeSquareServiceServer // so that a missing method does not compile
	games                              *actors.Games
}

func (s squareService) WhatAmI(ctx context.Context, r *boarddv1.WhatAmIRequest) (*boarddv1.WhatAmIResponse, error) {
	return actors.Call[*boarddv1.WhatAmIResponse](ctx, s.games, r)
}

func (s squareService) TestMove(ctx context.Context, r *boarddv1.TestMoveRequest) (*boarddv1.TestMoveResponse, error) {
	return actors.Call[*boarddv1.TestMoveResponse](ctx, s.games, r)
}

func (s squareService) TestCapture(ctx context.Context, r *boarddv1.TestCaptureRequest) (*boarddv1.TestCaptureResponse, error) {
	return actors.Call[*boarddv1.TestCaptureResponse](ctx, s.games, r)
}

func (s squareService) MoveTo(ctx context.Context, r *boarddv1.MoveToRequest) (*boarddv1.MoveToResponse, error) {
	return actors.Call[*boarddv1.MoveToResponse](ctx, s.games, r)
}

func (s squareService) Replace(ctx context.Context, r *boarddv1.ReplaceRequest) (*boarddv1.ReplaceResponse, error) {
	return actors.Call[*boarddv1.ReplaceResponse](ctx, s.games, r)
}

func (s squareService) Done(ctx context.Context, r *boarddv1.DoneRequest) (*boarddv1.DoneResponse, error) {
	return actors.Call[*boarddv1.DoneResponse](ctx, s.games, r)
}

func (s squareService) SendUnknown(ctx context.Context, r *boarddv1.SendUnknownRequest) (*boarddv1.SendUnknownResponse, error) {
	return actors.Call[*boarddv1.SendUnknownResponse](ctx, s.games, r)
}

type debugService struct {
	boarddv1.UnsafeDebugServiceServer // so that a missing method does not compile
	games                             *actors.Games
}

func (s debugService) Audit(ctx context.Context, r *boarddv1.AuditRequest) (*boarddv1.AuditResponse, error) {
	return actors.Call[*boarddv1.AuditResponse](ctx, s.games, r)
}

func (s debugService) InjectFault(ctx context.Context, r *boarddv1.InjectFaultRequest) (*boarddv1.InjectFaultResponse, error) {
	return &boarddv1.InjectFaultResponse{}, s.games.InjectFault(ctx, r)
}

func (s debugService) ListActors(ctx context.Context, r *boarddv1.ListActorsRequest) (*boarddv1.ListActorsResponse, error) {
	return s.games.ListActors(ctx, r)
}

func (s debugService) WatchMessages(r *boarddv1.WatchMessagesRequest, out boarddv1.DebugService_WatchMessagesServer) error {
	return s.games.WatchMessages(out.Context(), r, stream[boarddv1.WatchMessagesResponse]{out})
}
