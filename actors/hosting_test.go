package actors_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const white, black = boarddv1.Color_COLOR_WHITE, boarddv1.Color_COLOR_BLACK

func (r *rig) startTimed(fen string, base, increment time.Duration) {
	r.must(&boarddv1.CreateGameRequest{
		GameId: "g", Fen: fen, TimeControl: &boarddv1.TimeControl{Base: durationpb.New(base), Increment: durationpb.New(increment)},
	})
}

// think plays each move after a time.
func (r *rig) think(d time.Duration, moves string) {
	for text := range strings.FieldsSeq(moves) {
		time.Sleep(d)
		r.must(move(text))
	}
}

func (r *rig) clocksShow(want string) {
	r.Helper()
	c := r.game().Clocks
	if got := fmt.Sprint(c.White.AsDuration(), " ", c.Black.AsDuration(), " ", strings.TrimPrefix(c.Running.String(), "COLOR_")); got != want {
		r.Errorf("the clocks show %s, want %s", got, want)
	}
}

// flagFalls checks the moment, without calling the game, which would itself make it fall.
func (r *rig) flagFalls(after time.Duration, winner boarddv1.Color) {
	r.Helper()
	listed := func() *boarddv1.Game {
		synctest.Wait()
		return r.must(&boarddv1.ListGamesRequest{}).(*boarddv1.ListGamesResponse).Games[0]
	}
	if time.Sleep(after - time.Millisecond); listed().Status != boarddv1.Status_STATUS_ONGOING {
		r.Fatalf("too early: %v", listed())
	}
	if time.Sleep(time.Millisecond); listed().Status != boarddv1.Status_STATUS_TIMEOUT || listed().Winner != winner {
		r.Fatalf("too late: %v", listed())
	}
}

func TestClocks(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startTimed("", time.Minute, 2*time.Second)
		r.think(time.Hour, "e4 e5")
		r.clocksShow("1m0s 1m0s WHITE")
		r.think(10*time.Second, "Nf3 Nc6 Bb5")
		time.Sleep(5 * time.Second)
		r.must(&boarddv1.OfferDrawRequest{GameId: "g"})
		r.clocksShow("44s 47s BLACK")

		// The time that the server takes over a move is nobody's.
		r.inject(&boarddv1.InjectFaultRequest{Actor: "a6", Fault: boarddv1.Fault_FAULT_HANG, OnMessage: "replace"})
		r.think(0, "a6")
		r.clocksShow("44s 49s WHITE")
		_, err := r.Control(r.Context(), &boarddv1.PauseRequest{GameId: "g", DebuggerId: r.attach(100_000).id})
		r.isRefusal(err, codes.FailedPrecondition, "TIMED_GAME")

		time.Sleep(4 * time.Second)
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		r.restartAfter(time.Hour, true)
		r.clocksShow("40s 49s UNSPECIFIED")
		want := "[TimeControl \"60+2\"]\n[Termination \"normal\"]\n\n1. e4 {[%clk 0:01:00]} 1... e5 {[%clk 0:01:00]} 2. Nf3 {[%clk 0:00:52]}"
		if pgn := r.must(&boarddv1.ExportGameRequest{GameId: "g"}).(*boarddv1.ExportGameResponse).Pgn; !strings.Contains(pgn, want) {
			r.Error(pgn)
		}
	})
}

func TestTheFlagFallsWithNobodyConnected(t *testing.T) {
	const base = time.Hour // longer than a game stays awake
	for name, c := range map[string]struct {
		then   func(r *rig)
		left   time.Duration
		winner boarddv1.Color
	}{
		"in a sleeping game": {func(*rig) {}, base, white},
		"after a takeback": {func(r *rig) {
			r.think(time.Minute, "Nc6 Bb5")
			time.Sleep(time.Minute)
			r.must(&boarddv1.OfferTakebackRequest{GameId: "g", Color: black})
			r.must(&boarddv1.AnswerTakebackRequest{GameId: "g", Accept: true})
			r.restart()
			r.clocksShow("59m0s 1h0m0s BLACK")
		}, base, white},
		"after a takeback to the other side": {func(r *rig) {
			r.must(&boarddv1.OfferTakebackRequest{GameId: "g"})
			r.must(&boarddv1.AnswerTakebackRequest{GameId: "g", Accept: true})
		}, base, black},
		"after a restart": {func(r *rig) {
			time.Sleep(20*time.Minute + 300*time.Millisecond)
			r.restartAfter(24*time.Hour, true)
		}, 40*time.Minute - 300*time.Millisecond + longestGrace, white},
		"after a crash, which gives back under a second": {func(r *rig) {
			time.Sleep(20*time.Minute + 300*time.Millisecond)
			r.restartAfter(24*time.Hour, false)
		}, 40*time.Minute + longestGrace, white},
		"after a full disk": {func(r *rig) {
			r.disk.set(func() { r.disk.full = actors.ErrFull })
			r.refuses(move("a6"), codes.ResourceExhausted, "JOURNAL_FULL")
			time.Sleep(2 * time.Hour)
			r.disk.set(func() { r.disk.full = nil })
			r.audit()
		}, base + longestGrace, white},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.startTimed("", base, 0)
				r.think(time.Minute, "e4 e5 Nf3")
				c.then(r)
				r.flagFalls(c.left, c.winner)
				r.restart()
				r.refuses(move("a6"), codes.FailedPrecondition, "GAME_OVER")
				r.audit()
			})
		})
	}
}

