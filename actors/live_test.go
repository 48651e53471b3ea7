package actors_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/board/pgn"
	"github.com/boardd/boardd/internal/journal"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const liveTags = `[Event "Open"] [Site "Wijk"] [Date "2025.01.18"] [Round "1"] [White "Ada"] [Black "Bo"] `

// liveFile makes a file of games that all have the same known tags.
func liveFile(games ...string) (file string) {
	for _, game := range games {
		file += liveTags + game + "\n\n"
	}
	return file
}

func (r *rig) importAs(ctx context.Context, request *boarddv1.ImportGamesRequest) (results []*boarddv1.ImportGamesResponse) {
	r.Helper()
	s := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse, 100)}
	if err := r.ImportGames(ctx, request, s); err != nil {
		r.Errorf("importing %s: %v", request.Pgn, err)
	}
	for len(s.responses) > 0 {
		results = append(results, <-s.responses)
	}
	return results
}

// imports checks what became of each game of a file, as in "new 0, updated 1, there 2", where the numbers are places in r.ids.
func (r *rig) imports(file, want string) []*boarddv1.ImportGamesResponse {
	r.Helper()
	results := r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(file)})
	if got := r.outcomes(results); got != want {
		r.Errorf("importing %s gives %q, want %q", strings.ReplaceAll(file, liveTags, ""), got, want)
	}
	return results
}

func (r *rig) outcomes(results []*boarddv1.ImportGamesResponse) string {
	var outcomes []string
	for _, result := range results {
		word := "new"
		switch {
		case result.Error != "":
			word = "bad"
		case result.Existed:
			word = "there"
		case result.Updated:
			word = "updated"
		}
		outcomes = append(outcomes, fmt.Sprint(word, " ", slices.Index(r.ids(), result.Game.GetId())))
	}
	return strings.Join(outcomes, ", ")
}

// ids returns those of all games, oldest first.
func (r *rig) ids() (ids []string) {
	for _, game := range slices.Backward(r.must(&boarddv1.ListGamesRequest{}).(*boarddv1.ListGamesResponse).Games) {
		ids = append(ids, game.Id)
	}
	return ids
}

// isAsFiled checks a game's export, its position and its squares against a file of one game.
func (r *rig) isAsFiled(id, file string) {
	r.Helper()
	var want strings.Builder
	record, err := pgn.NewReader(strings.NewReader(file)).Next()
	if err == nil {
		err = pgn.Write(&want, record)
	}
	if got := r.export(id); got != want.String() || err != nil {
		r.Fatalf("the export is\n%swant\n%s%v", got, &want, err)
	}
	if game := r.change(&boarddv1.GetGameRequest{GameId: id}); game.Fen != record.Final().FEN() || game.Result != record.Outcome().Result {
		r.Errorf("%s is at %v", file, game)
	}
	if audit := r.must(&boarddv1.AuditRequest{GameId: id}).(*boarddv1.AuditResponse); !audit.Consistent {
		r.Errorf("audit: %q", audit.Problems)
	}
}

func TestALiveFileGivesOneGameThatIsAsTheLatestFile(t *testing.T) {
	shuffle := strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 5)
	for name, snapshots := range map[string][]string{
		"grows and ends":   {"*", "e4 *", "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O *", "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 1-0"},
		"is corrected":     {"e4 e5 Nf3 *", "e4 e5 Bc4 Nc6 *", "e4 e5 Nf3 *", "e4 *", "*", "d4 d5 c4 *", "d4 d5 1/2-1/2"},
		"only ends":        {"e4 e5 *", `[Termination "Time forfeit"] e4 e5 0-1`},
		"gains notes":      {"e4 *", "e4 {[%clk 1:00:00]} *", "e4 $1 {[%clk 0:59:00]} (d4) *", "e4 *", "e4 {the end} 1/2-0"},
		"changes its tags": {`[ECO "A00"] [PlyCount "1"] e4 *`, `[Board "3"] [ECO "C20"] [PlyCount "2"] e4 e5 *`, `[Board "3"] e4 e5 1-0`},
		"mates":            {"f3 e5 *", "f3 e5 g4 Qh4# {mate} 0-1"},
		"overrules a mate": {"f3 e5 *", "f3 e5 g4 Qh4# 1-0"},
		"plays on":         {"Nf3 *", shuffle + "*", shuffle + "-- Nf6 *", shuffle + "e4 1-0"},
		"passes":           {"e4 e5 *", "-- e5 *", "-- e5 d4 d5 *", "-- e5 d4 *", "-- e5 d4 -- c4 1-0"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, restarts := range []bool{false, true} {
				bubble(t, func(r *rig) {
					want := "new 0"
					for _, snapshot := range snapshots {
						r.imports(liveFile(snapshot), want)
						if restarts {
							r.restart()
						}
						r.isAsFiled(r.ids()[0], liveFile(snapshot))
						r.imports(liveFile(snapshot), "there 0")
						want = "updated 0"
					}
					for _, snapshot := range snapshots {
						r.imports(liveFile(snapshot), "there 0")
					}
					r.isAsFiled(r.ids()[0], liveFile(snapshots[len(snapshots)-1]))
				})
			}
		})
	}
}

