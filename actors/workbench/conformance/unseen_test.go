package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/router"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

// These programs hide from a search what it would need to know.

func TestASeedFromTheClockIsChance(t *testing.T) {
	seeded := func(seed func() uint64) workbench.Program {
		// The fixed seed, and the workbench's own time of day, both pick the fresh replica.
		return picking(func(actor.Context) string {
			return staleIfZero(rand.New(rand.NewPCG(seed(), 0)).IntN(10))
		}).expecting(picksFresh, "fresh")
	}
	wantRefused(t, seeded(func() uint64 { return uint64(time.Now().UnixNano()) }), defaults, "time of day")
	wantHolds(t, seeded(func() uint64 { return 1 }), defaults)
}

func TestAWindowBetweenTwoConstantsIsFound(t *testing.T) {
	const agree = "Both agree whether the lease has ended"
	lease := func(clientsTerm time.Duration) workbench.Program {
		return func(b *workbench.Bench) {
			var granted time.Time
			var differ bool
			client := b.Spawn("client", on("granted", func(actor.Context) {
				differ = (time.Since(granted) > 20*time.Millisecond) != (time.Since(granted) > clientsTerm)
			}))
			b.Send(b.Spawn("server", on("grant", func(ctx actor.Context) {
				granted = time.Now()
				ctx.Send(client, "granted")
			})), "grant")
			b.Always(agree, func() error { return equal(differ, false) })
		}
	}
	wantBadRun(t, lease(30*time.Millisecond), defaults, agree)
	wantHolds(t, lease(20*time.Millisecond), defaults)
}

// beating has a timer that repeats, and one that is due much later.
type beating struct{ Rang bool }

func (b *beating) Receive(ctx actor.Context) {
	if is[*actor.Started](ctx) {
		self, root := ctx.Self(), ctx.ActorSystem().Root
		go func() {
			for range time.Tick(100 * time.Millisecond) {
				root.Send(self, "beat")
			}
		}()
		scheduler.NewTimerScheduler(root).SendOnce(4050*time.Millisecond, self, "ring")
	}
	b.Rang = b.Rang || ctx.Message() == "ring"
}

func TestATimerThatRepeatsHidesNoLaterOne(t *testing.T) {
	wantBadRun(t, func(b *workbench.Bench) {
		b.Spawn("a", copies(beating{}))
		b.Always("It never rings", func() error { return equal(b.Actor("a").(*beating).Rang, false) })
	}, noFaults, "It never rings")
}

func TestAGoroutineThatPollsIsFollowed(t *testing.T) {
	testkit.OnlyLong(t, "takes seconds to notice the goroutine")
	wantBadRun(t, func(b *workbench.Bench) {
		var due atomic.Bool
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("reaper", on("grant", func(ctx actor.Context) {
			root := ctx.ActorSystem().Root
			time.AfterFunc(time.Minute, func() { due.Store(true) })
			go func() {
				for range time.Tick(7 * time.Second) {
					if due.Swap(false) {
						root.Send(pid, "expired")
					}
				}
			}()
		})), "grant")
		b.Always("It never expires", func() error { return equal(heard(), "") })
	}, noFaults, "It never expires")
}

func TestALockThatIsHeldAcrossAWaitIsRefused(t *testing.T) {
	t.Parallel()
	wantRefused(t, func(b *workbench.Bench) {
		var mutex sync.Mutex
		for _, name := range []string{"a", "b"} {
			b.Send(b.Spawn(name, on("go", func(actor.Context) {
				mutex.Lock()
				defer mutex.Unlock()
				time.Sleep(time.Second)
			})), "go")
		}
	}, defaults, "unlock before waiting")
}

var firstVote string

type teller struct{ Votes int }

func (t *teller) Receive(ctx actor.Context) {
	if vote, ok := ctx.Message().(string); ok {
		t.Votes++
		if t.Votes == 1 {
			firstVote = vote
		}
	}
}

type elector struct{ Vote string }

func (v *elector) Receive(ctx actor.Context) {
	if ctx.Message() == "vote" {
		ctx.Send(ctx.ActorSystem().NewLocalPID("teller"), v.Vote)
	}
}

func TestAGoalMayReadAGlobal(t *testing.T) {
	const yesLeads = "The first vote is yes"
	voting := func(votes ...string) workbench.Program {
		return func(b *workbench.Bench) {
			firstVote = ""
			b.Spawn("teller", copies(teller{}))
			for i, vote := range votes {
				b.Send(b.Spawn(fmt.Sprint("elector", i), copies(elector{vote})), "vote")
			}
			b.Eventually(yesLeads, func() error { return equal(firstVote, "yes") })
		}
	}
	wantBroken(t, voting("yes", "no"), defaults, yesLeads)
	wantHolds(t, voting("yes", "yes"), defaults)
}

// peeker reads a shared number when it starts, and adds one when it is told to.
type peeker struct {
	Shared *atomic.Int64
	Saw    int64
}

func (p *peeker) Receive(ctx actor.Context) {
	if is[*actor.Started](ctx) {
		p.Saw = p.Shared.Load()
	} else if ctx.Message() == "add" {
		p.Shared.Add(1)
	}
}

// With many actors, a search does not try every order of starting, but it must notice if that matters.
func TestAStartedMayReadWhatAnotherHasWritten(t *testing.T) {
	for _, actors := range []int{2, 6} {
		wantBadRun(t, experiment(func(b *workbench.Bench) func() string {
			shared := new(atomic.Int64)
			for i := range actors {
				b.Spawn(fmt.Sprint("a", i), copies(peeker{Shared: shared}))
			}
			b.Send(b.PID("a1"), "add")
			return func() string { return fmt.Sprint(b.Actor("a0").(*peeker).Saw) }
		}).expecting("It starts first", "0"), defaults, "It starts first")
	}
}

func TestManyActorsNeedNotStartInEveryOrder(t *testing.T) {
	result := wantHolds(t, func(b *workbench.Bench) {
		for i := range 40 {
			b.Spawn(fmt.Sprint("a", i), copies(listener{}))
		}
	}, defaults)
	if result.States != 1 {
		t.Error(result)
	}
}

func TestARouterTakesOrdersAndFaults(t *testing.T) {
	wantOutcomes(t, func(b *workbench.Bench) func() string {
		var jobs atomic.Int64
		pool := b.SpawnProps("pool", router.NewRoundRobinPool(2, actor.WithProducer(on("job", func(actor.Context) { jobs.Add(1) }))))
		b.Send(pool, &router.BroadcastMessage{Message: "job"})
		b.Admit(workbench.Crash)
		return func() string { return fmt.Sprint(jobs.Load()) }
	}, defaults, "1", "2")
}
