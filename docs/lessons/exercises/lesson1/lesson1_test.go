//go:build exercise

package lesson1

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
)

// The test runs under a fake clock, so that a timeout takes no time.
func TestLesson1(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Hour) // so that an actor that waits gives up
		root := actors.NewSystem().Root
		props := actor.PropsFromProducer(func() actor.Actor { return &tile{} })
		busy, untouched := root.Spawn(props), root.Spawn(props)
		expect := func(story string, pid *actor.PID, want description) {
			got, err := root.RequestFuture(pid, describe{}, time.Second).Result()
			if err != nil {
				t.Fatal("the tile does not answer describe")
			}
			if got != want {
				t.Fatalf("%s says %+v, want %+v", story, got, want)
			}
		}

		var senders sync.WaitGroup
		for range 50 {
			senders.Go(func() {
				for range 20 {
					root.Send(busy, put{"pawn"})
				}
			})
		}
		senders.Wait()
		root.Send(busy, put{"queen"})
		expect("after 1,000 pawns from 50 goroutines and then a queen, the tile", busy, description{piece: "queen", puts: 1001})

		root.Send(busy, "a message that it does not know")
		expect("after a describe and a message that it should ignore, the tile", busy, description{piece: "queen", puts: 1001})
		expect("another tile, which has had no put,", untouched, description{})
	})
}
