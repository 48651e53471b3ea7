package actors_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/delivery"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func (r *rig) actor(name string) *boarddv1.Actor {
	r.Helper()
	list, err := r.ListActors(r.Context(), &boarddv1.ListActorsRequest{GameId: "g"})
	if err != nil || len(list.Actors) != 65 {
		r.Fatalf("got %v, %v", list, err)
	}
	return list.Actors[slices.IndexFunc(list.Actors, func(a *boarddv1.Actor) bool { return a.Name == name })]
}

// background makes a call, and returns once everything has come to rest.
func (r *rig) background(ctx context.Context, request proto.Message) <-chan error {
	ended := make(chan error, 1)
	r.Submit(ctx, request, func(_ proto.Message, err error) { ended <- err })
	synctest.Wait()
	return ended
}

func TestAHangAtRestCostsOneGameUnderASecond(t *testing.T) {
	for _, victim := range []string{"e2", "e4", "h8", "coordinator"} {
		underBothDispatchers(t, func(r *rig) {
			r.start("", "")
			r.must(&boarddv1.CreateGameRequest{GameId: "other"})
			began := time.Now()
			r.inject(&boarddv1.InjectFaultRequest{Actor: victim, Fault: boarddv1.Fault_FAULT_HANG})
			moved := r.background(r.Context(), move("e4"))
			r.must(&boarddv1.MakeMoveRequest{GameId: "other", Move: "d4"})
			if hung := r.actor(victim); hung.State != boarddv1.ActorState_ACTOR_STATE_BUSY || time.Since(began) != 0 {
				r.Errorf("%v, and the other game waited %v", hung, time.Since(began))
			}
			if err := <-moved; err != nil || time.Since(began) > time.Second {
				r.Errorf("got %v after %v", err, time.Since(began))
			}
			r.audit()
			if a := r.actor(victim); a.Generation != 2 || a.Restarts != 1 || a.LastFailure != "hung" || r.Stats().Abandoned != 1 {
				r.Errorf("%v with %+v", a, r.Stats())
			}
		})
	}
}

func TestAllActorsCrashOneAfterAnother(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "e4 d5 exd5")
		list, _ := r.ListActors(r.Context(), &boarddv1.ListActorsRequest{GameId: "g"})
		for _, a := range append(list.Actors, slices.Repeat(list.Actors[64:], 20)...) {
			r.inject(&boarddv1.InjectFaultRequest{Actor: a.Name, Fault: boarddv1.Fault_FAULT_CRASH})
			synctest.Wait()
		}
		r.holds(map[string]string{"d5": "WHITE PAWN e4-d5xPAWN e2-e4"})
		if stats := r.Stats(); stats.Restarts != 85 || stats.Rebuilds != 0 {
			r.Errorf("%+v", stats)
		}
	})
}

func TestAGameThatKeepsFailingIsRebuiltAndThenSetAside(t *testing.T) {
	for victim, message := range map[string]string{"e7": "moveto", "coordinator": "yes"} {
		underBothDispatchers(t, func(r *rig) {
			r.start("", "e4")
			watch := r.watch(nil, 10)
			r.inject(&boarddv1.InjectFaultRequest{Actor: victim, Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: message, Count: 5})
			r.play("e5")
			if stats := r.Stats(); stats.Rebuilds != 1 || stats.SetAside != 0 {
				r.Errorf("%+v", stats)
			}

			r.must(&boarddv1.UndoRequest{GameId: "g"})
			r.inject(&boarddv1.InjectFaultRequest{Actor: victim, Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: message, Count: 1000})
			r.refuses(move("e6"), codes.Unavailable, "GAME_SET_ASIDE")
			if refused := r.refuses(move("e6"), codes.Unavailable, "GAME_SET_ASIDE"); !strings.Contains(refused, victim+" crashed") {
				r.Error(refused)
			}
			r.must(&boarddv1.CreateGameRequest{GameId: "other"})
			r.must(&boarddv1.MakeMoveRequest{GameId: "other", Move: "d4"})

			time.Sleep(r.config.SetAside)
			r.play("e6")
			r.audit()
			if events := seen(watch); events != "PRESENT 2, MOVED 3, UNDONE 4, MOVED 5" || r.Stats().Rebuilds != 3 {
				r.Errorf("the watcher saw %s, with %+v", events, r.Stats())
			}
		})
	}
}

