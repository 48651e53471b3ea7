package workbench

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/internal/coroutine"
)

// errRunOver unwinds an actor that is still waiting when its run is closed.
var errRunOver = errors.New("the run is over")

// future stands between a real [actor.Future] and the world. As a process, it
// turns the answer into a letter. As the future's lock, it notices a wait.
type future struct {
	owner   *cell
	number  int
	target  string
	real    *actor.Future
	process actor.Process // the real one's
	task    *coroutine.Task
	done    bool
}

func (c *cell) newFuture(target *actor.PID, timeout time.Duration) *actor.Future {
	b, registry := c.bench, c.bench.system.ProcessRegistry
	c.futures++
	c.open++
	f := &future{owner: c, number: c.futures, target: plainName(target.GetId()), real: actor.NewFuture(b.system.ActorSystem, -1)}
	pid := f.real.PID()
	f.process, _ = registry.Get(pid)
	registry.Remove(pid)
	pid.Id = fmt.Sprintf("%s/future%d", c.name, f.number)
	registry.Add(f, pid.Id)
	b.pids, b.restorable = append(b.pids, pid), false
	(*field[*sync.Cond](f.real, "cond")).L = f
	if timeout >= 0 {
		b.arm(timer{kind: futureTimer, owner: c, left: timeout, future: f})
	}
	return f.real
}

// field reaches into a Future, which is a concrete type with no seam: nothing
// else can tell that Result has blocked, or end it with ErrTimeout on our clock.
func field[T any](f *actor.Future, name string) *T {
	v := reflect.ValueOf(f).Elem().FieldByName(name)
	if !v.IsValid() || v.Type() != reflect.TypeFor[T]() {
		panic("workbench: this version of protoactor-go has a Future without the field " + name)
	}
	return (*T)(v.Addr().UnsafePointer())
}

func (f *future) SendUserMessage(_ *actor.PID, message any) {
	f.owner.bench.post(&letter{to: f.owner, future: f, message: message})
}

func (f *future) SendSystemMessage(pid *actor.PID, message any) { f.SendUserMessage(pid, message) }

func (*future) Stop(*actor.PID) {}

// Lock has nothing to do, since one actor runs at a time.
func (*future) Lock() {}

// Unlock is the last thing that Cond.Wait does before it sleeps. We pause there
// instead, and are resumed after the signal, so it never does sleep.
func (f *future) Unlock() {
	var caller [1]uintptr
	runtime.Callers(2, caller[:])
	if frame, _ := runtime.CallersFrames(caller[:]).Next(); frame.Function != "sync.(*Cond).Wait" {
		return
	}
	b := f.owner.bench
	waiter := b.running.Load()
	if waiter != f.owner {
		b.noteStray(f.real)
		return
	}
	waiter.waiting, f.task = f, b.tasks.Current()
	if !f.task.Pause() {
		panic(errRunOver)
	}
}

func (f *future) answer(message any) {
	if f.done {
		f.owner.note("too late: the future has ended")
		return
	}
	f.end(func() { f.process.SendUserMessage(f.real.PID(), message) })
}

func (f *future) timeOut() {
	*field[error](f.real, "err") = actor.ErrTimeout
	f.end(func() { f.process.Stop(f.real.PID()) })
}

// end completes the real future, which posts its pipes and continuations, and lets a waiting owner go on.
func (f *future) end(complete func()) {
	c := f.owner
	f.done = true
	c.open--
	c.bench.disarmIf(func(t timer) bool { return t.future == f })
	c.enter(func() {
		c.bench.piping = true
		complete()
		c.bench.piping = false
		c.bench.system.ProcessRegistry.Add(f, f.real.PID().Id) // so that a late answer is shown as late
		if c.waiting == f {
			c.waiting = nil
			f.task.Resume()
		}
	})
}
