package actors_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/board/pgn"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var everyResult = []string{"*", "1-0", "0-1", "1/2-1/2", "0-0", "1/2-0", "0-1/2"}

func (r *rig) importOne(score string) *boarddv1.ImportGamesResponse {
	r.Helper()
	results, err := r.importGames(score)
	if err != nil || len(results) != 1 || results[0].Error != "" {
		r.Fatalf("%s: %v, %v", score, results, err)
	}
	return results[0]
}

func (r *rig) export(id string) string {
	r.Helper()
	response, err := r.ExportGame(r.Context(), &boarddv1.ExportGameRequest{GameId: id})
	if err != nil {
		r.Fatal(err)
	}
	return response.Pgn
}

func (r *rig) list(request *boarddv1.ListGamesRequest) []*boarddv1.Game {
	r.Helper()
	return r.must(request).(*boarddv1.ListGamesResponse).Games
}

// agreeOn checks every account of the only game against the answer to its last change.
func (r *rig) agreeOn(game *boarddv1.Game) {
	r.Helper()
	text := r.export(game.Id) // first, while the game may be asleep
	record, err := pgn.NewReader(strings.NewReader(text)).Next()
	if err != nil || record.Result != game.Result || record.Final().FEN() != game.Fen || text != r.must(&boarddv1.ExportGameRequest{GameId: game.Id}).(*boarddv1.ExportGameResponse).Pgn {
		r.Fatalf("%v is exported as\n%s%v", game, text, err)
	}
	over := game.Status != boarddv1.Status_STATUS_ONGOING && game.Status != boarddv1.Status_STATUS_ABORTED
	if game.Winner != map[string]boarddv1.Color{"1-0": white, "0-1": black}[game.Result] || over == (game.Result == "*") {
		r.Fatalf("%v contradicts itself", game)
	}
	got := r.must(&boarddv1.GetGameRequest{GameId: game.Id}).(*boarddv1.GetGameResponse)
	if got.Game.Result != game.Result || got.Game.Status != game.Status || got.Game.PlayOn != game.PlayOn ||
		slices.ContainsFunc(got.Tags, func(tag *boarddv1.Tag) bool { return tag.Name != "FEN" && tag.Value != record.Tags.Get(tag.Name) }) {
		r.Fatalf("%v is now %v", game, got)
	}
	all := &boarddv1.ListGamesRequest{Status: []boarddv1.Status{game.Status}}
	for _, tag := range record.Tags {
		if tag.Name != "FEN" && tag.Name != "SetUp" {
			all.Tags = append(all.Tags, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
		}
	}
	if listed := r.list(all); len(listed) != 1 || !proto.Equal(listed[0], game) {
		r.Fatalf("%v\nis listed by %v\nas %v", game, all, listed)
	}
	for _, result := range everyResult {
		for _, request := range []*boarddv1.ListGamesRequest{{Results: []string{result}}, {Tags: []*boarddv1.Tag{{Name: "Result", Value: result}}}} {
			if (len(r.list(request)) == 1) != (result == game.Result) {
				r.Fatalf("%v is wrong about %v", request, game)
			}
		}
	}
}

func (r *rig) randomGame(random *rand.Rand) *boarddv1.Game {
	const nearlyBare = "k7/8/8/8/8/8/1r6/K7 w"
	if random.IntN(4) == 0 {
		return r.change(&boarddv1.CreateGameRequest{
			Fen: []string{"", "k7/8/1K6/8/8/8/8/6Q1 w"}[random.IntN(2)], TimeControl: &boarddv1.TimeControl{Base: durationpb.New(time.Minute)},
		})
	}
	moves := []string{
		"1. e4 e5 2. Nf3", "1. f3 e5 2. g4 Qh4#", "1. d4 -- 2. c4 Z0", "", `[FEN "k7/8/8/1Q6/8/8/8/K7 w"] 1. Qb6`,
		`[FEN "` + nearlyBare + `"] 1. Kxb2 Kb8`, `[FEN "k6R/8/1K6/8/8/8/8/8 b"]`,
	}
	tags := []string{"", `[Termination "Time forfeit"]`, `[Termination "Normal"][PlyCount "99"]`, `[Termination "Abandoned"]`}
	result := everyResult[random.IntN(len(everyResult))]
	imported := r.importOne(fmt.Sprintf(`[Result "%s"]%s%s %s`, result, tags[random.IntN(len(tags))], moves[random.IntN(len(moves))], result))
	if result != "*" && imported.Game.Result != result {
		r.Fatalf("%s is imported as %v", result, imported.Game)
	}
	return imported.Game
}

func (r *rig) randomChange(random *rand.Rand, game *boarddv1.Game) proto.Message {
	id, legal := game.Id, r.must(&boarddv1.ListLegalMovesRequest{GameId: game.Id}).(*boarddv1.ListLegalMovesResponse).Moves
	changes := []proto.Message{
		&boarddv1.UndoRequest{GameId: id}, &boarddv1.UndoRequest{GameId: id, Plies: random.Uint32N(game.Ply + 1)},
		&boarddv1.RedoRequest{GameId: id}, &boarddv1.RedoRequest{GameId: id, Plies: game.Redoable}, &boarddv1.RedoRequest{GameId: id, Plies: game.Redoable},
		&boarddv1.OfferDrawRequest{GameId: id}, &boarddv1.AnswerDrawRequest{GameId: id, Accept: true},
		[]proto.Message{
			&boarddv1.ResignRequest{GameId: id}, &boarddv1.AbortGameRequest{GameId: id},
			&boarddv1.AdjudicateGameRequest{GameId: id, Winner: boarddv1.Color(random.IntN(3))},
		}[random.IntN(3)],
	}
	for range min(len(legal), 2) {
		changes = append(changes, &boarddv1.MakeMoveRequest{GameId: id, Move: legal[random.IntN(len(legal))].Uci})
	}
	return changes[random.IntN(len(changes))]
}

func TestAGameHasOneResultEverywhere(t *testing.T) {
	restored := 0
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 16))
		bubble(t, func(r *rig) {
			game := r.randomGame(random)
			tip := game // as it stood before the undos that can be redone
			r.agreeOn(game)
			for range 20 {
				if random.IntN(10) == 0 && game.Clocks.GetRunning() != 0 {
					time.Sleep(time.Hour)
					game = r.change(&boarddv1.GetGameRequest{GameId: game.Id})
					tip = game
				}
				request := r.randomChange(random, game)
				response, err := r.try(request)
				if err != nil {
					continue
				}
				game = response.(interface{ GetGame() *boarddv1.Game }).GetGame()
				if _, redo := request.(*boarddv1.RedoRequest); redo && game.Redoable == 0 {
					if restored++; game.Result != tip.Result || game.Status != tip.Status || game.Termination != tip.Termination {
						r.Fatalf("seed %d: %v is redone to %v", seed, tip, game)
					}
				} else if game.Redoable == 0 {
					tip = game
				}
				if random.IntN(3) == 0 {
					r.restart()
				}
				r.agreeOn(game)
			}
			if audit := r.must(&boarddv1.AuditRequest{GameId: game.Id}).(*boarddv1.AuditResponse); !audit.Consistent {
				r.Errorf("seed %d: %q", seed, audit.Problems)
			}
		})
	}
	if restored < 50 {
		t.Errorf("only %d games were redone to their end", restored)
	}
}

