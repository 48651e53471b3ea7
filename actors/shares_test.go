package actors_test

import (
	"context"
	"fmt"
	"strings"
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

// parties starts a seated game, and returns a context for each kind of caller.
func (r *rig) parties() map[string]context.Context {
	game := r.change(&boarddv1.CreateGameRequest{GameId: "g", Seated: true, TimeControl: &boarddv1.TimeControl{Base: durationpb.New(time.Minute)}})
	seat := func(color boarddv1.Color, created int64) context.Context {
		return actors.WithCaller(r.Context(), actors.Caller{Guest: true, Seat: actors.Seat{GameID: "g", Created: created, Color: color}})
	}
	created := game.CreateTime.AsTime().UnixNano()
	r.game()
	return map[string]context.Context{
		"white": seat(white, created), "black": seat(black, created),
		"admin": r.Context(), "onlooker": actors.WithCaller(r.Context(), actors.Caller{}),
	}
}

func TestNoPartyCanTakeAnothersWatches(t *testing.T) {
	bubble(t, func(r *rig) {
		for name, ctx := range r.parties() {
			refused, before := make(chan error, 100), r.Watchers()
			for range 100 {
				go func() {
					events := &stream[*boarddv1.WatchGameResponse]{responses: make(chan *boarddv1.WatchGameResponse, 1)}
					refused <- r.WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: "g"}, events)
				}()
			}
			synctest.Wait()
			want := map[string]int64{"white": 5, "black": 5, "admin": 20, "onlooker": 20}[name]
			if got := r.Watchers() - before; got != want {
				r.Errorf("%s has %d watches, not %d", name, got, want)
			}
			r.isRefusal(<-refused, codes.ResourceExhausted, "TOO_MANY_WATCHERS")
		}
	}, func(c *actors.Config) { c.MaxWatchers = 20 })
}

func TestNothingButItsOwnMovesCanKeepASidesMoveOut(t *testing.T) {
	bubble(t, func(r *rig) {
		parties := r.parties()
		r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_HANG})
		for name, ctx := range parties {
			floods := []proto.Message{
				&boarddv1.GetGameRequest{GameId: "g"}, &boarddv1.WhatAmIRequest{GameId: "g", Square: "e2"},
				&boarddv1.AnswerDrawRequest{GameId: "g"}, &boarddv1.ClaimDrawRequest{GameId: "g"},
			}
			if name != "white" {
				floods = append(floods, move("Ke5"))
			}
			for _, request := range floods {
				if first := r.background(ctx, request); len(first) != 0 {
					r.Errorf("%s was refused its first %T: %v", name, request, <-first)
				}
				for range 32 {
					r.background(ctx, request)
				}
				r.isRefusal(<-r.background(ctx, request), codes.ResourceExhausted, "QUEUE_FULL")
			}
		}
		if err := <-r.background(parties["white"], move("e4")); err != nil {
			r.Error(err)
		}
	}, func(c *actors.Config) { c.MaxQueue = 2 })
}

func TestOffersCannotUseUpAGamesChanges(t *testing.T) {
	bubble(t, func(r *rig) {
		r.parties()
		r.as(white, move("e4"))
		for round := range 4 { // a sixteenth of the changes
			offer, answer := proto.Message(&boarddv1.OfferDrawRequest{GameId: "g"}), proto.Message(&boarddv1.AnswerDrawRequest{GameId: "g"})
			if round%2 == 1 {
				offer, answer = &boarddv1.OfferTakebackRequest{GameId: "g"}, &boarddv1.AnswerTakebackRequest{GameId: "g"}
			}
			if got := r.as(white, offer) + r.as(black, answer); strings.Count(got, "ONGOING") != 2 {
				r.Fatalf("round %d: %s", round, got)
			}
		}
		r.restart()
		got := fmt.Sprint([]string{
			r.as(white, &boarddv1.OfferDrawRequest{GameId: "g"}), r.as(white, &boarddv1.OfferTakebackRequest{GameId: "g"}),
			r.as(black, move("e5")), r.as(black, &boarddv1.OfferDrawRequest{GameId: "g"}), r.as(white, &boarddv1.OfferDrawRequest{GameId: "g"}),
		})
		// Meeting the other side's offer with one's own accepts it, and is no offer.
		if want := "[TOO_MANY_OFFERS TOO_MANY_OFFERS ONGOING ply 2 draw - back - ONGOING ply 2 draw BLACK back - AGREEMENT ply 2 draw - back -]"; got != want {
			r.Errorf("got %s", got)
		}
	}, func(c *actors.Config) { c.MaxVersion = 64 })
}

func TestTheClockOfAFullGameStandsStill(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startTimed("", 10*time.Second, 0)
		r.play("e4 e5 Nf3")
		time.Sleep(time.Hour)
		r.refuses(move("Nc6"), codes.ResourceExhausted, "TOO_MANY_CHANGES")
		r.restart()
		time.Sleep(time.Hour)
		if game := r.game(); game.Status != boarddv1.Status_STATUS_ONGOING || game.Clocks.Running != 0 || game.Version != 5 {
			r.Errorf("got %v", game)
		}
		if game := r.change(&boarddv1.AbortGameRequest{GameId: "g"}); game.Clocks.Black.AsDuration() != 10*time.Second {
			r.Errorf("got %v", game)
		}
		r.audit()
	}, func(c *actors.Config) { c.MaxVersion = 4 })
}

func TestMovesThatTheServerGivesUpOnCostNoTime(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startTimed("", 2*time.Second, 0)
		r.play("e4 e5")
		time.Sleep(time.Second)
		lossy := true
		r.post().Intercept(func(parcel delivery.Parcel) delivery.Fate {
			return delivery.Fate{Drop: lossy && actors.Describe(parcel).Name == "moveto"}
		})
		// Two that wait together are refunded once.
		first, second := r.background(r.Context(), move("Nf3")), r.background(r.Context(), move("Nf3"))
		r.isRefusal(<-first, codes.Unavailable, "ATTEMPTS_EXHAUSTED")
		r.isRefusal(<-second, codes.Unavailable, "ATTEMPTS_EXHAUSTED")
		synctest.Wait()
		lossy = false
		if game := r.play("Nf3"); game.Clocks.White.AsDuration() != time.Second {
			r.Errorf("got %v", game)
		}
	})
}

func TestAMoveWakesItsGameWhenAllLiveGamesAreBusy(t *testing.T) {
	bubble(t, func(r *rig) {
		r.must(&boarddv1.CreateGameRequest{GameId: "b"})
		r.start("", "e4")
		r.attach(100)
		r.refuses(&boarddv1.GetGameRequest{GameId: "b"}, codes.ResourceExhausted, "TOO_MANY_LIVE_GAMES")
		r.must(&boarddv1.MakeMoveRequest{GameId: "b", Move: "e4"})
	}, func(c *actors.Config) { c.MaxLiveGames = 1 })
}