func TestAPanicInAReplayCostsOneGame(t *testing.T) {
	poison := func(entry *journalv1.Entry) {
		if entry.Event.Kind == boarddv1.EventKind_EVENT_KIND_DRAW_OFFERED {
			entry.Event.Game.DrawOffer = 99 // a colour that indexes nothing
		}
	}
	bubble(t, func(r *rig) {
		r.start("", "e4")
		r.must(&boarddv1.OfferDrawRequest{GameId: "g"})
		r.Release("g")
		if why := r.refuses(move("e5"), codes.Unavailable, "GAME_SET_ASIDE"); !strings.Contains(why, "index out of range") {
			r.Error(why)
		}
		r.must(&boarddv1.CreateGameRequest{GameId: "other"})
		r.must(&boarddv1.MakeMoveRequest{GameId: "other", Move: "d4"})
	}, func(c *actors.Config) { c.Journal = spy{Journal: c.Journal, onOpen: poison} })
}

func TestACoordinatorThatWakesFromAHangChangesNothing(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "")
		watch := r.watch(nil, 10)
		r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_HANG, OnMessage: "appended", Duration: durationpb.New(time.Minute)})
		r.play("e4 e5 Nf3")
		before := r.Watermark("g")
		if time.Sleep(2 * time.Minute); r.Watermark("g") != before || before.Version != 4 || seen(watch) != "PRESENT 1, MOVED 2, MOVED 3, MOVED 4" {
			r.Errorf("%v became %v", before, r.Watermark("g"))
		}
	})
}

func TestSlowActorsAreLeftAlone(t *testing.T) {
	underBothDispatchers(t, func(r *rig) {
		r.start("", "")
		for _, name := range []string{"e2", "e4", "coordinator"} {
			for _, message := range map[bool][]string{false: {"testmove", "moveto", "what_am_i", "i_am", "replace"}, true: {"call", "yes", "changed", "appended"}}[name == "coordinator"] {
				r.inject(&boarddv1.InjectFaultRequest{Actor: name, Fault: boarddv1.Fault_FAULT_HANG, OnMessage: message, Duration: durationpb.New(400 * time.Millisecond)})
			}
		}
		began := time.Now()
		r.play("e4")
		if stats := r.Stats(); time.Since(began) < 3*time.Second || stats.Restarts+stats.Timeouts != 0 {
			r.Errorf("took %v, with %+v", time.Since(began), stats)
		}
	})
}

func TestGamesSleepAndWake(t *testing.T) {
	bubble(t, func(r *rig) {
		before := r.start("", "e4 d5 exd5 Qxd5")
		watch := r.watch(nil, 10)
		time.Sleep(r.config.Idle / 2)
		r.must(&boarddv1.CreateGameRequest{GameId: "b"})
		r.must(&boarddv1.GetGameRequest{GameId: "b"})
		time.Sleep(r.config.Idle * 4 / 5)
		if live := r.Stats().LiveGames; live != 1 {
			r.Errorf("%d games are live", live)
		}
		if !proto.Equal(r.game(), before) {
			r.Errorf("woke as %v", r.game())
		}
		r.must(&boarddv1.UndoRequest{GameId: "g"})
		r.holds(map[string]string{"d5": "WHITE PAWN e4-d5xPAWN e2-e4", "d8": "BLACK QUEEN"})
		if events := seen(watch); events != "PRESENT 5, UNDONE 6" {
			r.Errorf("the watcher saw %s", events)
		}
	})
}

// finishGames plays 100 new games to their end.
func (r *rig) finishGames() {
	for range 100 {
		id := r.change(&boarddv1.CreateGameRequest{}).Id
		r.must(&boarddv1.ResignRequest{GameId: id})
	}
}

