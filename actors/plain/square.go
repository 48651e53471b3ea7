package plain

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/square"
)

// Square is the actor for one square.
type Square struct {
	PIDs  *PIDs
	State square.State
}

// Receive calls Step, and sends its letters.
func (a *Square) Receive(ctx actor.Context) {
	if isLifecycle(ctx.Message()) {
		return
	}
	next, letters, err := a.State.Step(ctx.Message(), nil)
	if err != nil {
		panic(err) // The square tries no repair. The supervisor starts a new one.
	}
	a.State = next
	for _, letter := range letters {
		ctx.Send(a.PIDs[letter.To], letter.Message)
	}
}
