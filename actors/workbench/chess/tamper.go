package chess

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/square"
)

// Tamper cancels or replaces a safeguard from outside, since the actors have no switch
// for one. Its functions must be pure. An actor whose function is nil is left alone.
type Tamper struct {
	Square      func(*SquareTurn)
	Coordinator func(*CoordinatorTurn)
	// Journal returns what the journal gets in place of a request.
	Journal func(journal plain.Journal, request any) any
	// Config changes what each new coordinator is told.
	Config func(*coordinator.Config)
}

// Turn is a message on its way to an actor. A tamper decides what the actor's
// real step is given, if anything, and may change the letters that come of it.
type Turn struct {
	Message any
	// Memory is the tamper's own, and is nil in a new actor. Whatever it points to must never change.
	Memory  any
	Letters []square.Letter
	Note    string // tells a trace what was forged
	Ignored string // why the message was ignored, or ""

	crash error
}

// SquareTurn is a square's [Turn].
type SquareTurn struct {
	Turn
	At    square.Address
	State square.State
}

// Step gives the real step a message.
func (t *SquareTurn) Step(message any) {
	t.Ignored = t.State.Ignores(message)
	t.State, t.Letters, t.crash = t.State.Step(message, t.Letters)
}

// CoordinatorTurn is the coordinator's [Turn].
type CoordinatorTurn struct {
	Turn
	State coordinator.State
	// NoDeadline leaves the open exchange without a timer, until the next message.
	NoDeadline bool
}

// Step gives the real step a message.
func (t *CoordinatorTurn) Step(message any) {
	t.Ignored = t.State.Ignores(message)
	t.State, t.Letters, t.crash = t.State.Step(message, t.Letters)
}
