package supervisor

import (
	"context"
	"time"
)

// Clock is time as the actors see it. A simulation supplies its own.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f on a goroutine of its own once d has passed.
	AfterFunc(d time.Duration, f func()) Timer
	// Sleep blocks until d has passed or ctx has ended.
	Sleep(ctx context.Context, d time.Duration)
}

// Timer is the part of [time.Timer] that a Clock must provide.
type Timer interface {
	Reset(d time.Duration) bool
	Stop() bool
}

// SystemClock is the real time.
type SystemClock struct{}

// Now returns the present time.
func (SystemClock) Now() time.Time { return time.Now() }

// AfterFunc is [time.AfterFunc].
func (SystemClock) AfterFunc(d time.Duration, f func()) Timer { return time.AfterFunc(d, f) }

// Sleep blocks until d has passed or ctx has ended.
func (SystemClock) Sleep(ctx context.Context, d time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	<-ctx.Done()
}
