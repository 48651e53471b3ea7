package workbench

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// cell is the workbench's side of one actor. It is the actor's mailbox, which
// is how it sees every message and chooses when each is received. All the rest
// of the actor's life is protoactor's own.
type cell struct {
	bench   *Bench
	name    string
	id      uint64 // a hash of the name
	invoker actor.MessageInvoker
	context actor.Context
	standing

	waiting  *future // inside Receive
	futures  int     // made so far
	open     int     // of them not yet done
	children int
	stashed  bool
	bare     bool // it would get its messages in no envelope
	wrapped  bool // in middleware, whose state cannot be seen

	injected Fault // into the message in hand
	inHand   int   // its place in Bench.seen

	hash  uint64
	saved *savedCell // nil if the actor has changed since
}

// standing is what the workbench knows of an actor, and can take back.
type standing struct {
	generation               int
	suspended, hung, stopped bool
	receiveTimeout           time.Duration
	lastFailure              string
	history                  uint64 // a hash of all that it has received and sent
	life                     uint64 // of the system messages alone, which change protoactor's state
}

// adopt returns props for the same actor, on the workbench.
func (b *Bench) adopt(props *actor.Props) *actor.Props {
	has := func(name string) bool { return reflect.ValueOf(props).Elem().FieldByName(name).Len() > 0 }
	c := &cell{bench: b, bare: !has("receiverMiddleware") && !has("contextDecorator")}
	c.wrapped = !c.bare || has("senderMiddleware")
	props = props.Clone()
	field := (*[]actor.ContextDecorator)(reflect.ValueOf(props).Elem().FieldByName("contextDecorator").Addr().UnsafePointer())
	theirs := *field
	*field = nil // to go around ours
	return props.Configure(
		actor.WithMailbox(func() actor.Mailbox { return c }),
		actor.WithContextDecorator(func(next actor.ContextDecoratorFunc) actor.ContextDecoratorFunc {
			return func(ctx actor.Context) actor.Context { return next(&benchContext{ctx, c}) }
		}),
		actor.WithContextDecorator(theirs...),
	)
}

func (c *cell) RegisterHandlers(invoker actor.MessageInvoker, _ actor.Dispatcher) {
	b := c.bench
	c.invoker, c.context = invoker, invoker.(actor.Context)
	c.name = plainName(c.context.Self().Id)
	c.id = value.Text(c.name)
	if running := b.running.Load(); running == nil {
		b.noteStray(&actor.Started{})
		return
	} else if running.bench != nil {
		b.restorable, b.touched = false, everything
	}
	if len(b.cells) == maxActors {
		b.fail(fmt.Errorf("the program has spawned more than %d actors", maxActors))
	}
	if before := b.named[c.name]; before != nil { // a stopped actor's name may be used again
		c.generation, c.futures = before.generation, before.futures
		b.cells = slices.DeleteFunc(b.cells, func(other *cell) bool { return other == before })
	}
	b.cells, b.named[c.name], b.pids = append(b.cells, c), c, append(b.pids, c.context.Self())
}

func (*cell) Start() {}

func (c *cell) UserMessageCount() (n int) {
	for _, l := range c.bench.letters {
		n += int(value.Bit(l.to == c))
	}
	return n
}

func (c *cell) PostUserMessage(message any) {
	if batch, ok := actor.UnwrapEnvelopeMessage(message).(actor.MessageBatch); ok {
		for _, part := range batch.GetMessages() {
			c.PostUserMessage(part)
		}
	}
	c.bench.post(&letter{to: c, message: message})
}

func (c *cell) PostSystemMessage(message any) {
	c.bench.post(&letter{to: c, message: message, system: true})
}

// bit stands for the actor in a set. Two may share one, which costs search only time.
func (c *cell) bit() uint64 { return 1 << (c.id % 63) }

// touch notes that the actor changes in this step.
func (c *cell) touch() { c.saved, c.bench.touched = nil, c.bench.touched|c.bit() }

// takes reports whether the actor can be given a message now.
func (c *cell) takes(system bool) bool {
	return c.waiting == nil && !c.hung && (system || !c.stopped && !c.suspended)
}

// enter runs something as the actor, under the watchdog.
func (c *cell) enter(run func()) {
	b := c.bench
	c.touch()
	before := b.running.Swap(c)
	b.watchdog.enter(c)
	run()
	b.watchdog.leave()
	b.running.Store(before)
	if c.stopped {
		b.lose(c, "its receiver has stopped")
	}
}

// receive hands the actor a message, and returns when Receive does or waits for a future.
func (c *cell) receive(l *letter) {
	c.enter(func() { c.bench.tasks.Start(func() { c.invoke(l) }) })
}

func (c *cell) invoke(l *letter) {
	defer func() {
		if reason := recover(); reason != nil && reason != errRunOver { //nolint:errorlint // it is a panic's value, never wrapped
			c.event("panic", value.Print(reason))
			c.escalate(reason, l.message)
		}
	}()
	if l.system {
		c.invoker.InvokeSystemMessage(l.message)
	} else {
		c.invoker.InvokeUserMessage(l.message)
	}
	runtime.KeepAlive(c) // so that a stack trace shows whose this is
}

// escalate hands a failure to the actor's supervisor, as a mailbox does after a panic.
func (c *cell) escalate(reason, message any) {
	b := c.bench
	c.lastFailure, c.hung, b.touched = value.Print(reason), false, everything
	if !c.supervised() {
		c.invoker.EscalateFailure(reason, message)
		return
	}
	c.suspended = true
	b.lose(c, "lost with its receiver")
	c.PostSystemMessage(&actor.Restart{})
	b.system.Root.Send(b.PID(b.supervisor), Replaced{c.name, reason})
}

func (c *cell) supervised() bool { return c.bench.supervisor != "" && c.context.Parent() == nil }

// event shows something that happened to the actor itself.
func (c *cell) event(name, detail string) {
	if c.bench.recording {
		c.bench.seen = append(c.bench.seen, Message{Sender: c.name, Receiver: c.name, Name: name, Detail: detail})
	}
}
