package workbench

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/ctxext"
)

// benchContext is protoactor's context, but for the timers that the workbench keeps itself.
type benchContext struct {
	actor.Context
	own *mailbox
}

// mailbox is safe to use even if a timer has just woken the actor.
func (x *benchContext) mailbox() *mailbox {
	x.own.host.synchronize()
	return x.own
}

func (x *benchContext) Receive(envelope *actor.MessageEnvelope) {
	m := x.mailbox()
	if !m.isSystem {
		x.Context.Receive(envelope)
		return
	}
	switch envelope.Message.(type) {
	case *actor.Started:
		m.generation++
		m.stopping, m.stopped = false, false
		x.CancelReceiveTimeout()
	case *actor.Restarting:
		m.stopping = false
	case *actor.Stopping:
		m.stopping = true
	case *actor.Stopped:
		m.stopping, m.stopped, m.unregistered = false, true, true
		defer x.CancelReceiveTimeout()
	}
	m.underReceiveTimeout(envelope.Message, func() { x.Context.Receive(envelope) })
	if m.stopping && len(x.Children()) == 0 { // Next, protoactor takes its address out of the registry.
		m.PostSystemMessage(finish{})
		m.pauseFor(finishing)
	}
}

func (x *benchContext) ReceiveTimeout() time.Duration { return x.mailbox().receiveTimeout }

func (x *benchContext) SetReceiveTimeout(d time.Duration) {
	if d < time.Millisecond {
		d = 0
	}
	if d != x.mailbox().receiveTimeout {
		x.mailbox().receiveTimeout = d
		x.mailbox().armReceiveTimeout(d)
	}
}

func (x *benchContext) CancelReceiveTimeout() { x.SetReceiveTimeout(0) }

// armReceiveTimeout sets the timer afresh, or with 0 stops it.
func (m *mailbox) armReceiveTimeout(d time.Duration) {
	owner := m.id
	m.affect(uint64(d), func(b *Bench) {
		b.disarm(owner, receiveTimer, 0)
		if d > 0 && !b.cells[owner].stopped {
			b.arm(b.names.newTimer(receiveTimer, owner, d, 0))
		}
	})
}

// Forward does as protoactor would, if our decorator had not put the message in an envelope.
func (x *benchContext) Forward(pid *actor.PID) {
	m := x.mailbox()
	_, system := x.Message().(actor.SystemMessage)
	_, quiet := m.inHand.(actor.NotInfluenceReceiveTimeout)
	switch {
	case m.bare && system:
	case m.bare && quiet:
		x.Send(pid, m.inHand)
	default:
		x.Context.Forward(pid)
	}
}

func (x *benchContext) RequestFuture(pid *actor.PID, message any, timeout time.Duration) *actor.Future {
	return x.mailbox().newFuture(pid, timeout, func(planned time.Duration) *actor.Future {
		return x.Context.RequestFuture(pid, message, planned)
	})
}

func (x *benchContext) StopFuture(pid *actor.PID) *actor.Future {
	defer x.Stop(pid)
	return x.watchFuture(pid)
}

func (x *benchContext) PoisonFuture(pid *actor.PID) *actor.Future {
	defer x.Poison(pid)
	return x.watchFuture(pid)
}

func (x *benchContext) watchFuture(pid *actor.PID) *actor.Future {
	const timeout = 10 * time.Second // as protoactor has it
	return x.mailbox().newFuture(pid, timeout, func(planned time.Duration) *actor.Future {
		f := actor.NewFuture(x.ActorSystem(), planned)
		process, _ := x.ActorSystem().ProcessRegistry.Get(pid)
		process.SendSystemMessage(pid, &actor.Watch{Watcher: f.PID()})
		return f
	})
}

func (x *benchContext) Set(extension ctxext.ContextExtension) {
	x.mailbox().wrapped = true
	x.Context.Set(extension)
}

func (x *benchContext) Stash() {
	x.mailbox().wrapped = true
	x.Context.Stash()
}
