package host

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// silentJournal never answers.
type silentJournal struct{ storage.Journal }

func (silentJournal) Open(string, func(uint64, []*journalv1.Entry, error)) {}
func (silentJournal) Flags(func([]string, time.Duration, error))           {}
func (silentJournal) Graces() []api.Grace                                  { return nil }
func (silentJournal) Uptime() time.Duration                                { return 0 }

// A coordinator can stall between any two instructions, and so just as it carries out an effect.
func TestAStalledCoordinatorCannotActOverItsSuccessor(t *testing.T) {
	quiet := slog.New(slog.DiscardHandler)
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return quiet }))
	synctest.Test(t, func(t *testing.T) {
		published, answered := 0, 0
		h := New(Config{
			Journal: silentJournal{}, Idle: time.Hour, MaxLiveGames: 1, MaxQueue: 1, Clock: supervisor.SystemClock{}, Logger: quiet, System: system,
			Policy:     supervisor.Policy{Budget: 3, Backoff: time.Millisecond, HangTimeout: time.Second, ReplyTimeout: time.Second},
			Dispatcher: func() actor.Dispatcher { return dispatch.NewRunQueue(dispatch.Go) },
		}, Hooks{OnWake: func(*Game) {}, OnPublish: func(*boarddv1.GameEvent) { published++ }})
		h.Submit(t.Context(), Job{Request: &boarddv1.GetGameRequest{GameId: "g"}, Done: func(proto.Message, error) { answered++ }})
		synctest.Wait()
		g := h.Find("g")
		defer h.Release("g")
		stalled := g.currentTurn()
		stalled.server.Deliver(&supervisor.Fault{Strike: func(actor.Context) { time.Sleep(time.Minute) }})
		time.Sleep(2 * time.Minute)

		first, _ := state.FirstEntry("g", &boarddv1.CreateGameRequest{}, nil, clocks.Instant{})
		game, _, _ := state.NewReplay([]*journalv1.Entry{first}).Advance()
		act := func(from *supervisor.Child) {
			g.handleEffect(from, &hosting.Publish{Game: game})
			g.reply(from, &hosting.Reply{Call: &stalled.call.Call})
		}
		if act(stalled.server); g.Committed() != nil || published+answered != 0 {
			t.Errorf("the old coordinator has published %d times and answered %d", published, answered)
		}
		if act(g.currentTurn().server); g.Committed() == nil || published+answered != 2 {
			t.Errorf("the new coordinator has published %d times and answered %d", published, answered)
		}
	})
}
