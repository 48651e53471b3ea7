package actors_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestTimeThatTheServerLosesIsNobodys(t *testing.T) {
	for name, trouble := range map[string]func(r *rig){
		"a stalled disk": func(r *rig) {
			r.disk.set(func() { r.disk.delay = time.Minute })
			r.must(move("Nf3"))
			r.disk.set(func() { r.disk.delay = 0 })
		},
		"a game set aside": func(r *rig) {
			r.must(move("Nf3"))
			r.inject(&boarddv1.InjectFaultRequest{Actor: "b8", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "moveto", Count: 1000})
			r.refuses(move("Nc6"), codes.Unavailable, "GAME_SET_ASIDE")
			time.Sleep(r.config.SetAside)
			r.game()
			r.restart()
		},
		"a long shutdown": func(r *rig) {
			r.must(move("Nf3"))
			r.config.Journal.(*journal.Store).StopClocks()
			time.Sleep(time.Minute)
			r.restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.startTimed("", 10*time.Second, 0)
				r.play("e4 e5")
				trouble(r)
				if game := r.game(); game.Status != boarddv1.Status_STATUS_ONGOING || game.Clocks.Black.AsDuration() < 9500*time.Millisecond {
					r.Errorf("got %v", game)
				}
				r.play("Nc6")
				r.audit()
			})
		})
	}
}

func TestAGameSetAsideGivesItsTimeBackOnce(t *testing.T) {
	broken := errors.New("broken")
	// The disk's trouble begins once the game has been opened to stop its clock.
	for name, c := range map[string]struct {
		trouble func(*disk)
		then    func(*rig)
	}{
		"the stop is stored, but reports an error": {func(d *disk) { d.after = broken }, func(*rig) {}},
		"the stop fails at first": {func(d *disk) { d.before = broken }, func(r *rig) {
			time.Sleep(2 * r.config.SetAside)
			r.refuses(move("Nf3"), codes.Unavailable, "GAME_SET_ASIDE")
			r.disk.set(func() { r.disk.before = nil })
			time.Sleep(time.Second)
		}},
		"the server dies before the game is called again": {func(*disk) {}, func(r *rig) {
			time.Sleep(r.config.SetAside / 2)
			r.restartAfter(time.Hour, false)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var armed func(*journalv1.Entry)
			bubble(t, func(r *rig) {
				r.startTimed("", time.Minute, 0)
				r.play("e4 e5")
				time.Sleep(40 * time.Second)
				var once sync.Once
				armed = func(entry *journalv1.Entry) {
					if entry.Event.Kind == boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED {
						once.Do(func() { r.disk.set(func() { c.trouble(r.disk) }) })
					}
				}
				r.inject(&boarddv1.InjectFaultRequest{Actor: "g1", Fault: boarddv1.Fault_FAULT_CRASH, OnMessage: "moveto", Count: 1000})
				r.refuses(move("Nf3"), codes.Unavailable, "GAME_SET_ASIDE")
				c.then(r)
				var game *boarddv1.Game
				for game == nil {
					time.Sleep(100 * time.Millisecond)
					if response, err := r.try(&boarddv1.GetGameRequest{GameId: "g"}); err == nil {
						game = response.(*boarddv1.GetGameResponse).Game
					}
				}
				if left := game.Clocks.White.AsDuration(); left > 20*time.Second || left < 19800*time.Millisecond || game.Version != 5 {
					r.Errorf("got %v", game)
				}
				if time.Sleep(game.Clocks.Delay.AsDuration() + 21*time.Second); r.game().Status != boarddv1.Status_STATUS_TIMEOUT {
					r.Error("the clock does not run again")
				}
				r.audit()
			}, func(config *actors.Config) {
				config.Journal = spy{Journal: config.Journal, onAppend: func(entry *journalv1.Entry) {
					if armed != nil {
						armed(entry)
					}
				}}
			})
		})
	}
}

func TestAFlagFallsOnABadDiskToo(t *testing.T) {
	for name, trouble := range map[string]func(*disk){
		"full":                               func(d *disk) { d.full = actors.ErrFull },
		"stores it, and is then long broken": func(d *disk) { d.after, d.thenBroken = errors.New("broken"), true },
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.startTimed("", time.Second, 0)
				r.play("e4 e5")
				watch := r.watch(nil, 10)
				// The timekeeper's call is held up, so that the trouble meets the flag's own append.
				r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_DELAY, OnMessage: "call", Duration: durationpb.New(100 * time.Millisecond)})
				time.Sleep(1050 * time.Millisecond)
				r.disk.set(func() { trouble(r.disk) })
				time.Sleep(10 * time.Minute)
				r.disk.set(func() { r.disk.before = nil })
				if time.Sleep(2 * time.Minute); seen(watch) != "PRESENT 3, FLAG_FELL 4" {
					r.Error("the watcher has not heard")
				}
			})
		})
	}
}

func TestOnlookersCannotCrowdOutAMove(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_HANG})
		for range 32 {
			r.background(r.Context(), &boarddv1.GetGameRequest{GameId: "g"})
		}
		r.refuses(&boarddv1.GetGameRequest{GameId: "g"}, codes.ResourceExhausted, "QUEUE_FULL")
		r.must(move("e4"))
	}, func(c *actors.Config) { c.MaxQueue = 2 })
}

func TestOnlyWhatARequestMeansIsStored(t *testing.T) {
	bubble(t, func(r *rig) {
		request := &boarddv1.CreateGameRequest{
			GameId: "g", Tags: []*boarddv1.Tag{{Name: "Event"}}, TimeControl: &boarddv1.TimeControl{Base: &durationpb.Duration{Seconds: 60, Nanos: 1.5e9}},
		}
		unknown := protowire.AppendBytes(protowire.AppendTag(nil, 99, protowire.BytesType), make([]byte, 10_000))
		request.TimeControl.ProtoReflect().SetUnknown(unknown)
		request.Tags[0].ProtoReflect().SetUnknown(unknown)
		r.must(request)
		stored := r.must(&boarddv1.GetGameRequest{GameId: "g"})
		if _, err := protojson.Marshal(stored); err != nil || proto.Size(stored) > 1000 {
			r.Errorf("%d bytes: %v", proto.Size(stored), err)
		}
	})
}