func TestAFileMayShowAMateBeforeItsResult(t *testing.T) {
	bubble(t, func(r *rig) {
		r.imports(liveFile("f3 e5 *"), "new 0")
		r.imports(liveFile("f3 e5 g4 Qh4# *"), "updated 0")
		r.imports(liveFile("f3 e5 g4 *"), "there 0")
		r.imports(liveFile("f3 e5 g4 Qh4# 1-0"), "new 1")
		r.imports(liveFile("f3 e5 g4 Qh4# {mate} 0-1"), "updated 0")
		r.isAsFiled(r.ids()[0], liveFile("f3 e5 g4 Qh4# {mate} 0-1"))
	})
}

func TestWatchersSeeALiveFileAsOrdinaryEvents(t *testing.T) {
	bubble(t, func(r *rig) {
		id := r.imports(liveFile(`[Board "1"] e4 e5 *`), "new 0")[0].Game.Id
		watch := r.watchWith(&boarddv1.WatchGameRequest{GameId: id}, 100)
		feed := &stream[*boarddv1.WatchGamesResponse]{responses: make(chan *boarddv1.WatchGamesResponse, 100)}
		onBoard1 := []*boarddv1.Tag{{Name: "Board", Value: "1"}}
		go func() { _ = r.WatchGames(r.Context(), &boarddv1.WatchGamesRequest{Tags: onBoard1}, decoded{feed}) }()
		synctest.Wait()
		r.imports(liveFile(`[Board "1"] e4 c5 Nf3 *`), "updated 0")
		r.imports(liveFile(`[Board "2"] e4 c5 Nf3 d6 1-0`), "updated 0")
		if got, want := seen(watch), "PRESENT 2, UNDONE 3, MOVED 4, MOVED 5, EDITED 6, MOVED 7, ADJUDICATED 8"; got != want {
			r.Errorf("the watch has %s, want %s", got, want)
		}
		var heard []string
		for _, kind := range []string{"PRESENT", "CAUGHT_UP", "UNDONE", "MOVED", "MOVED", "EDITED", "MOVED", "LEFT"} {
			event := <-feed.responses
			if event.Kind.String() != "EVENT_KIND_"+kind {
				r.Fatalf("the feed has %v, want %s", event, kind)
			}
			heard = append(heard, event.Move.GetSan())
		}
		if got := strings.Join(heard, ""); got != "c5Nf3d6" {
			r.Errorf("the feed has the moves %s", got)
		}
		for board, want := range map[string]int{"1": 0, "2": 1} {
			search := &boarddv1.ListGamesRequest{Tags: []*boarddv1.Tag{{Name: "Board", Value: board}}, Results: []string{"1-0"}}
			if games := r.must(search).(*boarddv1.ListGamesResponse).Games; len(games) != want {
				r.Errorf("%d games are on board %s", len(games), board)
			}
		}
	})
}

