package lessons

import (
	"context"
	"slices"
	"time"

	"github.com/boardd/boardd/supervisor"
)

// clock stands in for time and for the Go scheduler, so that a scene goes the
// same way each time. Tasks run one at a time, in order, and only in settle.
type clock struct {
	elapsed time.Duration
	tasks   []task
	timers  []*timer
	yield   chan struct{} // the running task has ended or blocked
}

type task struct {
	ready func() bool
	run   func()
}

func newClock() *clock { return &clock{yield: make(chan struct{})} }

// Schedule is the go statement. With Throughput it makes the clock a dispatcher.
func (c *clock) Schedule(f func()) {
	c.tasks = append(c.tasks, task{func() bool { return true }, func() {
		f()
		c.yield <- struct{}{}
	}})
}

func (*clock) Throughput() int { return 1 << 30 }

// block stops the running task until a condition holds.
func (c *clock) block(until func() bool) {
	wake := make(chan struct{})
	c.tasks = append(c.tasks, task{until, func() { close(wake) }})
	c.yield <- struct{}{}
	<-wake
}

// settle runs tasks until none can.
func (c *clock) settle() {
	for {
		i := slices.IndexFunc(c.tasks, func(t task) bool { return t.ready() })
		if i < 0 {
			return
		}
		run := c.tasks[i].run
		c.tasks = slices.Delete(c.tasks, i, i+1)
		go run()
		<-c.yield
	}
}

// advance lets time pass, and fires the timers that are then due.
func (c *clock) advance(d time.Duration) {
	c.elapsed += d
	for _, t := range slices.Clone(c.timers) {
		if t.due <= c.elapsed && t.Stop() {
			c.Schedule(t.f)
		}
	}
	c.settle()
}

func (c *clock) Now() time.Time { return time.Unix(0, 0).Add(c.elapsed) }

func (c *clock) Sleep(ctx context.Context, d time.Duration) {
	began := c.elapsed
	c.block(func() bool { return ctx.Err() != nil || c.elapsed-began >= d })
}

func (c *clock) AfterFunc(d time.Duration, f func()) supervisor.Timer {
	t := &timer{clock: c, f: f}
	t.Reset(d)
	return t
}

type timer struct {
	clock *clock
	due   time.Duration
	f     func()
}

func (t *timer) Reset(d time.Duration) bool {
	active := t.Stop()
	t.due, t.clock.timers = t.clock.elapsed+d, append(t.clock.timers, t)
	return active
}

func (t *timer) Stop() bool {
	before := len(t.clock.timers)
	t.clock.timers = slices.DeleteFunc(t.clock.timers, func(other *timer) bool { return other == t })
	return len(t.clock.timers) < before
}
