package dispatch

import (
	"runtime"
	"sync"
	"time"
)

// longWait is about half of the time for which Go lets a goroutine run before it preempts it.
const longWait = 5 * time.Millisecond

// Pool runs short tasks on goroutines that they share, since starting a goroutine
// costs about as much as a square's work. It has none while it has no work. The zero Pool is ready.
//
// A task that is slow or hangs holds up no other: while any task waits, there is a
// spare goroutine that has yet to take its first.
type Pool struct {
	mu       sync.Mutex
	waiting  tasks
	hasSpare bool
}

// Go runs a task soon, on some other goroutine.
func (p *Pool) Go(task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting.add(task)
	p.keepSpare()
}

// keepSpare needs the lock.
func (p *Pool) keepSpare() {
	if !p.hasSpare && !p.waiting.empty() {
		p.hasSpare = true
		go p.work(time.Now())
	}
}

func (p *Pool) work(started time.Time) {
	// Go runs a new goroutine ahead of all others. Under steady load, one spare after
	// another would so starve a task that was preempted, and the watchdog would take it for hung.
	// While this one waits its turn, more tasks gather for it.
	runtime.Gosched()
	p.mu.Lock()
	p.hasSpare = false
	if time.Since(started) >= longWait {
		// Slow work has the processors. If these tasks are slow too, each would wait as long again for its spare.
		for !p.waiting.empty() {
			Go(p.waiting.take())
		}
	}
	for !p.waiting.empty() {
		task := p.waiting.take()
		p.keepSpare()
		p.mu.Unlock()
		growStack(0)
		task()
		p.mu.Lock()
	}
	p.mu.Unlock()
}