func TestFinishedImportsAreNeverOverwritten(t *testing.T) {
	bubble(t, func(r *rig) {
		// The id is the one that earlier releases gave.
		if id := r.imports(liveFile("e4 e5 Nf3 Nc6 1-0"), "new 0")[0].Game.Id; id != "pgn-zs06q95bcpm2fxbz29" {
			r.Errorf("the id is %s", id)
		}
		r.imports(liveFile("e4 e5 *"), "there 0")
		r.imports(liveFile("e4 e5 Nf3 Nf6 *"), "there 0")
		if warnings := r.imports(liveFile("e4 e5 Bc4 *"), "there 0")[0].Warnings; len(warnings) != 1 {
			r.Errorf("a snapshot with another move has the warnings %q", warnings)
		}
		if warnings := r.imports(liveFile("e4 e5 Nf3 Nc6 0-1"), "new 1")[0].Warnings; len(warnings) != 1 {
			r.Errorf("another result has the warnings %q", warnings)
		}
		r.imports(liveFile("e4 e5 Nf3 Nc6 Bb5 1-0"), "new 2")
		r.imports(liveFile("d4 d5 *"), "new 3")
		r.imports(liveFile("d4 d5 c4 0-1"), "updated 3")
		r.isAsFiled(r.ids()[0], liveFile("e4 e5 Nf3 Nc6 1-0"))
	})
}

func TestAGameThatGoesPastAFinishedOneIsNotHidden(t *testing.T) {
	for finished, later := range map[string]string{
		"e4 e5 1-0":       "e4 e5 Nf3", // the result was entered by mistake
		"1-0":             "d4 d5",     // a forfeit, and then a game after all
		"f3 e5 g4 Qh4# *": "f3 e5 g4 Qf6 e4",
	} {
		bubble(t, func(r *rig) {
			r.imports(liveFile(finished), "new 0")
			r.imports(liveFile(later+" *"), "new 1")
			r.imports(liveFile(later+" 1/2-1/2"), "updated 1")
		})
	}
}

// A file can be read at any moment while it is being written.
func TestNoCutOfALiveFileEndsShortensOrDoublesItsGame(t *testing.T) {
	const soFar = "1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 "
	file := func(result, moves string) string {
		return strings.ReplaceAll(liveTags, "] ", "]\n") + `[Result "` + result + `"]` + "\n\n" + moves + result + "\n"
	}
	growing, final := file("*", soFar+"4. Qd2 "), file("1-0", soFar+"4. Qd2 Qd7 5. O-O-O {[%clk 1:00:00]} e6 ")
	bubble(t, func(r *rig) {
		id := r.imports(file("*", soFar), "new 0")[0].Game.Id
		for _, whole := range []string{growing, final, final} {
			before := r.change(&boarddv1.GetGameRequest{GameId: id})
			for cut := len(`[Event "Open"]`); cut < len(whole)-2; cut++ {
				r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(whole[:cut])})
				game := r.change(&boarddv1.GetGameRequest{GameId: id})
				if game.Ply < before.Ply || game.Result != before.Result || len(r.ids()) != 1 {
					r.Fatalf("%q leaves %d games, and %v", whole[:cut], len(r.ids()), game)
				}
			}
			r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(whole)})
			r.isAsFiled(id, whole)
		}
	})
}

func TestNoCutOfALiveFileEndsOrDoublesALaterGame(t *testing.T) {
	const earlier = "1. c4 *\n\n"
	for name, c := range map[string]struct{ tags, soFar, whole string }{
		"a comment after the mate":   {"", "1. f3 e5", "1. f3 e5 2. g4 Qh4# {[%clk 1:00:00]}"},
		"a comment on the next line": {`[PlyCount "3"]`, "1. e4 e5", "1. e4 e5 2. Nf3\n{White resigns}"},
		"a start in its last tags":   {`[Variant "Chess960"] [FEN "4k3/8/8/8/8/8/8/5KR1 w G - 0 1"]`, "1. O-O", "1. O-O Ke7"},
	} {
		file := func(result, moves string) string {
			tags := strings.ReplaceAll(liveTags+`[Result "`+result+`"] `+c.tags, "] ", "]\n")
			return tags + "\n\n" + moves + " " + result + "\n"
		}
		whole := file("0-1", c.whole)
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				id := r.imports(earlier+file("*", c.soFar), "new 0, new 1")[1].Game.Id
				for cut := len(`[Event "Open"]`); cut < len(whole)-2; cut++ {
					r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(earlier + whole[:cut])})
				}
				r.imports(earlier+whole, "there 0, updated 1")
				r.isAsFiled(id, whole)
				if len(r.ids()) != 2 {
					r.Errorf("there are %d games", len(r.ids()))
				}
			})
		})
	}
}

