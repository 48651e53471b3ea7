package bubble

import (
	"strings"
	"testing"
	"testing/synctest"
)

// Only the word "(durable)" in a stack trace tells a goroutine that lets its bubble rest from one that does not.
func TestAGoroutineThatLetsItsBubbleRestIsNoObstacle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var resting uint64
		release := make(chan struct{})
		defer close(release)
		go func() {
			resting = Goroutine()
			<-release
		}()
		synctest.Wait()
		if where, same := Obstacle(resting); same || !strings.HasPrefix(where, "running") {
			t.Errorf("the obstacle is %q, and not the goroutine that runs this test", where)
		}
	})
}
