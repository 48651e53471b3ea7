package tests

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/board"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// sequential is what a game does when called by one client at a time. An input
// is a move, "undo" or "get"; an output is the version and FEN, or "refused".
type sequential struct {
	game    board.Game
	version int
}

func (s sequential) String() string { return fmt.Sprint(s.version, " ", s.game.Position()) }

var gameModel = porcupine.Model{
	Init: func() any { return sequential{board.NewGame(), 1} },
	Step: func(state, input, output any) (bool, any) {
		s := state.(sequential)
		var next board.Game
		if input == "get" {
			return output == s.String(), s
		} else if begun, ok := s.game.(board.Begun); ok && input == "undo" {
			next, _ = begun.Undo(1)
		} else if open, ok := s.game.(board.Unfinished); ok {
			next, _, _ = open.PlayText(input.(string), nil)
		}
		if next == nil {
			return output == "refused", s
		}
		s = sequential{next, s.version + 1}
		return output == s.String(), s
	},
	Equal: func(a, b any) bool {
		x, y := a.(sequential), b.(sequential)
		return x.version == y.version && slices.Equal(x.game.Moves(), y.game.Moves())
	},
}

func TestHistoriesUnderFaultsAreLinearizable(t *testing.T) {
	t.Parallel()
	for _, dispatcher := range []string{"queue", "goroutine"} {
		t.Run(dispatcher, func(t *testing.T) {
			s := serve(t, "--dispatcher", dispatcher, "--hang-timeout", "40ms", "--reply-timeout", "20ms", "--restart-backoff", "1ms", "--set-aside", "20ms")
			history := concurrentHistory(s, s.create(&boarddv1.CreateGameRequest{}))
			if result := porcupine.CheckOperationsTimeout(gameModel, history, 2*time.Minute); result != porcupine.Ok {
				t.Fatalf("%d operations: %v", len(history), result)
			}
			// The check can fail: here a client reads the start after all the changes.
			stale := porcupine.Operation{Input: "get", Output: gameModel.Init().(sequential).String(), Call: 1 << 60, Return: 1 << 61}
			if porcupine.CheckOperations(gameModel, append(history, stale)) {
				t.Error("a stale read passes")
			}
		})
	}
}

// operate makes a client's nth call, which deliver must send until its outcome is known.
func operate(clock *atomic.Int64, random *rand.Rand, client, n int, id string, deliver func(call func(context.Context, *server) error)) porcupine.Operation {
	inputs := []string{"get", "undo", "undo", "e4", "e5", "d4", "d5", "exd5", "exd4", "Nf3", "Nf6", "Ng1", "Ng8"}
	input, requestID := inputs[random.IntN(len(inputs))], fmt.Sprint(client, "-", n)
	op := porcupine.Operation{ClientId: client, Input: input, Call: clock.Add(1)}
	deliver(func(ctx context.Context, s *server) (err error) {
		var response interface{ GetGame() *boarddv1.Game }
		switch input {
		case "get":
			response, err = s.GetGame(ctx, &boarddv1.GetGameRequest{GameId: id})
		case "undo":
			response, err = s.Undo(ctx, &boarddv1.UndoRequest{GameId: id, RequestId: requestID})
		default:
			response, err = s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: id, RequestId: requestID, Move: input})
		}
		switch status.Code(err) {
		case codes.OK:
			op.Output = fmt.Sprint(response.GetGame().GetVersion(), " ", response.GetGame().GetFen())
		case codes.FailedPrecondition:
			op.Output = "refused"
		default:
			op.Output = err // which no model allows
		}
		return err
	})
	op.Return = clock.Add(1)
	return op
}

func concurrentHistory(s *server, id string) []porcupine.Operation {
	const clients, each = 5, 150
	ctx := s.t.Context()
	var clock atomic.Int64
	done := make(chan porcupine.Operation)
	var workers sync.WaitGroup
	for client := range clients {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(uint64(client), 1))
			for n := range each {
				done <- operate(&clock, random, client, n, id, func(call func(context.Context, *server) error) {
					for status.Code(call(ctx, s)) == codes.Unavailable {
						s.conn.WaitForStateChange(ctx, connectivity.TransientFailure)
					}
				})
			}
		})
	}
	var history []porcupine.Operation
	random, victims := rand.New(rand.NewPCG(7, 7)), []string{"coordinator", "coordinator", "e2", "e4", "d7", "d5", "g1", "f3", "f6"}
	for len(history) < clients*each {
		switch history = append(history, <-done); {
		case len(history)%200 == 0:
			s.kill()
			s.start()
		case len(history)%6 == 0:
			fault := &boarddv1.InjectFaultRequest{
				GameId: id, Actor: victims[random.IntN(len(victims))], Fault: boarddv1.Fault(1 + random.IntN(6)), Duration: durationpb.New(60 * time.Millisecond),
			}
			fault.OnMessage = map[bool][]string{true: {"", "appended", "changed"}, false: {"", "moveto", "replace"}}[fault.Actor == "coordinator"][random.IntN(3)]
			must(insist(ctx, s.InjectFault, fault))(s.t)
		}
	}
	workers.Wait()
	return history
}