func TestALiveFileWithNoResultsAfterItsMovesCanEndItsGame(t *testing.T) {
	for _, whole := range []string{`[Result "0-1"] 1. f3 e5 2. g4 Qh4#`, `[Result "0-1"] [PlyCount "3"] 1. f3 e5 2. g4`} {
		bubble(t, func(r *rig) {
			r.imports(liveTags+"1. f3 e5\n", "new 0")
			if game := r.imports(liveTags+whole+"\n", "updated 0")[0].Game; game.Result != "0-1" {
				r.Errorf("%s: the result is %s", whole, game.Result)
			}
		})
	}
}

func TestAGameThatMayBeCutOffOnlyAddsMoves(t *testing.T) {
	const castles = `[FEN "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"] `
	bubble(t, func(r *rig) {
		r.imports(liveFile(castles+"O-O-O Ke7 *"), "new 0")
		r.imports(liveTags+castles+"O-O", "there 0")
		r.imports(liveTags+castles+"O-O-O Ke7 Kb1", "updated 0")
		r.imports(liveFile(castles+"O-O-O Ke7 Kb1 {[%clk 0:59:00]} *"), "updated 0")
		r.imports(liveTags+castles+"O-O-O Ke7 Kb1", "there 0")

		r.imports(liveTags+`[Result "1-0"] e4`, "new 1")
		r.imports(liveTags+`[Result "1-0"] e4 e5`, "there 1")
	})
}

func TestOtherGamesStayApartFromALiveOne(t *testing.T) {
	for _, change := range [][2]string{
		{`"Open"`, `"?"`}, {`"Wijk"`, `""`}, {`"2025.01.18"`, `"????.??.??"`}, {`"2025.01.18"`, `"2025.??.??"`}, {`[Round "1"]`, ""}, {`"Ada"`, `" "`}, {`"Bo"`, `"?"`},
	} {
		bubble(t, func(r *rig) {
			r.imports(strings.Replace(liveFile("e4 *"), change[0], change[1], 1), "new 0")
			r.imports(strings.Replace(liveFile("e4 e5 *"), change[0], change[1], 1), "new 1")
		})
	}
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", White: "Ada", Black: "Bo", Tags: []*boarddv1.Tag{
			{Name: "Event", Value: "Open"}, {Name: "Site", Value: "Wijk"}, {Name: "Date", Value: "2025.01.18"}, {Name: "Round", Value: "1"},
		}})
		r.imports(liveFile("e4 *"), "new 1")
		r.imports(strings.Replace(liveFile("e4 e5 *"), `"1"`, `"2"`, 1), "new 2")
		r.imports(liveFile(`[Variant "Chess960"] e4 e5 *`), "new 3")
		r.imports(liveFile(`[FEN "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1"] e4 e5 *`), "new 4")
		r.imports(liveFile(`[FEN "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1"] e4 e6 *`, `[Variant "Chess960"] e4 *`), "updated 4, updated 3")
	})
}

