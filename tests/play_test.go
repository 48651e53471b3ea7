package tests

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestMovesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, c := range testkit.MoveCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			created, err := s.CreateGame(t.Context(), &boarddv1.CreateGameRequest{Fen: c.FEN, Chess960: c.Chess960})
			game, tried := created.GetGame(), 0
			for ; err == nil && tried < len(c.Moves); tried++ {
				var moved *boarddv1.MakeMoveResponse
				moved, err = s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: game.Id, Move: c.Moves[tried]})
				game = moved.GetGame()
			}
			if c.Expect.Refused != nil {
				if code := status.Code(err); tried != *c.Expect.Refused || (code != codes.InvalidArgument && code != codes.FailedPrecondition) {
					t.Fatalf("move %d gives %v", tried, err)
				}
				return
			}
			got := strings.NewReplacer("status_", "", "claim_", "").Replace(strings.ToLower(fmt.Sprint(game.GetStatus(), game.GetClaimable())))
			if err != nil || game.Fen != c.Expect.FEN || got != fmt.Sprint(c.Expect.Status, " ", c.Expect.Claimable) {
				t.Fatalf("got %v, %v", game, err)
			}
			s.audit(game.Id)
		})
	}
}

func TestKasparovAgainstDeepBlue(t *testing.T) {
	t.Parallel()
	const name = "kasparov-deep-blue-1997.pgn"
	var finals map[string][]string
	if err := json.Unmarshal(testkit.Shared(t, "pgn/final-fens.json"), &finals); err != nil {
		t.Fatal(err)
	}
	scores := strings.Split(string(testkit.Shared(t, "pgn/"+name)), "[Event ")[1:]
	if len(scores) != len(finals[name]) || len(scores) == 0 {
		t.Fatalf("%d games for %d positions", len(scores), len(finals[name]))
	}
	s := serve(t)
	for i, score := range scores {
		id := s.create(&boarddv1.CreateGameRequest{})
		var game *boarddv1.Game
		for _, san := range regexp.MustCompile(`[a-hKQRBNO]\S+`).FindAllString(score[strings.LastIndex(score, "]"):], -1) {
			moved := must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: id, Move: san, Trace: true}))(t)
			if !slices.ContainsFunc(moved.Messages, func(m *boarddv1.Message) bool { return m.Name == "moveto" }) {
				t.Fatalf("%s went round the squares", san)
			}
			game = moved.Game
		}
		if game.GetFen() != finals[name][i] {
			t.Errorf("game %d ends in %s", i+1, game.GetFen())
		}
		s.audit(id)
		must(s.Undo(t.Context(), &boarddv1.UndoRequest{GameId: id, Plies: game.Ply}))(t)
		s.audit(id)
		if again := must(s.Redo(t.Context(), &boarddv1.RedoRequest{GameId: id, Plies: game.Ply}))(t); again.Game.Fen != game.Fen {
			t.Errorf("game %d is redone to %s", i+1, again.Game.Fen)
		}
		s.audit(id)
	}
}

func TestFiftyClientsLeaveOneLegalGame(t *testing.T) {
	t.Parallel()
	for _, dispatcher := range []string{"queue", "goroutine"} {
		t.Run(dispatcher, func(t *testing.T) {
			s, ctx := serve(t, "--dispatcher", dispatcher), t.Context()
			id := s.create(&boarddv1.CreateGameRequest{})
			var accepted sync.Map // the move that each version was acknowledged for
			var clients sync.WaitGroup
			for client := range uint64(50) {
				clients.Go(func() {
					random := rand.New(rand.NewPCG(client, 0))
					for range 20 {
						legal, _ := s.ListLegalMoves(ctx, &boarddv1.ListLegalMovesRequest{GameId: id})
						if len(legal.GetMoves()) == 0 {
							return
						}
						uci := legal.Moves[random.IntN(len(legal.Moves))].Uci
						moved, err := s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: id, Move: uci})
						if status.Code(err) == codes.FailedPrecondition || status.Code(err) == codes.InvalidArgument {
							continue // another client was quicker
						}
						if _, twice := accepted.LoadOrStore(moved.GetGame().GetVersion(), uci); twice || err != nil {
							t.Errorf("got %v, %v", moved, err)
						}
					}
				})
			}
			clients.Wait()

			position := board.StartPosition()
			moves := must(s.ListMoves(ctx, &boarddv1.ListMovesRequest{GameId: id}))(t).Moves
			for i, m := range moves {
				if uci, _ := accepted.LoadAndDelete(uint64(i + 2)); uci != m.Uci {
					t.Fatalf("ply %d is %s, but %v was acknowledged", i+1, m.Uci, uci)
				}
				position.Make(must(position.ParseMove(m.Uci))(t))
			}
			accepted.Range(func(version, uci any) bool {
				t.Errorf("%v was acknowledged as version %v, and is lost", uci, version)
				return true
			})
			if game := must(s.GetGame(ctx, &boarddv1.GetGameRequest{GameId: id}))(t).Game; game.Fen != position.FEN() || len(moves) < 4 {
				t.Errorf("%d moves lead to %v, not to %s", len(moves), position, game.Fen)
			}
			s.audit(id)
		})
	}
}
