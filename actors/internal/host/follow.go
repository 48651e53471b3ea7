package host

import (
	"github.com/boardd/boardd/square"
	"github.com/boardd/boardd/supervisor"
)

// Follower is told that a call is queued, and then what happens in the game during the call's turn.
// The events are the types below, and the coordinator's Serving, Failed and RolledBack. They come on
// any goroutine, and one may come just after the call has ended. A follower must not block, nor take the game's lock.
type Follower func(g *Game, event any)

type (
	// Queued says that the call has joined the game's queue.
	Queued struct{}
	// TurnBegan comes before any message that the call causes, and again each time that the call is handed over.
	TurnBegan struct{}
	// TurnEnded says that the coordinator has answered. Later messages belong to other calls.
	TurnEnded struct{}
	// Exited says that an actor has ended, and will be replaced.
	Exited struct {
		Address square.Address
		Exit    supervisor.Exit
	}
	// Rebuilding says that all the game's actors are being replaced.
	Rebuilding struct{ Cause string }
)

func (t turn) tell(event any) {
	if t.call != nil {
		t.call.tell(t.tree.game, event)
	}
}

func (c *call) tell(g *Game, event any) {
	if c.job.Follow != nil {
		c.job.Follow(g, event)
	}
}