func TestGamesOfOneFileWithTheSameTagsFollowTheirOwnUpdates(t *testing.T) {
	type step struct {
		games []string
		want  string
	}
	for name, steps := range map[string][]step{
		"alike at first": {
			{[]string{"*", "*"}, "new 0, new 1"},
			{[]string{"e4 *", "*"}, "updated 0, there 1"},
			{[]string{"e4 e5 *", "e4 *"}, "updated 0, updated 1"},
			{[]string{"e4 e5 1-0", "e4 e5 Nf3 *"}, "updated 0, updated 1"},
			{[]string{"e4 e5 1-0", "e4 c5 0-1"}, "there 0, updated 1"},
			{[]string{"e4 *", "*"}, "there 0, there 1"},
		},
		"one after the other": {
			{[]string{"*"}, "new 0"},
			{[]string{"e4 e5 1-0", "*"}, "updated 0, new 1"},
			{[]string{"e4 e5 1-0", "e4 *"}, "there 0, updated 1"},
			{[]string{"e4 c5 *"}, "updated 1"},
		},
		"like one that has ended": {
			{[]string{"e4 e5 Nf3 Nc6 1/2-1/2", "e4 *"}, "new 0, new 1"},
			{[]string{"e4 e5 Nf3 Nc6 Bb5 *"}, "updated 1"},
		},
		"in another order": {
			{[]string{"e4 *", "d4 *"}, "new 0, new 1"},
			{[]string{"d4 d5 *", "e4 e5 *"}, "updated 1, updated 0"},
			{[]string{"c4 *", "e4 e5 Nf3 *", "d4 Nf6 *"}, "new 2, updated 0, updated 1"},
		},
		"both corrected": {
			{[]string{"e4 e5 Nf3 *", "e4 c5 *"}, "new 0, new 1"},
			{[]string{"e4 e6 *", "d4 *"}, "updated 0, updated 1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				for _, step := range steps {
					r.imports(liveFile(step.games...), step.want)
				}
			})
		})
	}
}

func TestGamesInDifferentPartsOfAFileStayApart(t *testing.T) {
	bubble(t, func(r *rig) {
		first := r.imports(liveFile("e4 *"), "new 0")[0].Game.Id
		for _, step := range []struct {
			part *boarddv1.ImportGamesRequest
			want string
		}{
			{&boarddv1.ImportGamesRequest{Pgn: []byte(liveFile("e4 *")), EarlierCopies: []uint32{1}}, "new 1"},
			{&boarddv1.ImportGamesRequest{Pgn: []byte(liveFile("e4 e5 *")), EarlierIds: []string{first}}, "updated 1"},
		} {
			if got := r.outcomes(r.importAs(r.Context(), step.part)); got != step.want {
				r.Errorf("got %s, want %s", got, step.want)
			}
		}
	})
}

func TestALiveFileOverwritesNothingThatWasDoneOnTheServer(t *testing.T) {
	for _, done := range []func(id string) proto.Message{
		func(id string) proto.Message { return &boarddv1.MakeMoveRequest{GameId: id, Move: "Nf3"} },
		func(id string) proto.Message { return &boarddv1.UndoRequest{GameId: id} },
		func(id string) proto.Message { return &boarddv1.ResignRequest{GameId: id} },
		func(id string) proto.Message { return &boarddv1.AdjudicateGameRequest{GameId: id} },
		func(id string) proto.Message { return &boarddv1.AbortGameRequest{GameId: id} },
	} {
		bubble(t, func(r *rig) {
			id := r.imports(liveFile("e4 *"), "new 0")[0].Game.Id
			r.imports(liveFile("e4 e5 {so far} *"), "updated 0")
			r.must(done(id))
			before := r.export(id)
			r.imports(liveFile("e4 e5 {so far} *"), "there 0")
			r.imports(liveFile("e4 *"), "there 0")
			if warnings := r.imports(liveFile("e4 e5 Nf3 Nc6 *"), "new 1")[0].Warnings; len(warnings) != 1 {
				r.Errorf("the warnings are %q", warnings)
			}
			r.imports(liveFile("e4 c5 *"), "updated 1")
			r.imports(liveFile("e4 e5 Bc4 1-0"), "updated 1")
			r.imports(liveFile("e4 e5 Nf3 Nc6 *"), "there 1")
			if after := r.export(id); after != before {
				r.Errorf("after a %T, %s became %s", done(id), before, after)
			}
		})
	}
}

