package dispatch

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestTasksThatHangHoldUpNoOtherInAPool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		var ran atomic.Int32
		release := make(chan struct{})
		for i := range 300 {
			pool.Go(func() {
				if i%3 == 0 {
					<-release
				}
				ran.Add(1)
			})
		}
		synctest.Wait()
		if ran.Load() != 200 {
			t.Errorf("%d tasks ran beside 100 that hang, and not 200", ran.Load())
		}
		close(release) // The bubble fails if the pool then keeps a goroutine.
		synctest.Wait()
		if ran.Load() != 300 {
			t.Errorf("%d tasks ran in all, and not 300", ran.Load())
		}
	})
}

func TestASpareThatWasKeptWaitingStartsAllTasksAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := Pool{hasSpare: true}
		var started atomic.Int32
		release := make(chan struct{})
		defer close(release)
		for range 10 {
			pool.Go(func() {
				started.Add(1)
				<-release
			})
		}
		pool.work(time.Now().Add(-longWait)) // The bubble fails if the spare takes a task for itself.
		synctest.Wait()
		if started.Load() != 10 {
			t.Errorf("%d tasks of 10 have started", started.Load())
		}
	})
}

func TestAPoolThatNeverEmptiesRunsEachTaskOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		runs := make([]atomic.Int32, 10_000)
		var start func(n int)
		start = func(n int) {
			if n < len(runs) {
				pool.Go(func() {
					runs[n].Add(1)
					start(n + 5)
				})
			}
		}
		for n := range 5 {
			start(n)
		}
		synctest.Wait()
		for n := range runs {
			if runs[n].Load() != 1 {
				t.Fatalf("task %d ran %d times", n, runs[n].Load())
			}
		}
	})
}
