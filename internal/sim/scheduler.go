package sim

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardd/boardd/internal/coroutine"
	"github.com/boardd/boardd/supervisor"
)

// scheduler stands in for the Go runtime and the clock. One thing runs at a
// time, and the seed chooses which.
type scheduler struct {
	random   *rand.Rand
	elapsed  time.Duration
	runnable []func()
	timers   []*timer // the soonest last
	sleepers []*sleeper
	tasks    coroutine.Pool
}

type sleeper struct {
	ended func() error
	timer supervisor.Timer
	wake  func()
}

var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (s *scheduler) Now() time.Time { return epoch.Add(s.elapsed) }

// Go is the go statement.
func (s *scheduler) Go(f func()) { s.runnable = append(s.runnable, func() { s.tasks.Start(f) }) }

// Schedule and Throughput make the scheduler a dispatcher that, like the stock
// one, gives each mailbox a goroutine.
func (s *scheduler) Schedule(f func()) { s.Go(f) }
func (*scheduler) Throughput() int     { return 1 << 30 }

// Sleep blocks the running task, and lets the others go on.
func (s *scheduler) Sleep(ctx context.Context, d time.Duration) {
	task, asleep := s.tasks.Current(), &sleeper{ended: ctx.Err}
	asleep.wake = func() {
		if i := slices.Index(s.sleepers, asleep); i >= 0 {
			asleep.timer.Stop()
			s.sleepers = slices.Delete(s.sleepers, i, i+1)
			s.runnable = append(s.runnable, task.Resume)
		}
	}
	asleep.timer = s.AfterFunc(min(d, 1000*time.Hour), asleep.wake)
	s.sleepers = append(s.sleepers, asleep)
	task.Pause()
}

// step runs one task or fires one timer. It reports whether there was any.
func (s *scheduler) step() bool {
	for i := len(s.sleepers) - 1; i >= 0; i-- {
		if s.sleepers[i].ended() != nil {
			s.sleepers[i].wake()
		}
	}
	if last := len(s.timers) - 1; last >= 0 && (len(s.runnable) == 0 || s.timers[last].at <= s.elapsed) {
		t := s.timers[last]
		s.timers, s.elapsed = s.timers[:last], max(s.elapsed, t.at)
		s.Go(t.f)
		return true
	}
	if len(s.runnable) == 0 {
		return false
	}
	i, last := s.random.IntN(len(s.runnable)), len(s.runnable)-1
	run := s.runnable[i]
	s.runnable[i], s.runnable = s.runnable[last], s.runnable[:last]
	s.elapsed += time.Duration(s.random.IntN(2000))
	run()
	return true
}

type timer struct {
	scheduler *scheduler
	at        time.Duration
	f         func()
}

func (s *scheduler) AfterFunc(d time.Duration, f func()) supervisor.Timer {
	t := &timer{scheduler: s, f: f}
	t.Reset(d)
	return t
}

func (t *timer) Reset(d time.Duration) bool {
	s, active := t.scheduler, t.Stop()
	t.at = s.elapsed + d
	i := len(s.timers)
	for i > 0 && s.timers[i-1].at <= t.at {
		i--
	}
	s.timers = slices.Insert(s.timers, i, t)
	return active
}

func (t *timer) Stop() bool {
	i := slices.Index(t.scheduler.timers, t)
	if i >= 0 {
		t.scheduler.timers = slices.Delete(t.scheduler.timers, i, i+1)
	}
	return i >= 0
}
