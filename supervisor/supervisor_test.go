package supervisor_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/supervisor"
)

// owner writes down all that happens to two children, with the time on the test's fake clock.
type owner struct {
	*supervisor.Tree
	system              *actor.ActorSystem
	counters            supervisor.Counters
	began               time.Time
	release             chan struct{}
	waiting, overloaded atomic.Bool
	broken, paused      atomic.Bool
	mu                  sync.Mutex
	events              []string
}

func (o *owner) note(format string, args ...any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.events = append(o.events, fmt.Sprint(time.Since(o.began), " ")+fmt.Sprintf(format, args...))
}

func (o *owner) NewActor(c *supervisor.Child) actor.Actor {
	return actor.ReceiveFunc(func(ctx actor.Context) {
		switch m := ctx.Message().(type) {
		case string:
			o.note("%s%d got %s", c.Name(), c.Generation(), m)
		case time.Duration:
			time.Sleep(m)
		}
	})
}

func (o *owner) Started(c *supervisor.Child) {
	if c.Generation() > 1 {
		o.note("%s%d started", c.Name(), c.Generation())
	}
}

func (o *owner) Exited(c *supervisor.Child, exit supervisor.Exit) {
	if o.broken.Load() {
		panic("a bug in the owner")
	}
	if exit.Cause == supervisor.Crashed && !strings.Contains(exit.Stack, "supervisor_test.go") {
		o.note("the stack is lost")
	}
	o.note("%s%d %s", c.Name(), c.Generation(), exit.Cause)
}

func (o *owner) GaveUp(name string, _ supervisor.Exit) { o.note("gave up on %s", name) }
func (o *owner) Paused() bool                          { return o.paused.Load() }
func (o *owner) Silent()                               { o.waiting.Store(false); o.note("silence") }

func (o *owner) Waiting() bool {
	if o.HoldsLock() {
		o.note("asked under the watchdog's lock") // an owner that calls Watch under a lock of its own would deadlock
	}
	return o.waiting.Load()
}

func (o *owner) send(child int, messages ...any) {
	o.Watch()
	for _, m := range messages {
		o.Child(child).Deliver(m)
	}
	synctest.Wait()
}

func (o *owner) hang() *supervisor.Fault {
	return &supervisor.Fault{Strike: func(actor.Context) { <-o.release }}
}

type blameless struct{}

func (blameless) Blameless() {}

var (
	crash    = &supervisor.Fault{Strike: func(actor.Context) { panic("boom") }}
	badOrder = &supervisor.Fault{Strike: func(actor.Context) { panic(blameless{}) }}
	stop     = &supervisor.Fault{Strike: func(ctx actor.Context) { ctx.Stop(ctx.Self()) }}
)

