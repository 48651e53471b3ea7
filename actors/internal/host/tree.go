package host

import (
	"errors"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/stepper"
	"github.com/boardd/boardd/piece"
	"github.com/boardd/boardd/square"
	"github.com/boardd/boardd/supervisor"
)

// ChildNames names a tree's children by their address: the squares, and then the coordinator.
var ChildNames = func() (names []string) {
	for address := range coordinator.Self + 1 {
		names = append(names, coordinator.Name(address))
	}
	return names
}()

// Tree is one game's supervisor with its 65 children, and their [supervisor.Owner].
// A game gets a new tree each time it wakes or is rebuilt.
type Tree struct {
	*supervisor.Tree
	game        *Game
	coordinator atomic.Pointer[coordinatorActor]
	unanswered  atomic.Int32 // requests that the journal is working on, of any of the tree's coordinators
}

func newTree(g *Game) *Tree {
	t := &Tree{game: g}
	t.Tree = supervisor.New(g.System, supervisor.Spec{
		Names: ChildNames, Policy: g.Policy, Owner: t,
		Overloaded: g.Overloaded, Clock: g.Clock, Dispatcher: g.Dispatcher(), Counters: &g.counters.Counters,
	})
	return t
}

// sender is an actor's way to the rest of its game.
type sender supervisor.Child

// Send posts a message to another actor of the game.
func (s *sender) Send(to square.Address, message any) {
	if self := (*supervisor.Child)(s); !self.Retired() {
		t := self.Owner().(*Tree)
		t.game.Post.Send(self.Index(), to, message, t.Child(to))
	}
}

// Receiving gives a square's receipt, as a [square.Witness].
func (s *sender) Receiving(message any, state *square.State) {
	self := (*supervisor.Child)(s)
	self.Owner().(*Tree).game.Post.Receiving(self, message, func(message any) string { return state.Ignores(message) })
}

// Signal sends a message of the supervisor's, which no fault can touch.
func (t *Tree) Signal(to square.Address, message any) {
	t.game.Post.Show(coordinator.Supervisor, to, message, t.Child(to))
}

// NewActor makes a square or a coordinator.
func (t *Tree) NewActor(child *supervisor.Child) actor.Actor {
	if child.Index() != coordinator.Self {
		return square.NewActor(piece.Square(child.Index()), (*sender)(child))
	}
	g := t.game
	a := &coordinatorActor{game: g, tree: t, self: child, clock: g.readClock, state: hosting.New(hosting.Config{
		GameID: g.ID, MaxVersion: uint64(g.MaxVersion), Shared: g.Sharing != nil,
		// Two more than the budget, so that a square that keeps crashing meets
		// the supervisor's limit first, and the game is rebuilt.
		Config: coordinator.Config{Incarnation: uint32(child.Generation()), MaxAttempts: g.Policy.Budget + 2},
	})}
	t.coordinator.Store(a)
	return a
}

// Started tells the coordinator of a new actor. The first squares are no news:
// the first coordinator starts after them, and syncs them all.
func (t *Tree) Started(child *supervisor.Child) {
	if child.Generation() > 1 || child.Index() == coordinator.Self {
		news := &coordinator.Restarted{Address: child.Index()}
		if exit := child.LastExit(); exit != nil {
			news.Exit = exit.String()
			news.BadOrder, _ = exit.Reason.(*square.BadOrder)
		}
		t.Signal(coordinator.Self, news)
	}
	if child.Index() == coordinator.Self {
		t.game.currentTurn().hand()
	}
}

// Exited counts and logs the end of an actor.
func (t *Tree) Exited(child *supervisor.Child, exit supervisor.Exit) {
	g := t.game
	g.counters.restarts.Add(1)
	g.currentTurn().tell(Exited{child.Index(), exit})
	log := g.Logger.With("game", g.ID, "actor", child.Name(), "generation", child.Generation(), "exit", exit.String())
	switch reason, _ := exit.Reason.(error); {
	case !exit.IsFailure():
		log.Debug("an actor ended")
	case exit.Stack == "" || errors.Is(reason, stepper.ErrInjected):
		log.Warn("an actor failed")
	default:
		log.Error("an actor failed", "stack", exit.Stack)
	}
}

// GaveUp has the game rebuilt.
func (t *Tree) GaveUp(name string, exit supervisor.Exit) { t.game.rebuild(t, name+" "+exit.String()) }

// Awaited returns the coordinator's open exchange, whose stamp is nil if it has
// none, and whether the journal has yet to answer it.
func (t *Tree) Awaited() (exchange coordinator.Exchange, atJournal bool) {
	if a := t.coordinator.Load(); a != nil {
		exchange.Stamp = a.awaited.Load()
		atJournal = exchange.Stamp != nil && exchange.Stamp == a.atJournal.Load()
	}
	return exchange, atJournal
}

// Settled reports whether the actors and the journal have done all that they can with what has been delivered.
func (t *Tree) Settled() bool { return t.Tree.Settled() && t.unanswered.Load() == 0 }

// Waiting reports whether the coordinator is owed a message: an answer, or a call.
func (t *Tree) Waiting() bool {
	if exchange, atJournal := t.Awaited(); exchange.Stamp != nil {
		return !atJournal
	}
	return t.game.currentTurn().call != nil
}

// Paused reports whether a debugger has paused the game.
func (t *Tree) Paused() bool { return t.game.paused() }

// Silent ends the open exchange, and hands the call over again.
func (t *Tree) Silent() {
	exchange, _ := t.Awaited()
	t.Signal(coordinator.Self, &coordinator.Deadline{Exchange: exchange})
	t.game.currentTurn().hand()
}
