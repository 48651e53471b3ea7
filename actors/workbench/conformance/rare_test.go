package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/workbench"
)

// gate opens only if it hears the numbers from Next down to 1 in that order.
type gate struct {
	Next int
	To   *actor.PID
}

func (g *gate) Receive(ctx actor.Context) {
	number, ok := ctx.Message().(int)
	switch {
	case !ok:
	case number != g.Next:
		g.Next = -1
	case number == 1:
		ctx.Send(g.To, "go")
	default:
		g.Next--
	}
}

type teaser struct {
	Number int
	To     *actor.PID
}

func (t *teaser) Receive(ctx actor.Context) {
	if ctx.Message() == "go" {
		ctx.Send(t.To, t.Number)
	}
}

// rarely sends "go" in one order of 720, so random runs from the opening seldom get there.
func rarely(b *workbench.Bench, to *actor.PID) {
	const teasers = 6
	pid := b.Spawn("gate", copies(gate{teasers, to}))
	for i := 1; i <= teasers; i++ {
		b.Send(b.Spawn(fmt.Sprint("teaser", i), copies(teaser{i, pid})), "go")
	}
}

func TestARareTurnMayReadTheClock(t *testing.T) {
	wantBadRun(t, func(b *workbench.Bench) {
		var asked time.Time
		var late bool
		rarely(b, b.Spawn("a", does(func(ctx actor.Context) {
			switch ctx.Message() {
			case "go":
				asked = time.Now()
				ctx.Send(ctx.Self(), "answer")
			case "answer":
				late = time.Since(asked) > time.Second
			}
		})))
		b.Always("It is never late", func() error { return equal(late, false) })
	}, defaults, "It is never late")
}

type tosser struct{ Heads bool }

func (t *tosser) Receive(ctx actor.Context) {
	if ctx.Message() == "go" {
		t.Heads = rand.IntN(2) == 0
	}
}

func TestARareTurnMayTossACoin(t *testing.T) {
	wantRefused(t, func(b *workbench.Bench) { rarely(b, b.Spawn("a", copies(tosser{}))) }, defaults, "Choose")
}

// caller asks a peer, with a heartbeat running and a timeout of fifty beats.
type caller struct {
	Peer            *actor.PID
	Ended           string
	stopBeat, abort scheduler.CancelFunc
}

func (c *caller) Receive(ctx actor.Context) {
	timers := scheduler.NewTimerScheduler(ctx.ActorSystem().Root)
	switch message := ctx.Message(); {
	case message == "go":
		c.stopBeat = timers.SendRepeatedly(100*time.Millisecond, 100*time.Millisecond, ctx.Self(), "beat")
		c.abort = timers.SendOnce(5050*time.Millisecond, ctx.Self(), "timeout")
		ctx.Request(c.Peer, "ask")
	case c.Ended == "" && (message == "answer" || message == "timeout"):
		c.Ended = message.(string)
		c.stopBeat()
		c.abort()
	}
}

func TestATimeoutBeatsItsAnswerBesideAHeartbeat(t *testing.T) {
	wantBadRun(t, func(b *workbench.Bench) {
		peer := b.Spawn("peer", on("ask", func(ctx actor.Context) { ctx.Respond("answer") }))
		b.Send(b.Spawn("caller", copies(caller{Peer: peer})), "go")
		b.Always("It never times out", func() error { return equal(b.Actor("caller").(*caller).Ended == "timeout", false) })
	}, defaults, "It never times out")
}

func TestAWorkerGoroutineKeepsItsOwnOrder(t *testing.T) {
	result := wantHolds(t, experiment(func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		jobs := make(chan string)
		front := b.Spawn("front", does(func(ctx actor.Context) {
			switch message := ctx.Message().(type) {
			case *actor.Started:
				root := ctx.ActorSystem().Root
				go func() {
					root.Send(pid, <-jobs)
					root.Send(pid, <-jobs)
				}()
			case string:
				jobs <- message
			}
		}))
		b.Send(front, "first")
		b.Send(front, "second")
		return heard
	}).expecting("The jobs keep their order", "first second"), defaults)
	if len(result.Remarks) == 0 {
		t.Errorf("the result should say that a goroutine's writes are not delayed:\n%v", result)
	}
}

// holder keeps its own lock from one message to the next.
type holder struct{ mutex sync.Mutex }

func (h *holder) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "lock":
		h.mutex.Lock()
	case "unlock":
		h.mutex.Unlock()
	}
}

// Go ends the process if a lock is unlocked twice, as it would be if the unlocking turn were repeated on a restored actor.
func TestALockMayBeHeldBetweenMessages(t *testing.T) {
	wantHolds(t, func(b *workbench.Bench) {
		pid := b.Spawn("holder", copies(holder{}))
		b.Send(pid, "lock")
		b.Send(pid, "unlock")
	}, defaults)
}