func TestOnlyTheLatestFinishedGamesStayLive(t *testing.T) {
	bubble(t, func(r *rig) {
		wantLive := func(want int64, why string) {
			r.Helper()
			if live := r.Stats().LiveGames; live != want {
				r.Errorf("%d games are live, and not %d, %s", live, want, why)
			}
		}
		r.maxGames = 1000
		r.restart()
		mated := r.start("", "f3 e5 g4 Qh4")
		r.finishGames()
		wantLive(64, "after 101 have ended")
		if !proto.Equal(r.game(), mated) {
			r.Errorf("woke as %v", r.game())
		}
		r.finishGames()
		wantLive(65, "after one has been woken to be read")

		r.must(&boarddv1.UndoRequest{GameId: "g"})
		r.play("Qh4")
		r.must(&boarddv1.UndoRequest{GameId: "g"})
		r.finishGames()
		wantLive(65, "when one has ended and goes on again")

		for range 10 {
			r.play("Qh4")
			r.must(&boarddv1.UndoRequest{GameId: "g"})
		}
		wantLive(64, "when one has ended many times")

		r.attach(1000)
		r.play("Qh4")
		r.finishGames()
		wantLive(65, "while one has a debugger")
	})
}

func TestLimitsRefuseAtOnce(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4")
		r.must(&boarddv1.CreateGameRequest{GameId: "b"})
		r.must(&boarddv1.GetGameRequest{GameId: "b"}) // puts g to sleep
		r.game()
		r.watch(nil, 10)
		r.isRefusal(<-r.watch(nil, 10).ended, codes.ResourceExhausted, "TOO_MANY_WATCHERS")

		began := time.Now()
		r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_HANG})
		impatient, leave := context.WithCancel(r.Context())
		first, second := r.background(r.Context(), move("e5")), r.background(impatient, move("a3"))
		r.refuses(move("Nf3"), codes.ResourceExhausted, "QUEUE_FULL")
		r.refuses(&boarddv1.GetGameRequest{GameId: "b"}, codes.ResourceExhausted, "TOO_MANY_LIVE_GAMES")
		leave()
		third := r.background(r.Context(), move("Nf3"))
		if time.Since(began) != 0 || !errors.Is(<-second, context.Canceled) || <-first != nil || <-third != nil {
			r.Errorf("got %v after %v", r.game(), time.Since(began))
		}
		r.refuses(move("Nc6"), codes.ResourceExhausted, "TOO_MANY_CHANGES")
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		for range 48 {
			r.must(&boarddv1.CreateGameRequest{})
		}
		r.refuses(&boarddv1.CreateGameRequest{}, codes.ResourceExhausted, "JOURNAL_FULL")
		r.must(&boarddv1.DeleteGameRequest{GameId: "b"})
		r.must(&boarddv1.CreateGameRequest{})
	}, func(c *actors.Config) { c.MaxLiveGames, c.MaxQueue, c.MaxWatchers, c.MaxVersion = 1, 2, 1, 4 })
}

func TestBadFaults(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		drop := boarddv1.Fault_FAULT_DROP
		for _, fault := range []*boarddv1.InjectFaultRequest{
			{Actor: "supervisor", Fault: drop}, {Actor: "e2"}, {Actor: "e2", Fault: drop, OnMessage: "appended"},
			{Actor: "e2", Fault: drop, Count: 1001}, {Actor: "e2", Fault: drop, Duration: durationpb.New(time.Hour)},
		} {
			fault.GameId = "g"
			r.isRefusal(r.InjectFault(r.Context(), fault), codes.InvalidArgument, "INVALID_FIELD")
		}
		for range 64 {
			r.inject(&boarddv1.InjectFaultRequest{Actor: "a3", Fault: drop})
		}
		r.isRefusal(r.InjectFault(r.Context(), &boarddv1.InjectFaultRequest{GameId: "g", Actor: "a3", Fault: drop}), codes.ResourceExhausted, "TOO_MANY_FAULTS")
	})
}