func TestAFlagAgainstABareKingIsADraw(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startTimed("4k3/8/8/8/8/8/8/Q3K3 w", time.Second, 0)
		watch := r.watch(nil, 10)
		r.play("Qa2 Kd8")
		r.flagFalls(time.Second, boarddv1.Color_COLOR_UNSPECIFIED)
		r.clocksShow("0s 1s UNSPECIFIED")
		if events := seen(watch); events != "PRESENT 1, MOVED 2, MOVED 3, FLAG_FELL 4" {
			r.Error(events)
		}
	})
}

// as makes a call from a seat, and returns the reason for a refusal or the game's state.
func (r *rig) as(color boarddv1.Color, request proto.Message) string {
	seat := actors.Seat{GameID: "g", Created: r.game().CreateTime.AsTime().UnixNano(), Color: color}
	response, err := actors.Call[proto.Message](actors.WithCaller(context.Background(), actors.Caller{Guest: true, Seat: seat}), r.Games, request)
	if refused := new(actors.Error); errors.As(err, &refused) {
		return refused.Reason
	}
	g := response.(interface{ GetGame() *boarddv1.Game }).GetGame()
	return strings.NewReplacer("STATUS_", "", "COLOR_UNSPECIFIED", "-", "COLOR_", "").Replace(fmt.Sprintf("%v ply %d draw %v back %v", g.Status, g.Ply, g.DrawOffer, g.TakebackOffer))
}

func TestOffersBetweenSeats(t *testing.T) {
	var (
		offer, back     = &boarddv1.OfferDrawRequest{GameId: "g"}, &boarddv1.OfferTakebackRequest{GameId: "g"}
		accept, decline = &boarddv1.AnswerDrawRequest{GameId: "g", Accept: true}, &boarddv1.AnswerDrawRequest{GameId: "g"}
		grant, deny     = &boarddv1.AnswerTakebackRequest{GameId: "g", Accept: true}, &boarddv1.AnswerTakebackRequest{GameId: "g"}
	)
	numbered := func(text string) proto.Message {
		return &boarddv1.MakeMoveRequest{GameId: "g", Move: text, RequestId: "1"}
	}
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "g", Seated: true})
		for i, step := range []struct {
			side    boarddv1.Color
			request proto.Message
			want    string
		}{
			{white, back, "NOTHING_TO_UNDO"},
			{black, accept, "NO_OFFER"},
			{white, offer, "ONGOING ply 0 draw WHITE back -"},
			{white, offer, "OFFER_OPEN"},
			{white, accept, "WRONG_SEAT"},
			{white, numbered("e4"), "ONGOING ply 1 draw WHITE back -"}, // the offer survives its maker's move,
			{black, numbered("e5"), "ONGOING ply 2 draw - back -"},     // and lapses on the other's
			{white, numbered("e4"), "ONGOING ply 1 draw WHITE back -"}, // each seat has its own request ids
			{black, offer, "ONGOING ply 2 draw BLACK back -"},
			{white, decline, "ONGOING ply 2 draw - back -"},

			{black, back, "ONGOING ply 2 draw - back BLACK"},
			{black, grant, "WRONG_SEAT"},
			{white, back, "OFFER_OPEN"},
			{white, deny, "ONGOING ply 2 draw - back -"},
			{black, back, "ONGOING ply 2 draw - back BLACK"},
			{white, move("Nf3"), "ONGOING ply 3 draw - back -"},
			{white, grant, "NO_OFFER"},
			{black, back, "ONGOING ply 3 draw - back BLACK"},
			{white, grant, "ONGOING ply 1 draw - back -"},
			{black, &boarddv1.RedoRequest{GameId: "g"}, "CONSENT_REQUIRED"},
			{white, back, "ONGOING ply 1 draw - back WHITE"},
			{black, grant, "ONGOING ply 0 draw - back -"},

			{black, offer, "ONGOING ply 0 draw BLACK back -"},
			{white, offer, "AGREEMENT ply 0 draw - back -"},
			{black, move("e4"), "GAME_OVER"},
		} {
			if got := r.as(step.side, step.request); got != step.want {
				r.Fatalf("step %d, %T: got %s, want %s", i, step.request, got, step.want)
			}
			r.restart()
		}
		r.audit()
	})
}

