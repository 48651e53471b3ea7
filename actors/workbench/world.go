package workbench

import (
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/internal/coroutine"
)

// The limits on a program. Past one, a run ends with an error.
const (
	maxActors   = 1000
	maxInFlight = 1000
	maxTimers   = 1000
	maxAtOnce   = 10_000 // messages in one step
)

// The senders that are no actor.
const (
	outside    = "outside"
	clock      = "clock"
	deadLetter = "deadletter"
)

// world is the part of a [Bench] that runs.
type world struct {
	system   *pooledSystem
	watchdog *watchdog
	tasks    coroutine.Pool
	pids     []*actor.PID // all that are in the system's registry

	cells   []*cell
	named   map[string]*cell
	letters []*letter // in flight, the oldest first
	timers  []timer
	timerID int
	faults  int
	piping  bool // a future is passing its result on

	// running is whose code runs, or nil. Only a stray goroutine needs it to be atomic.
	running atomic.Pointer[cell]
	stray   atomic.Pointer[error]

	touched    uint64 // the bits of the actors that this step has depended on
	restorable bool   // false once protoactor holds state that Restore would not take back
	recording  bool
	seen       []Message
	err        error
}

// pooledSystem is an actor system, which takes far longer to make than most runs take.
type pooledSystem struct {
	*actor.ActorSystem
	subscribers int32
}

var (
	spareSystems = make(chan *pooledSystem, 8)
	benches      sync.Map // by the actor system that each is using
)

func benchOf(system *actor.ActorSystem) *Bench {
	b, _ := benches.Load(system)
	bench, _ := b.(*Bench)
	return bench
}

func takeSystem() *pooledSystem {
	select {
	case system := <-spareSystems:
		return system
	default:
		return newSystem()
	}
}

func newSystem() *pooledSystem {
	system := actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }),
		actor.WithDeadLetterThrottleInterval(time.Nanosecond), // or a goroutine outlives the run
	)
	plain := system.Root.Copy()
	system.Root.WithSpawnMiddleware(func(actor.SpawnFunc) actor.SpawnFunc {
		return func(_ *actor.ActorSystem, id string, props *actor.Props, _ actor.SpawnerContext) (*actor.PID, error) {
			if b := benchOf(system); b != nil {
				props = b.adopt(props)
			}
			return plain.SpawnNamed(props, id)
		}
	})
	system.EventStream.Subscribe(func(event any) {
		dead, ok := event.(*actor.DeadLetterEvent)
		if b := benchOf(system); ok && b != nil {
			b.onDeadLetter(dead)
		}
	})
	return &pooledSystem{system, system.EventStream.Length()}
}

// open runs a program's setup, and the actors' Started.
func open(program Program, w *watchdog, recording bool) *Bench {
	b := &Bench{admitted: map[string]Fault{}}
	b.system, b.watchdog, b.recording, b.named = takeSystem(), w, recording, map[string]*cell{}
	benches.Store(b.system.ActorSystem, b)
	atomic.StoreUint64(&b.system.ProcessRegistry.SequenceID, 0)
	b.restorable = true
	opened := false
	defer func() {
		if !opened { // the program has panicked
			b.close()
		}
	}()
	b.running.Store(&cell{name: outside})
	program(b)
	b.running.Store(nil)
	b.deliverPrompt()
	opened = true
	return b
}

// close ends the actors where they stand. They get no Stopping, as the run is over.
func (b *Bench) close() {
	b.running.Store(nil)
	for _, c := range b.cells {
		if c.waiting != nil {
			c.waiting.task.Cancel()
		}
	}
	b.tasks.Close()
	for _, pid := range b.pids {
		b.system.ProcessRegistry.Remove(pid)
	}
	benches.Delete(b.system.ActorSystem)
	if b.system.EventStream.Length() == b.system.subscribers && !b.system.IsStopped() {
		select {
		case spareSystems <- b.system:
		default:
		}
	}
}

func (b *Bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// failure returns why the run cannot go on, or nil.
func (b *Bench) failure() error {
	if stray := b.stray.Load(); stray != nil {
		return *stray
	}
	return b.err
}

func (b *Bench) noteStray(message any) {
	b.stray.Store(new(fmt.Errorf("a %T was sent from a goroutine or a timer that the workbench does not run; for timers use workbench.SendAfter",
		actor.UnwrapEnvelopeMessage(message))))
}
