package dispatch_test

import (
	"fmt"

	"github.com/boardd/boardd/actors/dispatch"
)

// Work that is scheduled from inside the queue waits its turn, and needs no new goroutine.
func ExampleRunQueue() {
	queue, done := dispatch.NewRunQueue(dispatch.Go), make(chan struct{})
	queue.Schedule(func() {
		queue.Schedule(func() {
			fmt.Println("e4 has its turn")
			close(done)
		})
		fmt.Println("e2 finishes first")
	})
	<-done
	// Output:
	// e2 finishes first
	// e4 has its turn
}
