package supervisor

import (
	"strconv"

	"github.com/asynkron/protoactor-go/actor"
)

// The messages that the supervisor's actor takes.
type (
	startAll struct{}
	stopAll  struct{}
	restart  struct{ lineage }
	ended    struct {
		child *Child
		exit  Exit
	}
)

// workCounter is the middleware of the supervisor's mailbox. It counts each
// message as the tree's work until the message has been handled.
type workCounter Tree

func (w *workCounter) MessagePosted(any)   { w.awake.Add(1) }
func (w *workCounter) MessageReceived(any) { w.awake.Add(-1) }
func (*workCounter) MailboxStarted()       {}
func (*workCounter) MailboxEmpty()         {}

// parent is the supervisor's actor: the restart policy.
type parent struct {
	tree     *Tree
	props    *actor.Props
	spawning *Child // lets all children share one Props
}

func newParent(t *Tree) *parent {
	p := &parent{tree: t}
	p.props = t.props(
		func() actor.Actor { return (*harness)(p.spawning) },
		func() actor.Mailbox { return &p.spawning.mailbox })
	return p
}

func (p *parent) self() actor.Actor { return p }

func (p *parent) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case startAll:
		for index := range p.tree.children {
			p.spawn(ctx, lineage{index: uint32(index), generation: 1})
		}
	case ended:
		p.replace(ctx, m.child, m.exit)
	case *actor.Terminated:
		p.replace(ctx, p.find(m.Who), Exit{Cause: Stopped})
	case restart:
		p.spawn(ctx, m.lineage)
	case *actor.Restarting:
		// The supervisor itself has panicked, in a method of its Owner.
		p.tree.Stop()
		p.tree.spec.Owner.GaveUp("supervisor", Exit{Cause: Crashed, Reason: "a panic in the tree's owner"})
	case stopAll:
		for i := range p.tree.children {
			if child := p.tree.Child(i); child != nil {
				p.abandon(ctx, child)
			}
		}
		ctx.Stop(ctx.Self())
	}
}

// HandleFailure takes the place of protoactor's strategies, which restart an
// actor under its old name and do not escalate when their budget is spent.
func (p *parent) HandleFailure(_ *actor.ActorSystem, _ actor.Supervisor, who *actor.PID, _ *actor.RestartStatistics, reason, _ any) {
	exit, ok := reason.(Exit)
	if !ok {
		exit = Exit{Cause: Crashed, Reason: reason}
	}
	p.tree.tell(ended{p.find(who), exit})
}

func (p *parent) find(pid *actor.PID) *Child {
	if p.tree.stopped() {
		return nil
	}
	for i := range p.tree.children {
		if child := p.tree.Child(i); child != nil && child.pid.Equal(pid) {
			return child
		}
	}
	return nil
}

// replace is the policy.
func (p *parent) replace(ctx actor.Context, child *Child, exit Exit) {
	if child == nil || child.retired.Swap(true) {
		return // old news
	}
	t := p.tree
	if exit.Cause != Stopped {
		p.abandon(ctx, child)
	}
	t.spec.Owner.Exited(child, exit)

	next := lineage{&exit, child.index, child.generation + 1, child.recentFailures(), t.completed.Load()}
	if exit.IsFailure() {
		next.failures++
	}
	switch {
	case int(next.failures) > t.spec.Policy.Budget:
		t.Stop()
		t.spec.Owner.GaveUp(child.Name(), exit)
	case next.failures < 2 || !exit.IsFailure():
		p.spawn(ctx, next)
	default:
		t.awake.Add(1) // The restart is unfinished work while it waits.
		t.spec.Clock.AfterFunc(t.spec.Policy.Backoff<<min(next.failures-2, maxDoublings), func() {
			t.tell(restart{next})
			t.awake.Add(-1)
		})
	}
}

// maxDoublings bounds the growth of back-offs and hang timeouts.
const maxDoublings = 6

// abandon gets rid of a retired child. It is not asked to stop, since it may
// never read its mailbox again; out of the registry, it is garbage.
func (p *parent) abandon(ctx actor.Context, child *Child) {
	child.count()
	ctx.ActorSystem().ProcessRegistry.Remove(child.pid)
}

func (p *parent) spawn(ctx actor.Context, from lineage) {
	t := p.tree
	if t.stopped() {
		return
	}
	child := &Child{mailbox: mailbox{tree: t}, lineage: from}
	child.actor = t.spec.Owner.NewActor(child)
	p.spawning = child
	// With a name used twice, old PIDs would reach the new actor, and an
	// abandoned actor that woke would unregister it.
	id := ctx.Self().Id + "/" + child.Name() + "#" + strconv.Itoa(child.Generation())
	// The child reports its failure or its end to this actor, as after
	// ctx.SpawnNamed. But that also lists it a second time, at 100 bytes a
	// child, and protoactor would wait for ever for a listed child that hangs.
	pid, err := actor.DefaultSpawner(ctx.ActorSystem(), id, p.props, ctx)
	if err != nil {
		panic(err) // two children of one name: a mistake in the Spec
	}
	child.pid = pid
	t.children[child.index].Store(child)
	if t.stopped() { // and Stop may have missed this child
		child.retired.Store(true)
		return
	}
	t.Watch()
	t.spec.Owner.Started(child)
}
