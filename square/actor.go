package square

import (
	"errors"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/piece"
)

// This file is the server's shell around a square. Package actors/plain has one that uses only protoactor.

// Sender takes a square's letters. It must not block.
type Sender interface {
	Send(to Address, message any)
}

// Witness is a [Sender] that is also shown each message just before the square
// handles it, with the state that it meets. It must not keep or change the state.
type Witness interface {
	Receiving(message any, state *State)
}

type squareActor struct {
	state  State
	sender Sender
}

// NewActor returns the actor for one square.
func NewActor(at piece.Square, sender Sender) actor.Actor {
	return &squareActor{New(at), sender}
}

func (a *squareActor) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return // news of the actor's own life, in which a square has nothing to do
	}
	if witness, ok := a.sender.(Witness); ok {
		witness.Receiving(ctx.Message(), &a.state)
	}
	var room [3]Letter
	next, letters, err := a.state.Step(ctx.Message(), room[:0])
	switch {
	case errors.Is(err, ErrDone):
		ctx.Stop(ctx.Self())
	case err != nil:
		panic(err)
	}
	a.state = next
	for _, letter := range letters {
		a.sender.Send(letter.To, letter.Message)
	}
}
