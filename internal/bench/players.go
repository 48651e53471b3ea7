package bench

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Players replay scripts on a server, each in a game of its own.
type Players struct {
	games boarddv1.GameServiceClient
	// Play, if set, carries the games and their moves, in place of unary calls.
	Play    *Stream
	scripts []Script
	prefix  string
	started atomic.Int64
}

// NewPlayers takes scripts that each have a move.
func NewPlayers(games boarddv1.GameServiceClient, scripts []Script) *Players {
	return &Players{games: games, scripts: scripts, prefix: "bench-" + rand.Text()[:6] + "-"}
}

// Prefix returns what the ids of the players' games begin with.
func (p *Players) Prefix() string { return p.prefix }

// Callers returns that many players. Each move has a request id and an expected version, as a careful client's has.
func (p *Players) Callers(count int) (callers []Caller) {
	for range count {
		var game *boarddv1.Game
		var moves []string
		callers = append(callers, func(ctx context.Context) (bool, error) {
			if len(moves) == 0 {
				number := p.started.Add(1) - 1
				script := p.scripts[number%int64(len(p.scripts))]
				var err error
				game, err = p.create(ctx, &boarddv1.CreateGameRequest{
					GameId: p.prefix + strconv.FormatInt(number, 10), Fen: script.FEN, Chess960: script.Chess960, PlayOn: true,
				})
				moves = script.Moves
				return false, err
			}
			var err error
			game, err = p.move(ctx, &boarddv1.MakeMoveRequest{
				GameId: game.Id, Move: moves[0], ExpectedVersion: &game.Version, RequestId: strconv.FormatUint(game.Version, 10),
			})
			moves = moves[1:]
			return true, err
		})
	}
	return callers
}

func (p *Players) create(ctx context.Context, request *boarddv1.CreateGameRequest) (*boarddv1.Game, error) {
	if p.Play != nil {
		answer, err := p.Play.Call(ctx, &boarddv1.PlayRequest{Call: &boarddv1.PlayRequest_CreateGame{CreateGame: request}})
		return answer.GetCreateGame().GetGame(), err
	}
	response, err := p.games.CreateGame(ctx, request)
	return response.GetGame(), err
}

func (p *Players) move(ctx context.Context, request *boarddv1.MakeMoveRequest) (*boarddv1.Game, error) {
	if p.Play != nil {
		answer, err := p.Play.Call(ctx, &boarddv1.PlayRequest{Call: &boarddv1.PlayRequest_MakeMove{MakeMove: request}})
		return answer.GetMakeMove().GetGame(), err
	}
	response, err := p.games.MakeMove(ctx, request)
	return response.GetGame(), err
}

// Clear deletes the games that the players have made.
func (p *Players) Clear(ctx context.Context) error {
	errs := make([]error, 64)
	var deleting sync.WaitGroup
	for i := range errs {
		deleting.Go(func() {
			for number := int64(i); number < p.started.Load() && errs[i] == nil; number += int64(len(errs)) {
				_, err := p.games.DeleteGame(ctx, &boarddv1.DeleteGameRequest{GameId: fmt.Sprint(p.prefix, number)})
				if status.Code(err) != codes.NotFound {
					errs[i] = err
				}
			}
		})
	}
	deleting.Wait()
	return cmp.Or(errs...)
}
