package supervisor_test

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/supervisor"
)

// reporter is an Owner that passes on what it is told.
type reporter struct{ started chan *supervisor.Child }

func (reporter) NewActor(*supervisor.Child) actor.Actor {
	return actor.ReceiveFunc(func(ctx actor.Context) {
		if ctx.Message() == "divide by zero" {
			panic("bad arithmetic")
		}
	})
}

func (r reporter) Started(child *supervisor.Child) { r.started <- child }
func (reporter) Exited(child *supervisor.Child, exit supervisor.Exit) {
	fmt.Println(child.Name(), exit)
}
func (reporter) GaveUp(string, supervisor.Exit) {}
func (reporter) Waiting() bool                  { return false }
func (reporter) Paused() bool                   { return false }
func (reporter) Silent()                        {}

func Example() {
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }))
	owner := reporter{started: make(chan *supervisor.Child, 1)}
	tree := supervisor.New(system, supervisor.Spec{
		Names: []string{"calculator"}, Owner: owner,
		Policy: supervisor.Policy{Budget: 3, Backoff: time.Millisecond, HangTimeout: time.Second, ReplyTimeout: time.Second},
		Clock:  supervisor.SystemClock{}, Dispatcher: actor.NewDefaultDispatcher(300), Counters: new(supervisor.Counters),
	})
	tree.Start()
	defer tree.Stop()

	(<-owner.started).Deliver("divide by zero")
	fmt.Println("generation", (<-owner.started).Generation(), "has started")
	// Output:
	// calculator crashed with bad arithmetic
	// generation 2 has started
}
