package supervisor

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

// Load tells an overloaded process from one with a hung actor. The zero Load is
// ready, and should be shared by all trees.
type Load struct {
	mu          sync.Mutex
	window      time.Time // the start of the one in which questions are counted
	questions   int
	overloadEnd time.Time
}

const (
	loadWindow = 50 * time.Millisecond
	loadLasts  = 2 * time.Second
	crowd      = 64
)

// Overloaded is asked about each child that is found stuck. It says yes if
// lately a crowd of goroutines has been waiting for each processor, or a crowd
// of children has been stuck at once, as happens when the runtime makes them
// queue for the garbage collector. Actors hang one at a time.
func (l *Load) Overloaded() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, runnable := time.Now(), uint64(0)
	if now.Sub(l.window) > loadWindow {
		sample := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
		metrics.Read(sample)
		l.window, l.questions, runnable = now, 0, sample[0].Value.Uint64()
	}
	if l.questions++; l.questions > crowd || runnable > uint64(crowd*runtime.GOMAXPROCS(0)) {
		l.overloadEnd = now.Add(loadLasts)
	}
	return now.Before(l.overloadEnd)
}
