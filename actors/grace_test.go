package actors_test

import (
	"errors"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const longestGrace = 2 * time.Minute

// bulletGame is a game with 10 s clocks, in which White has thought for 4 s about the second move.
func (r *rig) bulletGame(seated bool) (as func(side boarddv1.Color, request proto.Message) *boarddv1.Game) {
	created := r.change(&boarddv1.CreateGameRequest{GameId: "g", Seated: seated, TimeControl: &boarddv1.TimeControl{Notation: "10"}})
	as = func(side boarddv1.Color, request proto.Message) *boarddv1.Game {
		r.Helper()
		ctx := r.Context()
		if seated {
			ctx = actors.WithCaller(ctx, actors.Caller{Seat: actors.Seat{GameID: "g", Created: created.CreateTime.AsTime().UnixNano(), Color: side}})
		}
		response, err := actors.Call[proto.Message](ctx, r.Games, request)
		if err != nil {
			r.Fatal(err)
		}
		return response.(interface{ GetGame() *boarddv1.Game }).GetGame()
	}
	as(white, move("e4"))
	as(black, move("e5"))
	time.Sleep(4 * time.Second)
	return as
}

var look = &boarddv1.GetGameRequest{GameId: "g"}

func TestAClockStandsAfterAnOutageUntilItsPlayerCouldBeBack(t *testing.T) {
	const outage, left = 31 * time.Second, 6 * time.Second
	for name, c := range map[string]struct {
		then  func(r *rig, as func(boarddv1.Color, proto.Message) *boarddv1.Game)
		falls time.Duration
	}{
		"nobody comes back": {func(*rig, func(boarddv1.Color, proto.Message) *boarddv1.Game) {}, outage + left},
		"the other side and the arbiter look, and offer": {func(r *rig, as func(boarddv1.Color, proto.Message) *boarddv1.Game) {
			time.Sleep(10 * time.Second)
			as(black, look)
			as(black, &boarddv1.OfferDrawRequest{GameId: "g"})
			r.clocksShow("6s 10s WHITE")
			if delay := r.game().Clocks.Delay.AsDuration(); delay != outage-10*time.Second {
				r.Errorf("the clock is shown to stand for %v", delay)
			}
		}, outage - 10*time.Second + left},
		"the side calls": {func(r *rig, as func(boarddv1.Color, proto.Message) *boarddv1.Game) {
			time.Sleep(20 * time.Second)
			if clocks := as(white, look).Clocks; clocks.White.AsDuration() != left || clocks.Delay != nil {
				r.Errorf("got %v", clocks)
			}
		}, left},
		"a change is stored midway, and the game is read again": {func(r *rig, as func(boarddv1.Color, proto.Message) *boarddv1.Game) {
			time.Sleep(20 * time.Second)
			as(black, &boarddv1.OfferDrawRequest{GameId: "g"})
			r.restart()
		}, outage - 20*time.Second + left},
		"the server stops again": {func(r *rig, _ func(boarddv1.Color, proto.Message) *boarddv1.Game) {
			time.Sleep(outage + time.Second)
			r.restartAfter(5*time.Second, true)
		}, 5*time.Second + left - time.Second},
		"the arbiter stops the clocks meanwhile": {func(r *rig, _ func(boarddv1.Color, proto.Message) *boarddv1.Game) {
			time.Sleep(time.Second)
			r.must(&boarddv1.StopClocksRequest{GameId: "g"})
			time.Sleep(outage)
			r.must(&boarddv1.RestartClocksRequest{GameId: "g"})
		}, left},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				as := r.bulletGame(true)
				r.restartAfter(outage, true)
				c.then(r, as)
				r.flagFalls(c.falls, black)
			})
		})
	}
}

// The timekeeper looks at a game now and then during a grace, and a side may call just after a look.
func TestAFlagFallsOnTimeWheneverItsSideComesBack(t *testing.T) {
	for away := time.Second; away < 15*time.Second; away += 700 * time.Millisecond {
		bubble(t, func(r *rig) {
			as := r.bulletGame(true)
			r.restartAfter(time.Minute, true)
			time.Sleep(away)
			as(white, look)
			r.flagFalls(6*time.Second, black)
		})
	}
}

func TestEachSideComesBackByItself(t *testing.T) {
	for _, seated := range []bool{false, true} {
		bubble(t, func(r *rig) {
			as := r.bulletGame(seated)
			r.restartAfter(time.Hour, true)
			time.Sleep(time.Minute)
			r.clocksShow("6s 10s WHITE")
			as(white, &boarddv1.MakeMoveRequest{GameId: "g", Move: "Nf3", ExpectedVersion: proto.Uint64(3)})
			time.Sleep(30 * time.Second)
			as(black, move("Nc6"))
			r.clocksShow("6s 10s WHITE")
			r.flagFalls(6*time.Second, black)
		})
	}
}

func TestAFailedDiskIsAnOutage(t *testing.T) {
	bubble(t, func(r *rig) {
		r.bulletGame(false)
		r.disk.set(func() { r.disk.before = errors.New("the disk has failed") })
		time.Sleep(time.Minute)
		r.disk.set(func() { r.disk.before = nil })
		time.Sleep(50 * time.Second)
		if game := r.play("Nf3"); game.Clocks.White.AsDuration() < 5*time.Second {
			r.Errorf("got %v", game.Clocks)
		}
	})
}

func TestAGameThatIsYoungerThanAnOutageHasNoGrace(t *testing.T) {
	bubble(t, func(r *rig) {
		r.restartAfter(time.Hour, true)
		r.must(&boarddv1.CreateGameRequest{GameId: "g", FirstMoveTimeout: seconds(5)})
		time.Sleep(6 * time.Second)
		if game := r.listed(); game.Status != boarddv1.Status_STATUS_ABORTED {
			r.Errorf("got %v", game)
		}
	})
}

func TestAGameThatIsSetAsideKeepsItsGrace(t *testing.T) {
	bubble(t, func(r *rig) {
		r.bulletGame(false)
		r.restartAfter(time.Minute, true)
		time.Sleep(20 * time.Second)
		r.inject(&boarddv1.InjectFaultRequest{Actor: "g1", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "moveto", Count: 1000})
		r.refuses(move("Nf3"), codes.Unavailable, "GAME_SET_ASIDE")
		time.Sleep(r.config.SetAside + time.Second)
		r.clocksShow("6s 10s WHITE")
	})
}

// A crash sets the uptime back to when a clock last ran, which may be long before a game's creation.
func TestAGameThatBeginsAfterACrashHasItsGrace(t *testing.T) {
	bubble(t, func(r *rig) {
		time.Sleep(time.Hour)
		r.startTimed("", 10*time.Second, 0)
		r.restartAfter(0, false)
		r.think(time.Second, "e4 e5")
		r.restartAfter(time.Minute, true)
		r.flagFalls(time.Minute+10*time.Second, black)
	})
}

func TestACrashDoesNotUseUpTheNextGrace(t *testing.T) {
	bubble(t, func(r *rig) {
		r.startTimed("", 10*time.Second, 0)
		r.restartAfter(time.Hour, true)
		r.think(time.Minute, "e4")
		r.restartAfter(0, false)
		r.think(time.Second, "e5")
		r.restartAfter(30*time.Second, true)
		r.flagFalls(40*time.Second, black)
	})
}
