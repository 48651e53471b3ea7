//go:build exercise

package exercises

import (
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

func TestLesson1(t *testing.T) {
	withActors(t, func(t *testing.T, root *actor.RootContext) {
		pid := spawn(root, &tile{})
		var senders sync.WaitGroup
		for range 50 {
			senders.Go(func() {
				for range 20 {
					root.Send(pid, put{"pawn"})
				}
			})
		}
		senders.Wait()
		root.Send(pid, put{"queen"})

		got, err := root.RequestFuture(pid, describe{}, time.Second).Result()
		if err != nil {
			t.Fatal("the tile does not answer describe")
		}
		if want := (description{piece: "queen", puts: 1001}); got != want {
			t.Errorf("after 1,000 pawns from 50 goroutines and then a queen, it says %+v, want %+v", got, want)
		}
	})
}
