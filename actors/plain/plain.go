// Package plain is one whole game of chess on stock protoactor, with no lock.
//
// It has these actors, which are children of one supervisor:
//
//   - 64 [Square] actors, and a [Coordinator], each a thin shell around its pure step;
//   - a [Queue], which is the coordinator's client, and keeps the calls that wait;
//   - a [Journal], which keeps the entries in memory.
//
// In protoactor, an actor is a value with a method Receive. The library calls that for
// each message in the actor's mailbox, and never twice at once. A PID is an actor's
// address. Props say how to make an actor, and are used again each time that it restarts.
//
// The server runs the same two steps. It adds a journal on disk, many games at once, and
// a supervisor that can also replace an actor that hangs, which protoactor's cannot.
package plain

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
)

// Props describe a game's supervisor, which spawns all the rest. Spawn them to get
// the PID that takes the game's requests. To end the game, stop that PID.
func Props(start *game.Game) *actor.Props {
	return actor.PropsFromProducer(func() actor.Actor { return &supervisor{start: start} })
}

// callTimeout is longer than all attempts at a call take together.
const callTimeout = 2 * MaxAttempts * ReplyTimeout

// Call sends a game a request, such as a [coordinator.MakeMove], and waits for its result.
// It blocks, so it is for callers that are not actors. An actor would use ctx.Request.
func Call(ctx actor.SenderContext, game *actor.PID, request any) (any, error) {
	answer, err := ctx.RequestFuture(game, request, callTimeout).Result()
	if err != nil {
		return nil, err
	}
	reply := answer.(*coordinator.Reply)
	return reply.Result, reply.Err
}

// The limits of a game.
const (
	MaxQueue     = 1000        // calls that wait
	MaxAttempts  = 5           // at one call
	ReplyTimeout = time.Second // for the answers of one exchange
)

// PIDs has the PID for each address of one game. It is filled in before any actor reads it, and then never changes.
type PIDs [coordinator.Observer + 1]*actor.PID

// isLifecycle reports whether a message is protoactor's news of the actor's own life, such as Started or Stopping.
func isLifecycle(message any) bool {
	switch message.(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return true
	default:
		return false
	}
}
