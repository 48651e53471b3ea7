// Package shim offers the games over gRPC. A request is already the message
// that a game takes, so each method only passes it on.
package shim

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Store is what the services need of a journal, besides what the games do.
type Store interface{ Secret() []byte }

// Register adds boardd's services to a server. Each call of a Play stream must
// pass the server's own checks, so that method is the server's to give.
func Register(server grpc.ServiceRegistrar, games *actors.Games, store Store, play func(boarddv1.GameService_PlayServer) error) {
	boarddv1.RegisterGameServiceServer(server, gameService{games: games, seats: seats{store.Secret()}, play: play})
	boarddv1.RegisterSquareServiceServer(server, squareService{games: games})
	boarddv1.RegisterDebugServiceServer(server, debugService{games: games})
	boarddv1.RegisterAdminServiceServer(server, &adminService{games: games, store: store})
}

// CallHandler serves a call that Play carries. It does not block. It calls done once, by
// ctx's deadline, and done must not block either.
type CallHandler = func(ctx context.Context, method string, request proto.Message, done func(proto.Message, error))

// Handler serves calls from the games of this process.
func Handler(games *actors.Games, store Store) CallHandler {
	seats := seats{store.Secret()}
	return func(ctx context.Context, _ string, request proto.Message, done func(proto.Message, error)) {
		answerInTime := context.AfterFunc(ctx, func() { done(nil, ctx.Err()) })
		games.Submit(ctx, request, func(response proto.Message, err error) {
			created, _ := response.(*boarddv1.CreateGameResponse)
			seats.addTokens(created)
			if answerInTime() {
				done(response, err)
			}
		})
	}
}

// stream sends the response headers once a watch is in place, so that a client
// can wait for that before it acts.
type stream[R any] struct{ grpc.ServerStreamingServer[R] }

func (s stream[R]) Ready() error { return s.SendHeader(nil) }

// feedStream leaves the encoding of a response to the transport, which must know the type [actors.FeedResponse].
type feedStream struct{ grpc.ServerStream }

func (s feedStream) Ready() error { return s.SendHeader(nil) }

func (s feedStream) Send(response *actors.FeedResponse) error { return s.SendMsg(response) }

type gameService struct {
	boarddv1.UnsafeGameServiceServer // so that a missing method does not compile
	games                            *actors.Games
	seats                            seats
	play                             func(boarddv1.GameService_PlayServer) error
}

func (s gameService) Play(stream boarddv1.GameService_PlayServer) error { return s.play(stream) }

func (s gameService) CreateGame(ctx context.Context, r *boarddv1.CreateGameRequest) (*boarddv1.CreateGameResponse, error) {
	response, err := actors.Call[*boarddv1.CreateGameResponse](ctx, s.games, r)
	s.seats.addTokens(response)
	return response, err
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

func (s gameService) OfferDraw(ctx context.Context, r *boarddv1.OfferDrawRequest) (*boarddv1.OfferDrawResponse, error) {
	return actors.Call[*boarddv1.OfferDrawResponse](ctx, s.games, r)
}

func (s gameService) AnswerDraw(ctx context.Context, r *boarddv1.AnswerDrawRequest) (*boarddv1.AnswerDrawResponse, error) {
	return actors.Call[*boarddv1.AnswerDrawResponse](ctx, s.games, r)
}

func (s gameService) OfferTakeback(ctx context.Context, r *boarddv1.OfferTakebackRequest) (*boarddv1.OfferTakebackResponse, error) {
	return actors.Call[*boarddv1.OfferTakebackResponse](ctx, s.games, r)
}

func (s gameService) AnswerTakeback(ctx context.Context, r *boarddv1.AnswerTakebackRequest) (*boarddv1.AnswerTakebackResponse, error) {
	return actors.Call[*boarddv1.AnswerTakebackResponse](ctx, s.games, r)
}

func (s gameService) ExportGame(ctx context.Context, r *boarddv1.ExportGameRequest) (*boarddv1.ExportGameResponse, error) {
	return s.games.ExportGame(ctx, r)
}

func (s gameService) ImportGames(r *boarddv1.ImportGamesRequest, out boarddv1.GameService_ImportGamesServer) error {
	return s.games.ImportGames(out.Context(), r, stream[boarddv1.ImportGamesResponse]{out})
}

func (s gameService) WatchGame(r *boarddv1.WatchGameRequest, out boarddv1.GameService_WatchGameServer) error {
	return s.games.WatchGame(out.Context(), r, stream[boarddv1.WatchGameResponse]{out})
}

func (s gameService) WatchGames(r *boarddv1.WatchGamesRequest, out boarddv1.GameService_WatchGamesServer) error {
	return s.games.WatchGames(out.Context(), r, feedStream{out})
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

func (s debugService) Pause(ctx context.Context, r *boarddv1.PauseRequest) (*boarddv1.PauseResponse, error) {
	state, err := s.games.Control(ctx, r)
	return &boarddv1.PauseResponse{State: state}, err
}

func (s debugService) Resume(ctx context.Context, r *boarddv1.ResumeRequest) (*boarddv1.ResumeResponse, error) {
	state, err := s.games.Control(ctx, r)
	return &boarddv1.ResumeResponse{State: state}, err
}

func (s debugService) Step(ctx context.Context, r *boarddv1.StepRequest) (*boarddv1.StepResponse, error) {
	state, err := s.games.Control(ctx, r)
	return &boarddv1.StepResponse{State: state}, err
}

func (s debugService) SetBreakpoints(ctx context.Context, r *boarddv1.SetBreakpointsRequest) (*boarddv1.SetBreakpointsResponse, error) {
	state, err := s.games.Control(ctx, r)
	return &boarddv1.SetBreakpointsResponse{State: state}, err
}

func (s debugService) FireDeadline(ctx context.Context, r *boarddv1.FireDeadlineRequest) (*boarddv1.FireDeadlineResponse, error) {
	state, err := s.games.Control(ctx, r)
	return &boarddv1.FireDeadlineResponse{State: state}, err
}

func (s debugService) Attach(r *boarddv1.AttachRequest, out boarddv1.DebugService_AttachServer) error {
	return s.games.Attach(out.Context(), r, stream[boarddv1.AttachResponse]{out})
}

func (s debugService) InspectActor(ctx context.Context, r *boarddv1.InspectActorRequest) (*boarddv1.InspectActorResponse, error) {
	return s.games.InspectActor(ctx, r)
}

func (s debugService) GetStats(ctx context.Context, _ *boarddv1.GetStatsRequest) (*boarddv1.GetStatsResponse, error) {
	return s.games.GetStats(ctx)
}
