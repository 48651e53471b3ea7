package host

import (
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/storage"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// Config sets up a [Host].
type Config struct {
	Journal storage.Journal
	Sharing *Sharing // nil if no other process uses the journal
	Policy  supervisor.Policy

	// Rebuilds is how often in a row a game may be rebuilt from the journal
	// before it is set aside, and SetAside is how long it then refuses calls.
	Rebuilds int
	SetAside time.Duration
	// Idle is how long a game keeps its actors after its last call.
	Idle time.Duration

	MaxLiveGames int // games with actors; the longest idle sleeps to make room
	MaxQueue     int // calls of one class waiting in one game, for each seat, the admins and all others
	MaxVersion   int // changes to one game, which bounds the time to wake it
	// MaxLongBytes bounds the memory that live games take beyond 256 KiB each,
	// which is some 400 plies. One game counts for at most half of it. Idle
	// long games sleep to make room, and one of over 2 MiB waits up to 30 s for
	// that before it wakes.
	MaxLongBytes int

	// Dispatcher returns the dispatcher for one game's actors.
	Dispatcher func() actor.Dispatcher
	// Overloaded is as in [supervisor.Spec].
	Overloaded func() bool

	Clock  supervisor.Clock
	Logger *slog.Logger
	System *actor.ActorSystem
}

// Hooks tell of what happens in a [Host]. They must not block, nor call it.
type Hooks struct {
	OnWake    func(*Game)                           // before any message of the game
	OnPublish func(*boarddv1.GameEvent)             // a change is stored; events may repeat, or be missed
	OnCatalog func()                                // a game may have been created or deleted
	OnGone    func(gameID string, cause *api.Error) // a game is deleted, or cannot be read
}
