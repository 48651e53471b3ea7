// Package loglimit limits the rate of a kind of line in the log, so that nothing can fill the disk with it.
package loglimit

import (
	"sync"
	"time"
)

// Limit is safe for concurrent use.
type Limit struct {
	lines  int
	period time.Duration

	mu              sync.Mutex
	began           time.Time // of the present period
	logged, skipped int
}

// New allows some lines in each period.
func New(lines int, period time.Duration) *Limit { return &Limit{lines: lines, period: period} }

// Allow reports whether a line may be logged now, and if so, how many were left out since the last.
func (l *Limit) Allow() (skipped int, allowed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); now.Sub(l.began) >= l.period {
		l.began, l.logged = now, 0
	}
	if l.logged >= l.lines {
		l.skipped++
		return 0, false
	}
	l.logged++
	skipped, l.skipped = l.skipped, 0
	return skipped, true
}
