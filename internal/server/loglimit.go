package server

import (
	"sync"
	"time"
)

// maxLinesPerSecond is how many lines of one kind clients can cause, so that nobody can fill the disk with them.
const maxLinesPerSecond = 10

// logLimit limits the rate of one kind of line.
type logLimit struct {
	mu              sync.Mutex
	second          int64
	logged, skipped int
}

// allow reports whether a line may be logged now, and if so, how many were left out since the last.
func (l *logLimit) allow(now time.Time) (skipped int, allowed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Unix() != l.second {
		l.second, l.logged = now.Unix(), 0
	}
	if l.logged >= maxLinesPerSecond {
		l.skipped++
		return 0, false
	}
	l.logged++
	skipped, l.skipped = l.skipped, 0
	return skipped, true
}