func TestWatchResumesFromAnyVersion(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4 e5")
		r.restart()
		whole, rest, none := r.watch(proto.Uint64(0), 10), r.watch(proto.Uint64(2), 10), r.watch(proto.Uint64(3), 10)
		ahead := r.watch(proto.Uint64(4), 10)
		r.must(&boarddv1.ResignRequest{GameId: "g"})
		r.must(&boarddv1.DeleteGameRequest{GameId: "g"})
		for watch, want := range map[*stream[*boarddv1.WatchGameResponse]]string{
			whole: "CREATED 1, MOVED 2, MOVED 3, RESIGNED 4", rest: "MOVED 3, RESIGNED 4", none: "RESIGNED 4",
			ahead: "RESET 3, PRESENT 3, RESIGNED 4",
		} {
			r.isRefusal(<-watch.ended, codes.NotFound, "GAME_NOT_FOUND")
			if got := seen(watch); got != want {
				r.Errorf("got %s, want %s", got, want)
			}
		}
		r.refuses(move("Nf3"), codes.NotFound, "GAME_NOT_FOUND")
	})
}

func TestSlowWatchersHoldUpNobody(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "e4")
		slow := r.watch(nil, 0)
		messages := &stream[*boarddv1.WatchMessagesResponse]{make(chan *boarddv1.WatchMessagesResponse), make(chan error, 1)}
		go func() {
			messages.ended <- r.WatchMessages(r.Context(), &boarddv1.WatchMessagesRequest{GameId: "g"}, messages)
		}()
		synctest.Wait()
		for range 600 {
			r.must(&boarddv1.UndoRequest{GameId: "g"})
			r.play("e4")
		}

		version := uint64(1)
		for len(slow.ended) == 0 {
			if event := <-slow.responses; event.Game.Version != version+1 {
				r.Fatalf("version %d follows %d", event.Game.Version, version)
			}
			version++
			synctest.Wait()
		}
		r.isRefusal(<-slow.ended, codes.ResourceExhausted, "SLOW_WATCHER")
		if events := seen(r.watch(&version, 1000)); !strings.HasSuffix(events, "MOVED 1202") || strings.Count(events, ",") != int(1201-version) {
			r.Errorf("resumed after %d with %s", version, events)
		}

		var missed uint64
		for range 1025 { // the buffer, and the one that was being sent
			missed += (<-messages.responses).Missed
		}
		r.game()
		const sent = 600*(7+11+1) + 1 // in each round an undo, a move and a GetGame; and the second watch's GetGame
		if last := <-messages.responses; missed+last.Missed != sent-1025 || last.Message.Detail != "GetGame" {
			r.Errorf("got %v", last)
		}
	})
}

func TestCloseLetsCallsFinishAndRefusesNewOnes(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		watch := r.watch(nil, 10)
		r.disk.set(func() { r.disk.delay = time.Second })
		first, second := r.background(r.Context(), move("e4")), r.background(r.Context(), move("e5"))
		go r.close()
		synctest.Wait()
		r.refuses(move("Nf3"), codes.Unavailable, "SHUTTING_DOWN")
		r.isRefusal(<-watch.ended, codes.Unavailable, "SHUTTING_DOWN")
		if err := errors.Join(<-first, <-second); err != nil || seen(watch) != "PRESENT 1, MOVED 2, MOVED 3" {
			r.Errorf("got %v", err)
		}
	})
}

// The answer "no such game" is on its way to the coordinator as the game is created.
func TestAGameIsFoundOnceItIsCreated(t *testing.T) {
	bubble(t, func(r *rig) {
		r.background(r.Context(), &boarddv1.GetGameRequest{GameId: "g"})
		r.start("", "e4")
	}, func(c *actors.Config) {
		c.OnWake = func(_ string, post *delivery.Post) {
			post.Intercept(func(parcel delivery.Parcel) (fate delivery.Fate) {
				if actors.Describe(parcel).Name == "opened" {
					fate.Delay = 10 * time.Millisecond
				}
				return fate
			})
		}
	})
}