func TestTheAdminEndsGamesAndListsFilter(t *testing.T) {
	tags := func(value string) []*boarddv1.Tag { return []*boarddv1.Tag{{Name: "Event", Value: value}} }
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "a", Seated: true, White: "Åse \"the\\\" Ong", Tags: tags("Club")})
		r.must(&boarddv1.CreateGameRequest{GameId: "b", Tags: append(tags("Cup"), &boarddv1.Tag{Name: "Black", Value: "åse"})})
		r.must(&boarddv1.CreateGameRequest{GameId: "c", Tags: tags("Club")})
		r.must(&boarddv1.AbortGameRequest{GameId: "a"})
		r.must(&boarddv1.AdjudicateGameRequest{GameId: "b", Winner: black})
		r.restart()
		r.refuses(&boarddv1.AbortGameRequest{GameId: "b"}, codes.FailedPrecondition, "GAME_OVER")
		for want, request := range map[string]*boarddv1.ListGamesRequest{
			"ba": {Player: "ÅSE"},
			"ca": {Tags: tags("Club")},
			"a":  {Tags: tags("Club"), Player: "ong"},
			"cb": {Status: []boarddv1.Status{boarddv1.Status_STATUS_ONGOING, boarddv1.Status_STATUS_ADJUDICATION}},
			"":   {Tags: tags("club")},
		} {
			got := ""
			for _, game := range r.must(request).(*boarddv1.ListGamesResponse).Games {
				got += game.Id
			}
			if got != want {
				r.Errorf("%v lists %q", request, got)
			}
		}
		for id, parts := range map[string][]string{
			"a": {`[White "Åse \"the\\\" Ong"]`, `[Result "*"]`, `[Termination "abandoned"]`},
			"b": {`[Event "Cup"]`, `[Black "åse"]`, `[Result "0-1"]`, `[Termination "adjudication"]`},
			"c": {`[Date "2000.01.01"]`, `[Termination "unterminated"]`},
		} {
			pgn := r.must(&boarddv1.ExportGameRequest{GameId: id}).(*boarddv1.ExportGameResponse).Pgn
			for _, part := range parts {
				if !strings.Contains(pgn, part) {
					r.Errorf("want %s in:\n%s", part, pgn)
				}
			}
		}
		for _, bad := range []*boarddv1.CreateGameRequest{
			{White: "two\nlines"}, {Tags: []*boarddv1.Tag{{Name: "a b"}}}, {Tags: append(tags("x"), tags("y")...)},
			{TimeControl: &boarddv1.TimeControl{}}, {Lab: true, Seated: true}, {GameId: "pgn-1"}, {Tags: []*boarddv1.Tag{{Name: "variant", Value: "Atomic"}}},
		} {
			r.refuses(bad, codes.InvalidArgument, "INVALID_FIELD")
		}
	})
}

func (r *rig) importGames(pgn string) (results []*boarddv1.ImportGamesResponse, err error) {
	s := &stream[*boarddv1.ImportGamesResponse]{responses: make(chan *boarddv1.ImportGamesResponse, 100)}
	err = r.ImportGames(r.Context(), &boarddv1.ImportGamesRequest{Pgn: []byte(pgn)}, s)
	for len(s.responses) > 0 {
		results = append(results, <-s.responses)
	}
	return results, err
}

func TestAnImportGoesThroughTheSquaresAndCanBeRunAgain(t *testing.T) {
	const file = "1. e4 {best} e5 $2 (1... c5) 2. Nf3 {so} 1-0\n\n1. e4 e4 *\n\n1. d4 *\n\n1. d4 *\n"
	var deaf atomic.Bool
	bubble(t, func(r *rig) {
		deaf.Store(true)
		_, err := r.importGames(file)
		r.isRefusal(err, codes.Unavailable, "ATTEMPTS_EXHAUSTED")
		deaf.Store(false)
		for _, want := range []string{"1 false 3 ADJUDICATION; 2 bad; 3 false 1 ONGOING; 4 false 1 ONGOING; ", "1 true 3 ADJUDICATION; 2 bad; 3 true 1 ONGOING; 4 true 1 ONGOING; "} {
			r.restart()
			results, err := r.importGames(file)
			got := ""
			for _, result := range results {
				if result.Error != "" {
					got += fmt.Sprint(result.Number, " bad; ")
				} else {
					got += fmt.Sprint(result.Number, result.Existed, result.Game.Ply, " ", strings.TrimPrefix(result.Game.Status.String(), "STATUS_"), "; ")
				}
			}
			if got != want || err != nil || r.Stats().LiveGames != 0 {
				r.Errorf("got %s%v, with %+v", got, err, r.Stats())
			}
		}
		games := r.must(&boarddv1.ListGamesRequest{}).(*boarddv1.ListGamesResponse).Games
		id := games[len(games)-1].Id
		r.must(&boarddv1.UndoRequest{GameId: id})
		r.must(&boarddv1.MakeMoveRequest{GameId: id, Move: "f4"})
		pgn := r.must(&boarddv1.ExportGameRequest{GameId: id}).(*boarddv1.ExportGameResponse).Pgn
		if len(games) != 3 || !strings.Contains(strings.ReplaceAll(pgn, " ", ""), "1.e4{best}1...e5$2(1...c5)2.f4*") {
			r.Errorf("%d games; the first is now:\n%s", len(games), pgn)
		}
	}, func(c *actors.Config) {
		c.OnWake = func(_ string, post *delivery.Post) {
			post.Intercept(func(parcel delivery.Parcel) delivery.Fate {
				return delivery.Fate{Drop: deaf.Load() && actors.Describe(parcel).Name == "moveto"}
			})
		}
	})
}
