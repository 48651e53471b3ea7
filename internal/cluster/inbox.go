package cluster

import "github.com/asynkron/protoactor-go/actor"

// inbox is an address at which a goroutine can be sent messages. Unlike a
// future it takes any number, and can be waited on together with a context.
type inbox struct {
	system   *actor.ActorSystem
	pid      *actor.PID
	messages chan any
}

func openInbox(system *actor.ActorSystem) *inbox {
	// A grain sends one answer for each question, and perhaps a last word that it has moved.
	i := &inbox{system: system, messages: make(chan any, 2)}
	i.pid, _ = system.ProcessRegistry.Add(i, "call"+system.ProcessRegistry.NextId()) // the name is new
	return i
}

func (i *inbox) close() { i.system.ProcessRegistry.Remove(i.pid) }

func (i *inbox) send(to *actor.PID, message any) {
	i.system.Root.RequestWithCustomSender(to, message, i.pid)
}

// SendUserMessage implements [actor.Process].
func (i *inbox) SendUserMessage(_ *actor.PID, message any) {
	select {
	case i.messages <- actor.UnwrapEnvelopeMessage(message):
	default:
	}
}

// SendSystemMessage implements [actor.Process].
func (*inbox) SendSystemMessage(*actor.PID, any) {}

// Stop implements [actor.Process].
func (*inbox) Stop(*actor.PID) {}
