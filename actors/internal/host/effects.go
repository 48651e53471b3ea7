package host

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/storage"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
	"github.com/boardd/boardd/supervisor"
)

// coordinatorActor runs a coordinator's steps, and carries out their effects.
// Its Receive takes the host's locks, which are only ever held briefly.
// It never waits for a disk or for another actor.
type coordinatorActor struct {
	game  *Game
	tree  *Tree
	self  *supervisor.Child
	state hosting.State
	clock hosting.Clock    // It is made once, since a method value is an allocation.
	room  [4]square.Letter // enough for any step of a move

	// For the watchdog. A slow disk is not a lost message, so it times an
	// exchange with the journal only once the journal has answered.
	awaited, atJournal atomic.Pointer[actorv1.Stamp]

	asked atomic.Uint64 // the sequence number of the latest request that the journal has taken
}

func (a *coordinatorActor) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return // news of the actor's own life; the supervisor's word is what starts it
	}
	a.game.Post.Receiving(a.self, ctx.Message(), a.state.Ignores)
	effects, err := a.state.Step(a.clock, ctx.Message(), a.room[:0])
	stamp := a.state.Coordinator().Awaits()
	a.awaited.Store(stamp)
	if stamp != nil {
		a.tree.Watch()
	}
	for _, effect := range effects {
		if !a.self.Retired() { // or it has hung, and its successor has the game
			a.carryOut(effect)
		}
	}
	clear(a.room[:])
	if err != nil {
		panic(err)
	}
}

// readClock is a [hosting.Clock].
func (s *services) readClock(withUptime bool) clocks.Instant {
	if withUptime {
		return s.Now()
	}
	return clocks.Instant{Wall: s.Clock.Now()}
}

func (a *coordinatorActor) carryOut(effect square.Letter) {
	switch effect.To {
	case coordinator.Self:
		a.self.Deliver(effect.Message)
	case coordinator.Journal:
		a.game.Post.Offer(coordinator.Self, coordinator.Journal, effect.Message, (*journalCaller)(a))
	case coordinator.Client:
		a.game.reply(a.self, effect.Message.(*hosting.Reply))
	case coordinator.Observer:
		a.game.handleEffect(a.self, effect.Message)
	default:
		(*sender)(a.self).Send(effect.To, effect.Message)
	}
}

// journalCaller is the journal, as the recipient of one coordinator's requests.
type journalCaller coordinatorActor

// Deliver passes a request on to the journal, unless it must be ignored.
func (j *journalCaller) Deliver(request any) {
	stamp := request.(interface{ GetStamp() *actorv1.Stamp }).GetStamp()
	objection := j.admit(request, stamp)
	j.game.Post.Receiving(j, request, func(any) string { return objection })
	if objection == "" {
		(*coordinatorActor)(j).callJournal(request, stamp)
	}
}

// admit returns the reason to ignore a request, or "" if there is none. A debugger can make
// a request late, or repeat it, and the epoch does not make every such request harmless.
func (j *journalCaller) admit(request any, stamp *actorv1.Stamp) (objection string) {
	_, opens := request.(*coordinator.Open)
	switch {
	case j.tree.Context().Err() != nil:
		// The game may have new actors by now, here or in another process, and an open would fence them off.
		return "the game has stopped all the actors that it had then"
	case opens && j.self.Retired():
		// It would fence off the successor.
		return "the coordinator that sent it is gone"
	case raise(&j.asked, stamp.Sequence):
		return ""
	default:
		// A copy of an append could store a change that the journal has refused.
		return "the journal has already taken this request, or a later one"
	}
}

