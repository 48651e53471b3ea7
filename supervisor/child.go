package supervisor

import (
	"runtime/debug"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
)

// Child is one generation of one of a tree's actors.
type Child struct {
	mailbox mailbox
	pid     *actor.PID
	actor   actor.Actor
	lineage

	turns     atomic.Uint32 // rises on entering and on leaving Receive, so it is odd inside
	retired   atomic.Bool
	blocked   atomic.Bool // inside a fault that blocks
	abandoned atomic.Bool // counted in Counters.Abandoned

	seenTurns, suspicion uint32 // the watchdog's notes
}

// lineage is what one generation hands to the next.
type lineage struct {
	lastExit   *Exit
	index      uint32
	generation uint32
	failures   uint32 // in a row,
	failedAt   uint32 // as of this count of completed operations
}

// Index returns the child's place in [Spec.Names].
func (c *Child) Index() int { return int(c.index) }

// Name returns the child's name, which all its generations share.
func (c *Child) Name() string { return c.mailbox.tree.spec.Names[c.index] }

// Owner returns the owner of the child's tree.
func (c *Child) Owner() Owner { return c.mailbox.tree.spec.Owner }

// Generation returns 1 for the first actor of its name, 2 for its replacement, and so on.
func (c *Child) Generation() int { return int(c.generation) }

// LastExit returns how the generation before ended, or nil for the first.
func (c *Child) LastExit() *Exit { return c.lastExit }

// Busy reports whether the child is inside Receive.
func (c *Child) Busy() bool { return c.turns.Load()%2 == 1 }

// Blocked reports whether the child is held up by a [Fault] that blocks.
func (c *Child) Blocked() bool { return c.blocked.Load() }

// Retired reports whether the child is gone, as a nil child is. A hung child
// that wakes finds this true, and should then keep to itself.
func (c *Child) Retired() bool { return c == nil || c.retired.Load() }

// MailboxDepth returns the number of messages that wait for the child.
func (c *Child) MailboxDepth() int { return c.mailbox.UserMessageCount() }

// Deliver puts a message in the child's mailbox. For a nil or retired child it is lost.
func (c *Child) Deliver(message any) {
	switch {
	case c == nil:
	case c.Retired():
		c.mailbox.tree.spec.Counters.DeadLetters.Add(1)
	default:
		c.mailbox.PostUserMessage(message)
	}
}

// recentFailures returns the child's failures since the last completed operation.
func (c *Child) recentFailures() uint32 {
	if c.failedAt != c.mailbox.tree.completed.Load() {
		return 0
	}
	return c.failures
}

// Fault is a message that breaks the child it is delivered to, from inside its
// Receive, so that no actor needs a branch for being tested.
type Fault struct {
	// Strike may panic, block or stop the actor.
	Strike func(ctx actor.Context)
	// Then, if not nil, is the message that the actor handles once Strike returns.
	Then any
	// Name says what Strike does, for a trace.
	Name string
	// Blocks says that Strike blocks, so that [Tree.Settled] does not wait for it.
	Blocks bool
}

// harness is a Child as protoactor sees it: the real actor, with a record of
// when it is inside Receive.
type harness Child

func (h *harness) Receive(ctx actor.Context) {
	c := (*Child)(h)
	c.turns.Add(1)
	defer c.leave()
	// Checked after turns has risen, so that whoever retires an idle child
	// knows that it will do nothing more.
	if c.Retired() {
		return
	}
	if fault, ok := ctx.Message().(*Fault); ok {
		c.strike(ctx, fault)
		if fault.Then == nil {
			return
		}
		ctx = substitute{ctx, fault.Then}
	}
	c.actor.Receive(ctx)
}

func (c *Child) strike(ctx actor.Context, fault *Fault) {
	if fault.Blocks {
		c.setBlocked(true)
		defer c.setBlocked(false)
	}
	fault.Strike(ctx)
}

func (c *Child) setBlocked(blocked bool) {
	c.blocked.Store(blocked)
	if blocked {
		c.mailbox.tree.blocked.Add(1)
	} else {
		c.mailbox.tree.blocked.Add(-1)
	}
}

func (c *Child) leave() {
	reason := recover()
	c.turns.Add(1)
	c.uncount()
	// protoactor drops the stack of a panic, so it travels in the value. A
	// retired child has nobody to tell.
	if reason != nil && !c.Retired() {
		panic(Exit{Crashed, reason, string(debug.Stack())})
	}
}

// count notes that the child's goroutine is left behind, if it is inside Receive.
func (c *Child) count() {
	if !c.Busy() {
		return
	}
	c.mailbox.tree.spec.Counters.Abandoned.Add(1)
	if c.abandoned.Swap(true) {
		c.mailbox.tree.spec.Counters.Abandoned.Add(-1)
	}
	if !c.Busy() {
		c.uncount()
	}
}

func (c *Child) uncount() {
	if c.abandoned.Load() && c.abandoned.Swap(false) {
		c.mailbox.tree.spec.Counters.Abandoned.Add(-1)
	}
}

type substitute struct {
	actor.Context
	message any
}

func (s substitute) Message() any { return s.message }