func TestHowImportedGamesEnd(t *testing.T) {
	bubble(t, func(r *rig) {
		for score, want := range map[string]string{
			"1. f3 e5 2. g4 Qh4#":                    `0-1 STATUS_CHECKMATE "" 0`,
			"1. f3 e5 2. g4 Qh4# 1-0":                `1-0 STATUS_ADJUDICATION "adjudication" 1`,
			"1. e4 0-1":                              `0-1 STATUS_ADJUDICATION "" 0`,
			`[Termination "Time forfeit"] 1. e4 0-1`: `0-1 STATUS_TIMEOUT "Time forfeit" 0`,
			"[White \"Zo\xe9\"] 1. e4 0-1/2":         `0-1/2 STATUS_ADJUDICATION "" 1`,
		} {
			imported := r.importOne(score)
			game := imported.Game
			if got := fmt.Sprintf("%s %v %q %d", game.Result, game.Status, game.Termination, len(imported.Warnings)); got != want {
				r.Errorf("%s: got %s", score, got)
			}
			r.refuses(&boarddv1.ResignRequest{GameId: game.Id}, codes.FailedPrecondition, "GAME_OVER")
		}
	})
}

func TestAnImportInANamedEncoding(t *testing.T) {
	bubble(t, func(r *rig) {
		request := &boarddv1.ImportGamesRequest{Pgn: []byte("[White \"Dvo\xf8\xe1k\"] *"), Encoding: "windows-1250"}
		s := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse, 1)}
		if err := r.ImportGames(r.Context(), request, s); err != nil {
			r.Fatal(err)
		}
		if got := <-s.responses; got.Game.White != "Dvořák" || len(got.Warnings) > 0 {
			r.Errorf("got %v", got)
		}
		request.Encoding = "morse"
		r.isRefusal(r.ImportGames(r.Context(), request, s), codes.InvalidArgument, "INVALID_FIELD")
	})
}

