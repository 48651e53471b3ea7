package workbench

import (
	"strconv"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/ctxext"
)

// benchContext is protoactor's context, but for what would use the real clock,
// or a counter that depends on the order of other actors' steps.
type benchContext struct {
	actor.Context
	cell *cell
}

// cellOf returns nil off the workbench.
func cellOf(ctx actor.Context) *cell {
	if b := benchOf(ctx.ActorSystem()); b != nil {
		return b.named[plainName(ctx.Self().Id)]
	}
	return nil
}

func (x *benchContext) Receive(envelope *actor.MessageEnvelope) {
	c := x.cell
	switch envelope.Message.(type) {
	case *actor.Started:
		c.generation++
		x.CancelReceiveTimeout()
	case *actor.Stopped:
		c.stopped = true
		defer x.CancelReceiveTimeout()
	}
	_, quiet := envelope.Message.(actor.NotInfluenceReceiveTimeout)
	if !quiet {
		c.bench.disarm(c, receiveTimer)
	}
	x.Context.Receive(envelope)
	if !quiet { // and not after a panic
		c.armReceiveTimeout()
	}
}

func (x *benchContext) ReceiveTimeout() time.Duration { return x.cell.receiveTimeout }

func (x *benchContext) SetReceiveTimeout(d time.Duration) {
	if d < time.Millisecond {
		d = 0
	}
	if d != x.cell.receiveTimeout {
		x.cell.receiveTimeout = d
		x.cell.armReceiveTimeout()
	}
}

func (x *benchContext) CancelReceiveTimeout() { x.SetReceiveTimeout(0) }

// inTurn reports whether the caller is the actor's own Receive, and not a goroutine that it has started.
func (x *benchContext) inTurn(message any) bool {
	b := x.cell.bench
	if b.running.Load() != x.cell {
		b.noteStray(message)
		return false
	}
	return true
}

func (x *benchContext) Send(pid *actor.PID, message any) {
	if x.inTurn(message) {
		x.Context.Send(pid, message)
	}
}

func (x *benchContext) Request(pid *actor.PID, message any) {
	if x.inTurn(message) {
		x.Context.Request(pid, message)
	}
}

// Forward refuses a system message, as protoactor would if our decorator had not put it in an envelope.
func (x *benchContext) Forward(pid *actor.PID) {
	if _, system := x.Message().(actor.SystemMessage); !system || !x.cell.bare {
		x.Context.Forward(pid)
	}
}

func (x *benchContext) RequestFuture(pid *actor.PID, message any, timeout time.Duration) *actor.Future {
	if !x.inTurn(message) {
		return actor.NewFuture(x.ActorSystem(), 0)
	}
	f := x.cell.newFuture(pid, timeout)
	x.RequestWithCustomSender(pid, message, f.PID())
	return f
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
	f := x.cell.newFuture(pid, 10*time.Second) // as protoactor has it
	process, _ := x.ActorSystem().ProcessRegistry.Get(pid)
	process.SendSystemMessage(pid, &actor.Watch{Watcher: f.PID()})
	return f
}

func (x *benchContext) Set(extension ctxext.ContextExtension) {
	x.cell.wrapped, x.cell.bench.restorable = true, false
	x.Context.Set(extension)
}

func (x *benchContext) Stash() {
	x.cell.stashed, x.cell.bench.restorable = true, false
	x.Context.Stash()
}

func (x *benchContext) Spawn(props *actor.Props) *actor.PID { return x.SpawnPrefix(props, "") }

func (x *benchContext) SpawnPrefix(props *actor.Props, prefix string) *actor.PID {
	x.cell.children++
	pid, err := x.SpawnNamed(props, prefix+strconv.Itoa(x.cell.children))
	if err != nil { // the actor has given that name to another child
		return x.SpawnPrefix(props, prefix)
	}
	return pid
}

func (x *benchContext) SpawnNamed(props *actor.Props, name string) (*actor.PID, error) {
	return x.Context.SpawnNamed(x.cell.bench.adopt(props), name)
}
