package actors

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/piece"
	"github.com/boardd/boardd/square"
	"github.com/boardd/boardd/supervisor"
)

// Addresses 0 to 63 are the squares. The last three are no children of the
// supervisor, and only appear in traces.
const (
	coordinatorAddress = square.Coordinator + iota
	supervisorAddress
	journalAddress
	clientAddress
)

const coordinatorName = "coordinator"

var names = func() (names []string) {
	for s := range allSquares.Squares() {
		names = append(names, s.String())
	}
	return append(names, coordinatorName, "supervisor", "journal", "client")
}()

var childNames = slices.Clip(names[:coordinatorAddress+1])

// tree is one game's supervisor with its 65 children. A game gets a new tree
// each time it wakes or is rebuilt.
type tree struct {
	*supervisor.Tree
	game        *game
	coordinator atomic.Pointer[coordinator]
}

func newTree(g *game) *tree {
	t, config := &tree{game: g}, &g.games.config
	t.Tree = supervisor.New(config.System, supervisor.Spec{
		Names: childNames, Policy: config.Policy, Owner: t,
		Overloaded: config.Overloaded, Clock: config.Clock, Dispatcher: config.Dispatcher(), Counters: &g.games.counters.Counters,
	})
	return t
}

// sender is an actor's way to the rest of its game.
type sender supervisor.Child

// Send posts a message to another actor of the game.
func (s *sender) Send(to square.Address, message any) {
	if self := (*supervisor.Child)(s); !self.Retired() {
		t := self.Owner().(*tree)
		t.game.post.Send(delivery.Letter{From: self.Index(), To: to, Message: message}, t.Child(to))
	}
}

// hand gives the coordinator a call. It may be lost like any message, so it is
// handed again to each new coordinator, and after each silence.
func (t *tree) hand(c *call) {
	if c != nil {
		t.Watch()
		t.game.post.Send(delivery.Letter{From: clientAddress, To: coordinatorAddress, Message: c}, t.Child(coordinatorAddress))
	}
}

// signal sends a message of the supervisor's, which no fault can touch.
func (t *tree) signal(to int, message any) {
	t.game.post.Show(delivery.Letter{From: supervisorAddress, To: to, Message: message})
	t.Child(to).Deliver(message)
}

func (t *tree) NewActor(child *supervisor.Child) actor.Actor {
	if child.Index() != coordinatorAddress {
		return square.NewActor(piece.Square(child.Index()), (*sender)(child))
	}
	c := &coordinator{tree: t, self: child}
	c.expects.Store(expectsMessages) // the word that it has started
	t.coordinator.Store(c)
	return c
}

func (t *tree) Started(child *supervisor.Child) {
	// The first coordinator starts after the first squares, and seats them all.
	if child.Generation() > 1 || child.Index() == coordinatorAddress {
		t.signal(coordinatorAddress, restarted{child})
	}
	if child.Index() == coordinatorAddress {
		t.hand(t.game.current())
	}
}

func (t *tree) Exited(child *supervisor.Child, exit supervisor.Exit) {
	games := t.game.games
	games.counters.restarts.Add(1)
	log := games.config.Logger.With("game", t.game.id, "actor", child.Name(), "generation", child.Generation(), "exit", exit.String())
	switch reason, _ := exit.Reason.(error); {
	case !exit.IsFailure():
		log.Debug("an actor ended")
	case exit.Stack == "" || errors.Is(reason, errInjected):
		log.Warn("an actor failed")
	default:
		log.Error("an actor failed", "stack", exit.Stack)
	}
}

func (t *tree) GaveUp(name string, exit supervisor.Exit) { t.game.rebuild(t, name+" "+exit.String()) }

func (t *tree) expects() int32 {
	if c := t.coordinator.Load(); c != nil {
		return c.expects.Load()
	}
	return expectsMessages
}

func (t *tree) Waiting() bool {
	expects := t.expects()
	return expects == expectsMessages || (expects == expectsNothing && t.game.current() != nil)
}

func (t *tree) Paused() bool { return t.game.paused() }

func (t *tree) Silent() {
	t.signal(coordinatorAddress, deadline{})
	t.hand(t.game.current())
}