var scenes = map[string]struct {
	play func(o *owner)
	want string
}{
	"a crash loses the mailbox, and old mail reaches no successor": {
		func(o *owner) {
			old := o.Child(0)
			o.send(0, crash)
			old.Deliver("late")
			o.send(0, "hello")
			o.note("%d dead letter", o.counters.DeadLetters.Load())
		},
		"0s a1 crashed; 0s a2 started; 0s a2 got hello; 0s 1 dead letter",
	},
	"crashes back off and spend the budget": {
		func(o *owner) {
			for range 4 {
				o.send(0, crash)
				time.Sleep(time.Second)
			}
			o.send(1, "hello")
		},
		"0s a1 crashed; 0s a2 started; 1s a2 crashed; 1.01s a3 started; 2s a3 crashed; 2.02s a4 started; 3s a4 crashed; 3s gave up on a",
	},
	"a completed operation refills the budget": {
		func(o *owner) {
			for range 4 {
				o.send(0, crash)
				o.Completed()
			}
		},
		"0s a1 crashed; 0s a2 started; 0s a2 crashed; 0s a3 started; 0s a3 crashed; 0s a4 started; 0s a4 crashed; 0s a5 started",
	},
	"stops and bad orders are free": {
		func(o *owner) {
			for _, fault := range []any{crash, stop, badOrder, stop} {
				o.send(0, fault)
			}
		},
		"0s a1 crashed; 0s a2 started; 0s a2 stopped; 0s a3 started; 0s a3 crashed; 0s a4 started; 0s a4 stopped; 0s a5 started",
	},
	"a hung child is abandoned, and harms nobody when it wakes": {
		func(o *owner) {
			o.send(0, o.hang(), "lost")
			time.Sleep(time.Second)
			o.note("%d abandoned", o.counters.Abandoned.Load())
			o.release <- struct{}{}
			synctest.Wait()
			o.send(0, "hello")
			o.note("%d abandoned", o.counters.Abandoned.Load())
		},
		"450ms a1 hung; 450ms a2 started; 1s 1 abandoned; 1s a2 got hello; 1s 0 abandoned",
	},
	"a child that hangs again is given twice as long": {
		func(o *owner) {
			for range 2 {
				o.send(0, o.hang())
				time.Sleep(2 * time.Second)
			}
		},
		"450ms a1 hung; 450ms a2 started; 2.85s a2 hung; 2.86s a3 started",
	},
	"under overload a stuck child gets more time, but not for ever": {
		func(o *owner) {
			o.overloaded.Store(true)
			o.send(0, 3*time.Second+time.Millisecond, "done", o.hang())
			time.Sleep(time.Minute)
		},
		"3.001s a1 got done; 11.05s a1 hung; 11.05s a2 started",
	},
	"a slow child is neither hung nor silent": {
		func(o *owner) {
			o.waiting.Store(true)
			o.send(0, slices.Repeat([]any{310 * time.Millisecond}, 4)...)
			o.send(0, "done")
			time.Sleep(2 * time.Second)
		},
		"1.24s a1 got done; 1.45s silence",
	},
	"silence restarts nobody": {
		func(o *owner) {
			o.waiting.Store(true)
			time.Sleep(time.Second)
		},
		"250ms silence",
	},
	"a panic in the owner takes the whole tree away": {
		func(o *owner) {
			o.broken.Store(true)
			o.send(0, crash)
			o.note("%d registered", o.registered())
		},
		"0s gave up on supervisor; 0s 0 registered",
	},
	"a child that hangs after a rest is found all the same": {
		func(o *owner) {
			o.send(0, "hello")
			time.Sleep(time.Second)
			o.send(0, o.hang())
			time.Sleep(time.Second)
		},
		"0s a1 got hello; 1.45s a1 hung; 1.45s a2 started",
	},
	"in a paused tree a hung child is kept, and holds up no other": {
		func(o *owner) {
			o.paused.Store(true)
			o.send(0, o.hang())
			done := make(chan struct{})
			o.send(1, &supervisor.Fault{Strike: func(actor.Context) { close(done) }})
			time.Sleep(time.Second)
			<-done
			o.Expire()
			synctest.Wait()
		},
		"1s a1 hung; 1s a2 started",
	},
	"a tree is settled once its restarts are over, with a blocked child too": {
		func(o *owner) {
			o.send(0, crash)
			o.send(0, crash)
			o.note("settled: %v", o.Settled())
			time.Sleep(time.Second)
			hang := o.hang()
			hang.Blocks = true
			o.send(1, hang, "waits")
			o.note("settled: %v", o.Settled())
		},
		"0s a1 crashed; 0s a2 started; 0s a2 crashed; 0s settled: false; 10ms a3 started; 1s settled: true",
	},
	"a tree stops without its hung child": {
		func(o *owner) {
			o.send(0, o.hang())
			o.Stop()
			synctest.Wait()
			o.note("%d abandoned, %d registered", o.counters.Abandoned.Load(), o.registered())
		},
		"0s 1 abandoned, 0 registered",
	},
}

func (o *owner) registered() int {
	count := -2 // the system's own dead letter box and event stream
	for _, bucket := range o.system.ProcessRegistry.LocalPIDs.LocalPIDs {
		count += bucket.Count()
	}
	return count
}

func TestSupervision(t *testing.T) {
	for dispatcherName, dispatcher := range map[string]func() actor.Dispatcher{"queue": actors.RunQueue, "goroutine": actors.Goroutines} {
		for name, scene := range scenes {
			t.Run(dispatcherName+"/"+name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					o := &owner{system: actors.NewSystem(), began: time.Now(), release: make(chan struct{})}
					o.Tree = supervisor.New(o.system, supervisor.Spec{
						Names: []string{"a", "b"}, Owner: o, Clock: supervisor.SystemClock{}, Dispatcher: dispatcher(), Counters: &o.counters, Overloaded: o.overloaded.Load,
						Policy: supervisor.Policy{Budget: 3, Backoff: 10 * time.Millisecond, HangTimeout: 400 * time.Millisecond, ReplyTimeout: 200 * time.Millisecond},
					})
					o.Start()
					synctest.Wait()
					scene.play(o)
					o.Stop()
					close(o.release)
					time.Sleep(time.Minute) // on the fake clock
					if got := strings.Join(o.events, "; "); got != scene.want {
						t.Errorf("\ngot  %s\nwant %s", got, scene.want)
					}
					if o.registered() != 0 || o.counters.Abandoned.Load() != 0 {
						t.Errorf("%d actors and %d goroutines are left", o.registered(), o.counters.Abandoned.Load())
					}
				})
			})
		}
	}
}