// callJournal passes a request to the journal. The answer comes on some other
// goroutine, which does no more with it than post it to the coordinator.
func (a *coordinatorActor) callJournal(request any, stamp *actorv1.Stamp) {
	g := a.game
	if stamp == a.awaited.Load() { // or it is late, and must not pass for the request that is awaited
		a.atJournal.Store(stamp)
	}
	a.tree.unanswered.Add(1)
	switch r := request.(type) {
	case *coordinator.Open:
		g.open(a.self, func(epoch uint64, entries []*journalv1.Entry, err error) {
			if err == nil {
				g.noteStored(uint64(len(entries)))
			}
			a.answer(stamp, &hosting.Opened{Exchange: r.Exchange, Epoch: epoch, Entries: entries, Err: err})
		})
	case *hosting.Read:
		g.Journal.Read(g.ID, r.From, r.Limit, func(entries []*journalv1.Entry, err error) {
			a.answer(stamp, &hosting.Entries{Exchange: r.Exchange, Entries: entries, Err: err})
		})
	case *hosting.Append:
		g.Journal.Append(r.Epoch, r.Entry, func(err error) {
			a.game.onAppended(r.Entry, err)
			a.answer(r.Stamp, &coordinator.Appended{Exchange: r.Exchange, Err: err})
		})
	}
}

func (a *coordinatorActor) answer(stamp *actorv1.Stamp, message any) {
	a.game.Post.Send(coordinator.Journal, coordinator.Self, message, a.self)
	a.atJournal.CompareAndSwap(stamp, nil)
	a.tree.unanswered.Add(-1)
	a.tree.Watch()
}

// onAppended does what an append calls for even if its coordinator never hears of it.
func (g *Game) onAppended(entry *journalv1.Entry, err error) {
	g.timekeeper.expect(time.Duration(entry.FlagNanos))
	switch {
	case err == nil:
		g.noteStored(entry.Event.Game.Version)
		if entry.Event.Move != nil && entry.Event.Kind != boarddv1.EventKind_EVENT_KIND_REPLACED {
			g.counters.moves.Add(1)
		}
		if entry.Event.Game.Status != boarddv1.Status_STATUS_ONGOING {
			g.onFinished(g.ID)
		}
		if endsGame(entry.Event) {
			g.counters.finished.Add(1)
		}
		g.counters.moves.Add(int64(len(entry.Moves)))
	case !errors.Is(err, storage.ErrFull) && !errors.Is(err, storage.ErrFenced):
		g.timekeeper.call(g.ID) // it may be stored all the same, and then watchers must hear
	}
}

// noteStored never lowers the version, since a replaced coordinator's answer may come late.
func (g *Game) noteStored(version uint64) { raise(&g.stored, version) }

// raise sets a number to a value, if that is higher, and reports whether it was.
func raise(number *atomic.Uint64, value uint64) bool {
	for {
		old := number.Load()
		if old >= value {
			return false
		}
		if number.CompareAndSwap(old, value) {
			return true
		}
	}
}

// handleEffect carries out an effect that is addressed to the host.
func (g *Game) handleEffect(from *supervisor.Child, effect any) {
	switch e := effect.(type) {
	case hosting.Serving:
		g.currentTurn().tell(effect)
		g.observe(effect)
	case *hosting.Publish:
		if g.ifCurrent(from, func() { g.committed.Store(e) }) {
			g.observe(effect)
			g.OnPublish(e.Game.LastEntry().Event)
			g.resize(e.Game.Size(), true)
		}
	case coordinator.Rested:
		g.observe(effect)
		g.ifCurrent(from, func() {
			if len(g.calls) == 0 { // or a repair after each failure would keep a failing call going for ever
				g.completed()
			}
		})
	case hosting.Close:
		g.evict(g, from, e.Err)
	case *coordinator.Failed:
		g.Logger.Debug("an attempt failed", "game", g.ID, "cause", e.Cause, "attempt", e.Attempt)
		g.currentTurn().tell(effect)
	case coordinator.TimedOut:
		g.counters.timeouts.Add(1)
	case coordinator.RolledBack:
		g.counters.rollbacks.Add(1)
		g.currentTurn().tell(effect)
	}
}

// isCurrent reports whether an actor still speaks for the game. It needs the
// game's lock, which a successor must take too before it can have any effect.
func (g *Game) isCurrent(child *supervisor.Child) bool {
	return g.tree != nil && child.Owner() == supervisor.Owner(g.tree) && !child.Retired()
}

func (g *Game) ifCurrent(child *supervisor.Child, do func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	current := g.isCurrent(child)
	if current {
		do()
	}
	return current
}