func TestOnlyImportedMovesPlayOn(t *testing.T) {
	bubble(t, func(r *rig) {
		id := r.importOne(`[FEN "k7/8/8/8/8/8/1r6/K7 w"] 1. Kxb2 Kb8 *`).Game.Id
		for i, step := range []struct {
			request proto.Message
			want    boarddv1.Status
		}{
			{&boarddv1.UndoRequest{GameId: id, Plies: 2}, boarddv1.Status_STATUS_ONGOING},
			{&boarddv1.RedoRequest{GameId: id, Plies: 2}, boarddv1.Status_STATUS_ONGOING},
			{&boarddv1.MakeMoveRequest{GameId: id, Move: "Kb3"}, boarddv1.Status_STATUS_INSUFFICIENT_MATERIAL},
			{&boarddv1.UndoRequest{GameId: id, Plies: 3}, boarddv1.Status_STATUS_ONGOING},
			{&boarddv1.MakeMoveRequest{GameId: id, Move: "Kxb2"}, boarddv1.Status_STATUS_INSUFFICIENT_MATERIAL},
		} {
			r.must(step.request)
			r.restart()
			if game := r.change(&boarddv1.GetGameRequest{GameId: id}); game.Status != step.want || game.PlayOn {
				r.Errorf("step %d: %v", i, game)
			}
		}
	})
}

// During an upgrade, a node of format 1 lets any imported game play on, whatever play_on says.
func TestMovesThatAnOlderNodeLetThroughStand(t *testing.T) {
	bubble(t, func(r *rig) {
		id := r.importOne(`[FEN "k7/8/8/8/8/8/1r6/K7 w"] *`).Game.Id
		r.must(&boarddv1.MakeMoveRequest{GameId: id, Move: "Kxb2"})
		r.restartAfter(0, false)
		if game := r.change(&boarddv1.MakeMoveRequest{GameId: id, Move: "Kb8"}); game.Ply != 2 || game.Result != "1/2-1/2" {
			r.Errorf("got %v", game)
		}
	}, func(c *actors.Config) {
		c.Journal = spy{Journal: c.Journal, onAppend: func(entry *journalv1.Entry) {
			if game := entry.Event.Game; game.Ply == 1 {
				game.Status, game.Result, game.Termination, entry.Summary = boarddv1.Status_STATUS_ONGOING, "", "", nil
			}
		}}
	})
}

func TestOnlyAnImportHasNullMoves(t *testing.T) {
	bubble(t, func(r *rig) {
		game := r.importOne("1. -- d5 2. c4 Z0 *").Game
		if last := game.LastMove; game.Ply != 4 || last.Uci != "0000" || last.Color != black || !strings.Contains(r.export(game.Id), "1. -- d5 2. c4 -- *") {
			r.Errorf("got %v", game)
		}
		for _, text := range []string{"0000", "--", "Z0", "Cc3"} {
			r.refuses(&boarddv1.MakeMoveRequest{GameId: game.Id, Move: text}, codes.InvalidArgument, "UNREADABLE_MOVE")
		}
	})
}

func TestAnExportWakesNoActor(t *testing.T) {
	woken := 0
	bubble(t, func(r *rig) {
		r.start("", "e4 e5")
		imported := r.importOne("1. d4 1-0").Game.Id
		r.restart()
		woken = 0
		if played, stored := r.export("g"), r.export(imported); woken > 0 || !strings.Contains(played, "1. e4 e5 *") || !strings.Contains(stored, "1. d4 1-0") {
			r.Errorf("%d games woke, for\n%s%s", woken, played, stored)
		}
		earlier := actors.WithCaller(r.Context(), actors.Caller{Guest: true, Seat: actors.Seat{GameID: "g", Created: 1, Color: white}})
		_, err := r.ExportGame(earlier, &boarddv1.ExportGameRequest{GameId: "g"})
		r.isRefusal(err, codes.PermissionDenied, "WRONG_GAME")
	}, func(c *actors.Config) { c.OnWake = func(string, *delivery.Post) { woken++ } })
}
