package actors_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// shared sets Sharing, with a Head that takes 20 ms.
func shared(c *actors.Config) {
	store := c.Journal.(*journal.Store)
	c.Sharing = &actors.Sharing{Head: func(id string, done func(epoch, version uint64, err error)) {
		time.AfterFunc(20*time.Millisecond, func() { store.Head(id, done) })
	}}
}

// neighbour returns a second process on the same journal.
func (r *rig) neighbour() *rig {
	other := &rig{T: r.T, Games: actors.New(r.config), config: r.config, disk: r.disk}
	r.Cleanup(other.close)
	return other
}

func TestARefusedMoveIsNotCommittedWhileItsOwnerIsConfirmed(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		r.inject(&boarddv1.InjectFaultRequest{Actor: "coordinator", Fault: boarddv1.Fault_FAULT_REPEAT, OnMessage: "call", Duration: durationpb.New(10 * time.Millisecond)})
		early := r.background(r.Context(), move("e7e5"))
		time.Sleep(time.Millisecond)
		r.must(move("e4"))
		r.isRefusal(<-early, codes.FailedPrecondition, "WRONG_TURN")
		if time.Sleep(time.Second); r.game().Version != 2 {
			r.Errorf("got %v", r.game())
		}
	}, shared)
}

func TestAStaleOwnerNeitherAnswersNorAppends(t *testing.T) {
	bubble(t, func(a *rig) {
		b := a.neighbour()
		a.start("", "e4")
		watch := a.watch(nil, 10)
		time.Sleep(time.Second)
		b.play("e5")
		a.refuses(&boarddv1.GetGameRequest{GameId: "g"}, codes.Unavailable, actors.GameMoved)
		a.play("Nf3")
		b.refuses(move("Nc3"), codes.Unavailable, actors.GameMoved) // an append
		b.play("Nc6")
		a.refuses(move("Bb5"), codes.Unavailable, actors.GameMoved) // a refusal
		time.Sleep(2 * time.Second)
		if events := seen(watch); events != "PRESENT 2, MOVED 3, MOVED 4, MOVED 5" {
			a.Errorf("the watcher saw %s", events)
		}
		b.audit()
	}, shared)
}

func TestALateCopyOfARefusedChangeIsTurnedBack(t *testing.T) {
	bubble(t, func(r *rig) {
		r.start("", "")
		send := func(mark actors.Watermark, text string) error {
			return <-r.background(actors.WithWatermark(r.Context(), mark), &boarddv1.MakeMoveRequest{GameId: "g", Move: text, RequestId: text})
		}
		old := r.Watermark("g")
		r.isRefusal(send(old, "e7e5"), codes.FailedPrecondition, "WRONG_TURN")
		for i := range 300 { // more than a coordinator tells apart
			r.isRefusal(send(old, fmt.Sprint("nonsense", i)), codes.InvalidArgument, "UNREADABLE_MOVE")
		}
		r.play("e4")
		r.isRefusal(send(old, "e7e5"), codes.Unavailable, actors.GameMoved)
		if err := send(r.Watermark("g"), "e7e5"); err != nil {
			r.Error(err)
		}
	}, shared)
}

func TestTimeIsRefundedOnceThoughAnotherProcessRestartsTheClock(t *testing.T) {
	var onStop func()
	bubble(t, func(a *rig) {
		b := a.neighbour()
		a.startTimed("", 2*time.Minute, 0)
		a.play("e4 e5")
		time.Sleep(40 * time.Second)
		onStop = sync.OnceFunc(func() { a.disk.set(func() { a.disk.after = errors.New("broken") }) })
		a.inject(&boarddv1.InjectFaultRequest{Actor: "g1", Fault: boarddv1.Fault_FAULT_HANG, OnMessage: "moveto", Count: 1000})
		a.refuses(move("Nf3"), codes.Unavailable, "GAME_SET_ASIDE")
		restarted := b.game()
		time.Sleep(2 * time.Second)
		b.Release("g")
		if later := b.game(); later.Version != restarted.Version || later.Clocks.White.AsDuration() > 78*time.Second {
			a.Errorf("%v became %v", restarted, later)
		}
	}, shared, func(c *actors.Config) {
		c.Journal = spy{Journal: c.Journal, onAppend: func(entry *journalv1.Entry) {
			if entry.Event.Kind == boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED {
				onStop()
			}
		}}
	})
}
