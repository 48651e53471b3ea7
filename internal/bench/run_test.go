package bench

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestRunMeasuresOnlyTheCallsThatCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := 0
		// In each round of 1.1 s: 98 calls of 1 ms, 2 of 51 ms, and 900 ms of preparing.
		result, err := Run(t.Context(), []Caller{func(context.Context) (bool, error) {
			n = n%101 + 1
			time.Sleep(max(map[int]time.Duration{1: 900, 2: 51, 3: 51}[n], 1) * time.Millisecond)
			return n > 1, nil
		}}, 11*time.Second, nil)
		median, tail := result.Percentile(50).Truncate(time.Millisecond), result.Percentile(99).Truncate(time.Millisecond)
		if err != nil || result.Calls != 1000 || int(result.Rate()) != 90 || median != time.Millisecond || tail != 51*time.Millisecond {
			t.Errorf("%d calls at %v a second, median %v, p99 %v: %v", result.Calls, result.Rate(), median, tail, err)
		}
	})
}

func TestRunStopsByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := func(ctx context.Context) (bool, error) { <-ctx.Done(); return false, ctx.Err() }
		broken := errors.New("broken")
		if _, err := Run(t.Context(), []Caller{stuck}, time.Second, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with a server that does not answer: %v", err)
		}
		if _, err := Run(t.Context(), []Caller{stuck, func(context.Context) (bool, error) { return true, broken }}, time.Hour, nil); !errors.Is(err, broken) {
			t.Errorf("with a call that fails: %v", err)
		}
	})
}
