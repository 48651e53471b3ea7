package workbench

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// future takes the place of a real future in the registry, and turns its answer into a letter.
// The real one does all the rest, and its Result simply blocks.
type future struct {
	host    *host
	pid     *actor.PID
	process actor.Process // the real one
	target  string
	futureKey
	done bool
}

type futureKey struct {
	owner  id
	number int // from 1, or 0 until the end of the turn if the owner's context did not make it
}

const never = -1 // as a future's timeout

// newFuture makes an actor's future, whose timeout is a timer of the workbench's.
//
// Only its own timer can end a real future with ErrTimeout. But a run's decisions are known
// before it is replayed, so the future gets a timeout that expires exactly at the step that fires it.
func (m *mailbox) newFuture(target *actor.PID, timeout time.Duration, create func(planned time.Duration) *actor.Future) *actor.Future {
	h := m.host
	h.mutex.Lock()
	m.futures++
	key := futureKey{m.id, m.futures}
	h.mutex.Unlock()
	planned := time.Duration(never)
	if at, expires := h.plan[key]; expires {
		planned = at - time.Since(h.began)
	}
	created := create(planned)
	f := h.adoptFuture(created.PID(), plainName(target.GetId()))
	if f == nil { // A decorator has ended it already, or has made a future of its own kind.
		return created
	}
	f.futureKey = key
	if timeout >= 0 {
		m.affect(uint64(timeout), func(b *Bench) {
			t := b.names.newTimer(futureTimer, key.owner, timeout, uint64(key.number))
			t.future = key.number
			b.arm(t)
		})
	}
	return created
}

// adoptFutureOf adopts the future, if there is one, that waits for a message's answer.
func (h *host) adoptFutureOf(message any, sender *actor.PID, target string) {
	if watch, ok := message.(*actor.Watch); ok {
		sender = watch.Watcher
	}
	h.adoptFuture(sender, target)
}

func (h *host) adoptFuture(pid *actor.PID, target string) *future {
	if !strings.HasPrefix(pid.GetId(), "future$") {
		return nil
	}
	process, exists := h.system.ProcessRegistry.GetLocal(pid.Id)
	if f, adopted := process.(*future); adopted || !exists {
		return f
	}
	f := &future{host: h, pid: pid, process: process, target: target}
	h.registry.Set(pid.Id, f)
	a := h.newAction()
	a.future = f
	h.record(a)
	return f
}

// open ends a future's adoption. Its name came from the system's counter, which
// depends on the order of other actors' steps, so it is now named for its owner.
func (f *future) open(author *mailbox) {
	h := f.host
	if f.number == 0 {
		author.futures++
		f.futureKey = futureKey{author.id, author.futures}
	}
	owner := h.mailboxes[f.owner]
	owner.open, owner.touched = append(slices.Clip(owner.open), openFuture{f.number, h.bench.names.id(f.target)}), true
	h.registry.Remove(f.pid.Id)
	f.pid.Id = fmt.Sprintf("%s/future%d", owner.name, f.number)
	h.registry.Set(f.pid.Id, f)
	h.futures[f.futureKey] = f
	h.bench.markUnrestorable()
}

func (h *host) future(owner id, number int) *future { return h.futures[futureKey{owner, number}] }

func (f *future) SendUserMessage(_ *actor.PID, message any) { f.post(message, false) }

func (f *future) SendSystemMessage(_ *actor.PID, message any) { f.post(message, true) }

func (*future) Stop(*actor.PID) {}

func (f *future) post(message any, system bool) {
	a := f.host.newAction()
	a.posts, a.future, a.message, a.system = true, f, message, system
	f.host.record(a)
}

// answer completes the real future, which posts its pipes and continuations, and wakes whoever waits for it.
func (f *future) answer(message any) {
	owner := f.host.mailboxes[f.owner]
	if f.done {
		owner.affect(0, func(b *Bench) { b.note("too late: the future has ended") })
		return
	}
	w := f.host.idleWorker(owner)
	w.piping = true
	f.end(func() { f.host.run(w, func() { f.process.SendUserMessage(f.pid, message) }) })
}

func (f *future) expire() {
	h := f.host
	h.expiring = h.mailboxes[f.owner]
	h.bench.inside.Store(h.expiring.worker)
	f.end(func() { h.sleepUntil(h.bench.now) })
	h.expiring = nil
}

func (f *future) end(complete func()) {
	owner, key := f.host.mailboxes[f.owner], f.futureKey
	f.done = true
	owner.open = slices.DeleteFunc(slices.Clone(owner.open), func(o openFuture) bool { return o.number == f.number })
	owner.affect(0, func(b *Bench) { b.disarm(key.owner, futureTimer, key.number) })
	complete()
	f.host.registry.Set(f.pid.Id, f) // so that a late answer is shown as late
}