func TestTheArbitersEditsOutlastALiveFile(t *testing.T) {
	bubble(t, func(r *rig) {
		id := r.imports(liveFile(`[ECO "A00"] e4 *`), "new 0")[0].Game.Id
		r.must(&boarddv1.EditGameRequest{GameId: id, White: new("Ada L."), Tags: []*boarddv1.Tag{{Name: "ECO", Value: "B00"}}})
		r.must(&boarddv1.OfferDrawRequest{GameId: id})
		r.restart()
		r.imports(liveFile(`[ECO "C20"] [Termination "Time forfeit"] e4 {first} e5 1-0`), "updated 0")
		r.isAsFiled(id, strings.Replace(liveFile(`[ECO "B00"] [Termination "Time forfeit"] e4 {first} e5 1-0`), "Ada", "Ada L.", 1))
		r.must(&boarddv1.UndoRequest{GameId: id})
		r.isAsFiled(id, strings.Replace(liveFile(`[ECO "B00"] [Termination "unterminated"] e4 {first} *`), "Ada", "Ada L.", 1))
	})
}

func TestOnlyTheAdminUpdatesALockedImport(t *testing.T) {
	bubble(t, func(r *rig) {
		admin, player := r.Context(), actors.WithCaller(r.Context(), actors.Caller{})
		for _, step := range []struct {
			caller      context.Context //nolint:containedctx // it only says who calls
			lock        bool
			moves, want string
		}{
			{admin, false, "e4 *", "new 0: ply 1, locked false, 0 warnings"},
			{player, false, "e4 e5 *", "updated 0: ply 2, locked false, 0 warnings"},
			{admin, true, "e4 e5 d4 *", "updated 0: ply 3, locked true, 0 warnings"},
			{player, false, "d4 0-1", "there 0: ply 3, locked true, 1 warnings"},
			{admin, true, "e4 c5 *", "updated 0: ply 2, locked true, 0 warnings"},
			{admin, true, "e4 c5 d4 1-0", "updated 0: ply 3, locked true, 0 warnings"},
		} {
			results := r.importAs(step.caller, &boarddv1.ImportGamesRequest{Pgn: []byte(liveFile(step.moves)), Lock: step.lock})
			game := results[0].Game
			if got := fmt.Sprintf("%s: ply %d, locked %t, %d warnings", r.outcomes(results), game.Ply, game.Locked, len(results[0].Warnings)); got != step.want {
				r.Errorf("%s gives %s, want %s", step.moves, got, step.want)
			}
		}
	})
}

func TestOnlyTheAdminUpdatesAnImportThatHasEndedOnTheBoard(t *testing.T) {
	bubble(t, func(r *rig) {
		player := actors.WithCaller(r.Context(), actors.Caller{})
		r.imports(liveFile("f3 e5 *"), "new 0")
		for _, step := range [][2]string{{"f3 e5 g4 Qh4# *", "updated 0"}, {"f3 {a player's note} e5 g4 Qh4# 0-1", "there 0"}} {
			results := r.importAs(player, &boarddv1.ImportGamesRequest{Pgn: []byte(liveFile(step[0]))})
			if got := r.outcomes(results); got != step[1] {
				r.Errorf("%s gives %s", step[0], got)
			}
		}
		r.imports(liveFile("f3 e5 g4 Qh4# 0-1"), "updated 0")
	})
}

func TestADeletedLiveGameIsImportedAnew(t *testing.T) {
	bubble(t, func(r *rig) {
		r.must(&boarddv1.DeleteGameRequest{GameId: r.imports(liveFile("e4 *"), "new 0")[0].Game.Id})
		r.imports(liveFile("e4 e5 *"), "new 0")
		r.imports(liveFile("e4 e5 1-0"), "updated 0")
	})
}

func TestAnInterruptedUpdateGoesThroughTheSquaresWhenItIsRunAgain(t *testing.T) {
	first, second := liveFile("f3 e6 *"), liveFile("f3 e5 g4 Qh4# {mate} 0-1")
	const moves = 2 + 3
	for cut := range int32(moves) {
		for _, again := range []string{first, second} {
			var allowed atomic.Int32
			bubble(t, func(r *rig) {
				allowed.Store(cut)
				_, err := r.importGames(first)
				if err == nil {
					_, err = r.importGames(second)
				}
				r.isRefusal(err, codes.Unavailable, "ATTEMPTS_EXHAUSTED")
				allowed.Store(100)
				r.restart()
				r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(again)})
				r.imports(again, "there 0")
				r.isAsFiled(r.ids()[0], again)
			}, func(c *actors.Config) {
				c.OnWake = func(_ string, post *delivery.Post) {
					post.Intercept(func(parcel delivery.Parcel) delivery.Fate {
						return delivery.Fate{Drop: actors.Describe(parcel).Name == "moveto" && allowed.Add(-1) < 0}
					})
				}
			})
		}
	}
}

