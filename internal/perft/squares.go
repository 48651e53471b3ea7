package perft

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Squares counts to a depth of 1 or more by messages alone. It asks the squares
// what they hold and where they could go, orders each such move, and undoes
// those that the coordinator lets through.
func Squares(ctx context.Context, system *actor.ActorSystem, position board.Position, depth, threads int) ([]Branch, error) {
	shares, errs := make([][]Branch, threads), make([]error, threads)
	var workers sync.WaitGroup
	for thread := range threads {
		workers.Go(func() { shares[thread], errs[thread] = share(ctx, system, position, depth, thread, threads) })
	}
	workers.Wait()
	return slices.Concat(shares...), errors.Join(errs...)
}

// share counts one thread's part of the first moves, in a game of its own.
func share(ctx context.Context, system *actor.ActorSystem, position board.Position, depth, thread, threads int) (branches []Branch, err error) {
	// The caller only waits for each answer, so it may as well run the actors.
	inline := func(f func()) { f() }
	store, err := journal.New(&journal.Memory{}, journal.Options{Go: inline})
	if err != nil {
		return nil, err
	}
	config := actors.DefaultConfig(journal.Discard{Store: store})
	config.System, config.MaxVersion, config.MaxRecorded = system, math.MaxInt, 0
	config.Policy.HangTimeout, config.Policy.ReplyTimeout = time.Hour, time.Hour
	config.Dispatcher = func() actor.Dispatcher { return dispatch.NewRunQueue(inline) }
	w := walker{actors.New(config)}
	defer func() { err = errors.Join(err, w.games.Close(ctx)) }()

	created, err := actors.Call[*boarddv1.CreateGameResponse](ctx, w.games, &boarddv1.CreateGameRequest{
		GameId: gameID, Fen: position.FEN(), Chess960: position.IsChess960(), PlayOn: true,
	})
	if err != nil {
		return nil, err
	}
	branches, err = w.walk(ctx, created.Game.Turn, depth, thread, threads)
	if stats := w.games.Stats(); stats.Restarts+stats.Timeouts > 0 {
		return nil, errors.New("the game was disturbed, and perft keeps no journal to restore it from")
	}
	return branches, err
}

const gameID = "perft"

type walker struct{ games *actors.Games }

// walk tries every stride-th candidate from the first.
func (w walker) walk(ctx context.Context, turn boarddv1.Color, depth, first, stride int) (branches []Branch, err error) {
	candidates, err := w.candidates(ctx, turn)
	for i := first; i < len(candidates) && err == nil; i += stride {
		var moved *boarddv1.MoveToResponse
		if moved, err = actors.Call[*boarddv1.MoveToResponse](ctx, w.games, candidates[i]); status.Code(err) == codes.FailedPrecondition {
			err = nil // the square said yes, and the coordinator no
			continue
		} else if err != nil {
			return nil, err
		}
		branch := Branch{moved.Game.LastMove.Uci, 1}
		if depth > 1 {
			deeper, err := w.walk(ctx, moved.Game.Turn, depth-1, 0, 1)
			if err != nil {
				return nil, err
			}
			branch.Nodes = Total(deeper)
		}
		branches = append(branches, branch)
		_, err = actors.Call[*boarddv1.UndoResponse](ctx, w.games, &boarddv1.UndoRequest{GameId: gameID})
	}
	return branches, err
}

// candidates returns every move that a square of the side to move says yes to.
func (w walker) candidates(ctx context.Context, turn boarddv1.Color) (orders []*boarddv1.MoveToRequest, err error) {
	var squares [64]*boarddv1.WhatAmIResponse
	for s := piece.A1; s <= piece.H8; s++ {
		if squares[s], err = actors.Call[*boarddv1.WhatAmIResponse](ctx, w.games, &boarddv1.WhatAmIRequest{GameId: gameID, Square: s.String()}); err != nil {
			return nil, err
		}
	}
	for from := piece.A1; from <= piece.H8; from++ {
		for to := piece.A1; to <= piece.H8 && squares[from].Color == turn; to++ {
			mover := squares[from].Kind
			consider := func(capture, castle bool) {
				order := &boarddv1.MoveToRequest{GameId: gameID, FromSquare: from.String(), ToSquare: to.String(), Castle: castle}
				yes, failure := w.test(ctx, order, capture)
				if err = errors.Join(err, failure); yes {
					orders = append(orders, promotions(order, mover == boarddv1.Kind_KIND_PAWN && to.Rank()%7 == 0)...)
				}
			}
			blank := squares[to].Kind == boarddv1.Kind_KIND_NONE
			if blank {
				consider(false, false)
			}
			if squares[to].Color != turn && (!blank || mover == boarddv1.Kind_KIND_PAWN) { // a pawn may take en passant
				consider(true, false)
			}
			if mover == boarddv1.Kind_KIND_KING {
				consider(false, true)
			}
		}
	}
	return orders, err
}

func (w walker) test(ctx context.Context, order *boarddv1.MoveToRequest, capture bool) (bool, error) {
	if capture {
		response, err := actors.Call[*boarddv1.TestCaptureResponse](ctx, w.games, &boarddv1.TestCaptureRequest{
			GameId: gameID, FromSquare: order.FromSquare, ToSquare: order.ToSquare,
		})
		return response.GetYes(), err
	}
	response, err := actors.Call[*boarddv1.TestMoveResponse](ctx, w.games, &boarddv1.TestMoveRequest{
		GameId: gameID, FromSquare: order.FromSquare, ToSquare: order.ToSquare, Castle: order.Castle,
	})
	return response.GetYes(), err
}

func promotions(order *boarddv1.MoveToRequest, promotes bool) (orders []*boarddv1.MoveToRequest) {
	if !promotes {
		return append(orders, order)
	}
	for kind := boarddv1.Kind_KIND_KNIGHT; kind <= boarddv1.Kind_KIND_QUEEN; kind++ {
		orders = append(orders, &boarddv1.MoveToRequest{GameId: gameID, FromSquare: order.FromSquare, ToSquare: order.ToSquare, Promotion: kind})
	}
	return orders
}
