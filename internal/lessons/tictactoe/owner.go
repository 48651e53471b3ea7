package tictactoe

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/supervisor"
)

// Addresses 0 to 8 are the squares.
const (
	refereeAddress = squares + iota
	supervisorAddress
)

// What the supervisor tells the referee.
type (
	started  struct{ at Square }
	deadline struct{}
)

// inbox is the referee's mailbox.
type inbox chan any

// Deliver never blocks. What does not fit is lost, and a deadline makes up for it.
func (in inbox) Deliver(message any) {
	select {
	case in <- message:
	default:
	}
}

// owner is all that the supervisor needs to know of tic-tac-toe.
type owner struct{ *Table }

func (o owner) NewActor(child *supervisor.Child) actor.Actor {
	return &square{reply: func(a answer) {
		o.post.Send(delivery.Letter{From: child.Index(), To: refereeAddress, Message: a}, o.inbox)
	}}
}

func (o owner) Started(child *supervisor.Child) { o.signal(started{Square(child.Index())}) }
func (o owner) Silent()                         { o.signal(deadline{}) }
func (o owner) Waiting() bool                   { return o.waiting.Load() }
func (owner) Paused() bool                      { return false }

// The referee learns of an exit from Started, and of giving up from the tree's context.
func (owner) Exited(*supervisor.Child, supervisor.Exit) {}
func (owner) GaveUp(string, supervisor.Exit)            {}

func (o owner) signal(news any) {
	o.post.Show(delivery.Letter{From: supervisorAddress, To: refereeAddress, Message: news})
	o.inbox.Deliver(news)
}
