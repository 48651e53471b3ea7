package actors

import (
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/supervisor"
)

// Config sets up a [Games]. Begin with [DefaultConfig]. If its System is nil,
// the games get a new one from [NewSystem].
type Config struct {
	host.Config

	MaxWatchers int // open watches of all games together, for the seats, the admins and all others
	MaxRecorded int // games whose latest messages are kept for debuggers

	// OnWake, if set, is shown the post of each game that wakes, before any
	// message passes it. It must not call the Games.
	OnWake func(gameID string, post *delivery.Post)
}

// DefaultConfig returns the settings that the server starts from.
func DefaultConfig(journal Journal) Config {
	return Config{
		Config: host.Config{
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
			MaxVersion:   100_000,
			MaxLongBytes: 32 << 20,
			Dispatcher:   RunQueues(),
			Overloaded:   new(supervisor.Load).Overloaded,
			Clock:        supervisor.SystemClock{},
			Logger:       slog.New(slog.DiscardHandler),
		},
		MaxWatchers: 10_000,
		MaxRecorded: 256,
	}
}

// RunQueues makes the default dispatchers. Each is a [RunQueue], and they share their goroutines.
func RunQueues() func() actor.Dispatcher {
	start := new(dispatch.Pool).Go
	return func() actor.Dispatcher { return dispatch.NewRunQueue(start) }
}

// RunQueue is a dispatcher under which the actors of one game take turns on one goroutine.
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
