package dispatch

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestNoTaskOfAPoolWaitsForOneThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		var ran atomic.Int32
		release := make(chan struct{})
		defer close(release)
		for range 100 {
			pool.Go(func() {
				pool.Go(func() { ran.Add(1) })
				<-release
			})
		}
		if synctest.Wait(); ran.Load() != 100 {
			t.Errorf("%d of 100 ran", ran.Load())
		}
	})
}
