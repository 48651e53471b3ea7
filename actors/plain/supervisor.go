package plain

import (
	"fmt"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/square"
)

// supervisor is the parent of a game's other actors.
type supervisor struct {
	start *game.Game
	pids  PIDs
}

func (s *supervisor) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		s.spawnChildren(ctx)
		s.pids.Announce(ctx, &coordinator.Restarted{Address: square.Coordinator})
	case *actor.Terminated:
		ctx.Stop(ctx.Self()) // A child has stopped for good, and the game cannot go on without it.
	default:
		if !isLifecycle(m) {
			ctx.Forward(s.pids[coordinator.Client])
		}
	}
}

func (s *supervisor) spawnChildren(ctx actor.Context) {
	pids := &s.pids
	pids[coordinator.Supervisor] = ctx.Self()
	spawn := func(address square.Address, newActor actor.Producer) {
		pid, err := ctx.SpawnNamed(actor.PropsFromProducer(newActor), coordinator.Name(address))
		if err != nil {
			panic(err)
		}
		pids[address] = pid
	}
	for at := range game.AllSquares.Squares() {
		spawn(square.Address(at), func() actor.Actor { return &Square{pids, square.New(at)} })
	}
	var incarnation uint32 // protoactor calls the function below again at each restart.
	spawn(square.Coordinator, func() actor.Actor {
		incarnation++
		config := coordinator.Config{Incarnation: incarnation, MaxAttempts: MaxAttempts}
		return &Coordinator{pids, coordinator.New(config), &realTimer{}}
	})
	// These two are the game's memory, so a restart gets the same value back.
	journal := &Journal{Entries: []*coordinator.Entry{{Version: 1, Game: *s.start}}}
	spawn(coordinator.Journal, func() actor.Actor { return journal })
	queue := &Queue{PIDs: pids}
	spawn(coordinator.Client, func() actor.Actor { return queue })
}

// Both of these strategies are protoactor's, and restart only the child that has crashed.
// A decider chooses what to do about a crash, and the default one always chooses a restart.
var (
	withinLimit = actor.NewOneForOneStrategy(10, time.Second, actor.DefaultDecider) // stops it if it crashes more than 10 times in a second
	always      = actor.NewRestartingStrategy()
)

// HandleFailure makes the supervisor an [actor.SupervisorStrategy], so protoactor calls it when a
// child has panicked. The library's strategies restart the child, but do not tell the other actors.
func (s *supervisor) HandleFailure(system *actor.ActorSystem, parent actor.Supervisor, child *actor.PID, crashes *actor.RestartStatistics, reason, message any) {
	bad, isBadOrder := reason.(*square.BadOrder)
	strategy := withinLimit
	if isBadOrder {
		strategy = always // The fault was the sender's.
	}
	strategy.HandleFailure(system, parent, child, crashes, reason, message)
	address := slices.IndexFunc(s.pids[:], child.Equal)
	if address <= square.Coordinator {
		s.pids.Announce(system.Root, &coordinator.Restarted{Address: address, Exit: fmt.Sprint("crashed with ", reason), BadOrder: bad})
	}
}

// Announce sends the news that a square or the coordinator is new to those who need it.
func (p *PIDs) Announce(ctx actor.SenderContext, news *coordinator.Restarted) {
	ctx.Send(p[square.Coordinator], news)
	if news.Address == square.Coordinator {
		ctx.Send(p[coordinator.Client], news) // The call was lost in the crash, so the client must send it again.
	}
}
