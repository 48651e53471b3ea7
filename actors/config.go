package actors

import (
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/supervisor"
)

// Config sets up a [Games]. Begin with [DefaultConfig].
type Config struct {
	Journal Journal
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
	MaxWatchers  int // open watches of all games together, for the seats, the admins and all others
	MaxRecorded  int // games whose latest messages are kept for debuggers
	MaxVersion   int // changes to one game, which bounds the time to wake it
	// MaxLongBytes bounds the memory that live games take beyond 256 KiB each,
	// which is some 400 plies. One game counts for at most half of it. Idle
	// long games sleep to make room, and one of over 2 MiB waits up to 30 s for
	// that before it wakes. Zero means 32 MiB.
	MaxLongBytes int

	// Dispatcher returns the dispatcher for one game's actors.
	Dispatcher func() actor.Dispatcher
	// OnWake, if set, is shown the post of each game that wakes, before any
	// message passes it. It must not call the Games.
	OnWake func(gameID string, post *delivery.Post)

	// Overloaded is as in [supervisor.Spec].
	Overloaded func() bool

	Clock  supervisor.Clock
	Logger *slog.Logger
	// System hosts the actors. Nil means a new one from [NewSystem].
	System *actor.ActorSystem
}

const defaultLongBytes = 32 << 20

// DefaultConfig returns the settings that the server starts from.
func DefaultConfig(journal Journal) Config {
	return Config{
		Journal: journal,
		Policy: supervisor.Policy{
			Budget:       3,
			Backoff:      20 * time.Millisecond,
			HangTimeout:  500 * time.Millisecond,
			ReplyTimeout: 250 * time.Millisecond,
		},
		Rebuilds:     2,
		SetAside:     30 * time.Second,
		Idle:         10 * time.Minute,
		MaxLiveGames: 50_000,
		MaxQueue:     256,
		MaxWatchers:  10_000,
		MaxRecorded:  256,
		MaxVersion:   100_000,
		MaxLongBytes: defaultLongBytes,
		Dispatcher:   RunQueue,
		Overloaded:   new(supervisor.Load).Overloaded,
		Clock:        supervisor.SystemClock{},
		Logger:       slog.New(slog.DiscardHandler),
	}
}

// RunQueue is the default dispatcher: a game's actors take turns on one goroutine.
func RunQueue() actor.Dispatcher { return dispatch.NewRunQueue(dispatch.Go) }

// Goroutines is protoactor's stock dispatcher, under which squares run in parallel.
func Goroutines() actor.Dispatcher { return actor.NewDefaultDispatcher(300) }

// NewSystem returns an actor system that logs nothing. protoactor would print
// the content of dead letters, and panics without their stack; the supervisor
// reports both better.
func NewSystem() *actor.ActorSystem {
	return actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }),
		// Each interval with a dead letter in it holds a goroutine.
		actor.WithDeadLetterThrottleInterval(time.Millisecond),
	)
}
