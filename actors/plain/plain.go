// Package plain is one whole game of chess, with no lock. It uses the actor library
// protoactor just as it comes, and so shows how a program usually uses that library.
//
// It has these actors, which are children of one supervisor:
//
//   - 64 [Square] actors, and a [Coordinator], which only call their pure function Step and send its letters;
//   - a [Queue], which is the coordinator's client, and keeps the calls that wait;
//   - a [Journal], which keeps the entries in memory.
//
// In protoactor, an actor is a value with a method Receive. The library calls that for each
// message in the actor's mailbox, and never twice at once. The library's own words are:
//
//   - A PID is an actor's address.
//   - Props say how to make an actor. Spawn starts one from them, as a child of whoever spawns it.
//   - A context, ctx, is an actor's way to the library. It has the message in hand, and the methods below.
//   - Send puts a message into a mailbox, and never waits.
//   - Request is Send with the sender's PID attached, so that the receiver can Respond.
//   - Forward passes a message on, with its first sender still attached.
//   - A future is a mailbox for one answer, on which code that is no actor can wait.
//   - Root is the context through which such code sends and spawns.
//   - A strategy says what a parent does when a child panics. If that is a restart, the child's
//     value is made anew from its Props. Its PID stays, and so do the messages in its mailbox.
//
// The server runs the same two Step functions. It adds a journal on disk, many games at once, and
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

// Call sends a game a request, such as a [coordinator.MakeMove], and waits for its result.
// It blocks, so it is for callers that are not actors. An actor would use ctx.Request.
// It stops waiting after a minute. That takes nothing back, so the request may still be served.
func Call(ctx actor.SenderContext, game *actor.PID, request any) (any, error) {
	answer, err := ctx.RequestFuture(game, request, time.Minute).Result()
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

// isLifecycle reports whether a message is protoactor's news of the actor's own life.
// An AutoReceiveMessage is any such news but the first: Restarting, Stopping or Stopped.
func isLifecycle(message any) bool {
	switch message.(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return true
	default:
		return false
	}
}
