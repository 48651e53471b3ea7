// Package supervisor keeps a fixed set of actors alive. It knows no chess.
//
// The contract of a [Tree]:
//
//   - A child that panics, stops or hangs is replaced by a fresh actor of the
//     next generation. Its mailbox is lost with it, and nothing sent to one
//     generation reaches another. Giving the new actor its state is the
//     [Owner]'s job.
//   - The first failure is repaired at once, later ones after a doubling
//     back-off. A child that fails more than [Policy.Budget] times with no
//     [Tree.Completed] between stops the whole tree.
//   - Hangs and lost messages are found by a watchdog that runs outside the
//     actors, since any of them may be the hung one. It abandons only a child
//     that is stuck inside Receive. If all are idle while the owner waits, it
//     reports silence. Children that are merely slow are left alone.
package supervisor

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// Policy says how patient a tree is.
type Policy struct {
	// Budget is how often one child may fail between completed operations.
	Budget int
	// Backoff is the pause before a child's second restart. It doubles from there.
	Backoff time.Duration
	// HangTimeout is how long a child may stay inside one Receive. It doubles
	// with each failure, in case the machine is only slow.
	HangTimeout time.Duration
	// ReplyTimeout is how long all children may be idle while the owner waits.
	ReplyTimeout time.Duration
}

// Owner is whoever a tree works for. Its methods must not block. The tree calls
// them with no lock held, so they may take the owner's own.
type Owner interface {
	// NewActor makes the actor of a new child.
	NewActor(child *Child) actor.Actor
	// Started says that a child can now be sent messages. The first generation
	// starts in the order of [Spec.Names].
	Started(child *Child)
	// Exited says that a child is gone.
	Exited(child *Child, exit Exit)
	// GaveUp says that a child has spent its budget, and the tree has stopped.
	GaveUp(name string, exit Exit)
	// Waiting reports whether messages are owed, so that silence is a fault.
	Waiting() bool
	// Paused reports whether time stands still for the tree. No child is then
	// abandoned, but a hung one still holds up no other. Call [Tree.Watch] when
	// time goes on again.
	Paused() bool
	// Silent says that the reply timeout has passed in silence.
	Silent()
}

// Spec describes a tree.
type Spec struct {
	Names  []string // one for each child
	Policy Policy
	Owner  Owner
	Clock  Clock
	// Dispatcher runs the supervisor and the children. If one hung child can
	// hold up the others, it must also have a method HandOff() that frees them.
	Dispatcher actor.Dispatcher
	// Overloaded, if not nil, reports whether a stuck child may only be
	// waiting its turn, as [Load.Overloaded] does. It then gets more time.
	Overloaded func() bool
	Counters   *Counters // may be shared by many trees
}

// Counters count what no Owner method reports.
type Counters struct {
	// Abandoned is the number of goroutines now stuck in actors that are gone.
	Abandoned atomic.Int64
	// DeadLetters is the number of messages that were sent to such actors.
	DeadLetters atomic.Int64
}

// Tree is a supervisor with its children.
type Tree struct {
	spec      Spec
	system    *actor.ActorSystem
	pid       *actor.PID
	children  []atomic.Pointer[Child]
	completed atomic.Uint32
	awake     atomic.Int32    // children whose mailbox is scheduled, and the supervisor's unfinished work
	blocked   atomic.Int32    // those of these children that a fault holds up
	life      context.Context //nolint:containedctx // the tree's own lifetime, not a call's
	end       context.CancelFunc
	watchdog  watchdog
}

// New spawns a supervisor, which has no children until [Tree.Start].
func New(system *actor.ActorSystem, spec Spec) *Tree {
	t := &Tree{spec: spec, system: system, children: make([]atomic.Pointer[Child], len(spec.Names))}
	t.life, t.end = context.WithCancel(context.Background())
	t.watchdog.tree = t
	t.pid = system.Root.Spawn(t.props(newParent(t).self, actor.UnboundedLockfree((*workCounter)(t))))
	return t
}

func (t *Tree) props(producer actor.Producer, mailbox actor.MailboxProducer) *actor.Props {
	return actor.PropsFromProducer(producer, actor.WithDispatcher(t.spec.Dispatcher), actor.WithMailbox(mailbox))
}

func (t *Tree) tell(message any) { t.system.Root.Send(t.pid, message) }

// Start has the supervisor spawn the children.
func (t *Tree) Start() { t.tell(startAll{}) }

// Child returns the latest generation of a child, or nil before its first.
func (t *Tree) Child(index int) *Child { return t.children[index].Load() }

// Watch arms the watchdog, which stays armed until the tree is at rest. Call
// it whenever work enters the tree from outside.
func (t *Tree) Watch() { t.watchdog.arm() }

// Expire acts as if both timeouts had just passed: it abandons any child that
// is stuck inside Receive, or if there is none it reports silence.
func (t *Tree) Expire() { t.watchdog.expire() }

// Settled reports whether the tree has done all that it can: no restart is
// under way, and each child has handled its messages or is [Child.Blocked].
func (t *Tree) Settled() bool {
	// In the other order, a child that blocks between the two readings could be taken for one that still works.
	blocked := t.blocked.Load()
	return t.awake.Load() <= blocked
}

// Completed says that an operation went through, which refills every child's budget.
func (t *Tree) Completed() { t.completed.Add(1) }

// Context returns a context that ends when the tree stops.
func (t *Tree) Context() context.Context { return t.life }

func (t *Tree) stopped() bool { return t.life.Err() != nil }

// Stop ends the tree without waiting for anyone. From its return on, no child
// begins on another message.
func (t *Tree) Stop() {
	t.end()
	for i := range t.children {
		if child := t.Child(i); child != nil {
			child.retired.Store(true)
		}
	}
	t.watchdog.stop()
	t.handOff()
	t.tell(stopAll{})
}

func (t *Tree) handOff() {
	if queue, ok := t.spec.Dispatcher.(interface{ HandOff() }); ok {
		queue.HandOff()
	}
}