func TestAnUpdateThatStopsBetweenAMateAndItsScoreIsFinishedLater(t *testing.T) {
	var current *rig
	bubble(t, func(r *rig) {
		current = r
		r.imports(liveFile("f3 e5 *"), "new 0")
		final := liveFile("f3 e5 g4 Qh4# {mate} 0-1")
		_, err := r.importGames(final)
		r.isRefusal(err, codes.ResourceExhausted, "JOURNAL_FULL")
		r.disk.set(func() { r.disk.full = nil })
		r.restart()
		r.imports(final, "updated 0")
		r.isAsFiled(r.ids()[0], final)
	}, func(c *actors.Config) {
		c.Journal = spy{Journal: c.Journal, onAppend: func(entry *journalv1.Entry) {
			if entry.Event.Kind == boarddv1.EventKind_EVENT_KIND_EDITED {
				current.disk.set(func() { current.disk.full = actors.ErrFull })
				current.config.Journal = current.config.Journal.(spy).Journal.(*journal.Store) // for the restart
			}
		}}
	})
}

func TestImportersAtOnceMakeOneGame(t *testing.T) {
	final := liveFile("e4 e5 Nf3 Nc6 Bb5 1-0")
	for range 20 {
		bubble(t, func(r *rig) {
			var importers sync.WaitGroup
			for _, file := range []string{liveFile("e4 *"), liveFile("e4 e5 Bc4 *"), final, final} {
				importers.Go(func() { r.importAs(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(file)}) })
			}
			importers.Wait()
			if ids := r.ids(); len(ids) != 1 {
				r.Fatalf("the games are %q", ids)
			}
			r.isAsFiled(r.ids()[0], final)
		})
	}
}

func TestALiveGameAtItsLimitOfChangesStillEnds(t *testing.T) {
	bubble(t, func(r *rig) {
		other := strings.Replace(liveFile("d4 *"), "Ada", "Cy", 1)
		r.imports(liveFile("e4 *"), "new 0")
		r.imports(liveFile("e4 e5 Nf3 *"), "updated 0")
		r.imports(liveFile("e4 e5 Nf3 Nc6 Bb5 *")+other, "bad -1, new 1")
		r.isAsFiled(r.ids()[0], liveFile("e4 e5 Nf3 *"))
		r.imports(liveFile("e4 e5 Nf3 Nc6 Bb5 1-0"), "updated 0")
	}, func(c *actors.Config) { c.MaxVersion = 6 })
}

func TestALiveFileStoresOnlyWhatHasChanged(t *testing.T) {
	var writes, bytes atomic.Int64
	bubble(t, func(r *rig) {
		const plies = 120
		moves, want := "", "new 0"
		for ply := range plies {
			moves += fmt.Sprintf("%s {[%%clk 1:%02d:00] %s} ", []string{"Nf3", "Nf6", "Ng1", "Ng8"}[ply%4], ply/2, strings.Repeat(fmt.Sprint("note", ply, " "), 12))
			file := liveFile(fmt.Sprintf(`[PlyCount "%d"] %s*`, ply+1, moves))
			r.imports(file, want)
			before := writes.Load()
			r.imports(file, "there 0")
			if writes.Load() != before {
				r.Fatal("an unchanged game was written to")
			}
			want = "updated 0"
		}
		r.isAsFiled(r.ids()[0], liveFile(fmt.Sprintf(`[PlyCount "%d"] %s*`, plies, moves)))
		// The whole score each time would be some 7 KB.
		if each := bytes.Load() / plies; each > 1200 {
			r.Errorf("an update stores %d bytes", each)
		}
	}, func(c *actors.Config) {
		c.Journal = spy{
			Journal: c.Journal,
			onOpen:  func(*journalv1.Entry) { writes.Add(1) },
			onAppend: func(entry *journalv1.Entry) {
				writes.Add(1)
				bytes.Add(int64(proto.Size(entry)))
			},
		}
	})
}
