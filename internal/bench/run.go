package bench

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// Caller makes one call after another. It says whether the call is one to
// count; those that only prepare, such as creating a game, take their time
// from the run but are not counted.
type Caller func(ctx context.Context) (counts bool, err error)

// Result is what a run measured.
type Result struct {
	Calls   int64
	Elapsed time.Duration
	latency [buckets]int64
}

// Latencies are counted in buckets 1% wide, from 1 µs to some minutes.
const (
	buckets = 2000
	growth  = 1.01
)

// Rate returns the counted calls a second.
func (r *Result) Rate() float64 { return float64(r.Calls) / r.Elapsed.Seconds() }

// Percentile returns the time within which that share of the calls was answered.
func (r *Result) Percentile(percent float64) time.Duration {
	left := int64(math.Ceil(float64(r.Calls) * percent / 100))
	for i, count := range r.latency {
		if left -= count; left <= 0 {
			return time.Duration(math.Pow(growth, float64(i+1)) * float64(time.Microsecond))
		}
	}
	return 0
}

func bucket(took time.Duration) int {
	return min(int(math.Log(max(float64(took)/float64(time.Microsecond), 1))/math.Log(growth)), buckets-1)
}

// Run keeps every caller busy for a time, or until one fails or ctx ends. It
// calls progress, if not nil, once a second.
func Run(ctx context.Context, callers []Caller, duration time.Duration, progress func(calls int64, elapsed time.Duration)) (*Result, error) {
	// Calls under way when the time is up may finish, but not for ever.
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	defer time.AfterFunc(duration+time.Minute, func() { giveUp(context.DeadlineExceeded) }).Stop()
	var (
		latency [buckets]atomic.Int64
		calls   atomic.Int64
		working sync.WaitGroup
		began   = time.Now()
	)
	for _, call := range callers {
		working.Go(func() {
			for before := time.Since(began); before < duration && ctx.Err() == nil; {
				counts, err := call(ctx)
				after := time.Since(began)
				if err != nil {
					giveUp(err)
				} else if counts {
					calls.Add(1)
					latency[bucket(after-before)].Add(1)
				}
				before = after
			}
		})
	}
	finished := make(chan struct{})
	go func() {
		working.Wait()
		close(finished)
	}()
	for seconds := time.Tick(time.Second); ; {
		select {
		case <-seconds:
			if progress != nil {
				progress(calls.Load(), time.Since(began))
			}
		case <-finished:
			result := &Result{Calls: calls.Load(), Elapsed: time.Since(began)}
			for i := range latency {
				result.latency[i] = latency[i].Load()
			}
			return result, context.Cause(ctx)
		}
	}
}
