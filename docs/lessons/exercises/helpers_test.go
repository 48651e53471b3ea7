//go:build exercise

package exercises

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors"
)

// withActors runs a test under a fake clock, so that a timeout takes no time,
// and synctest.Wait returns once every actor has done all that it can.
func withActors(t *testing.T, test func(t *testing.T, root *actor.RootContext)) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Hour) // so that an actor that waits gives up
		test(t, actors.NewSystem().Root)
	})
}

func spawn(root *actor.RootContext, a actor.Actor) *actor.PID {
	return root.Spawn(actor.PropsFromProducer(func() actor.Actor { return a }))
}
