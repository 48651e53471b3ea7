package conformance_test

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/workbench"
)

// hearing has two senders race, and adds a check of what the listener has heard so far.
func hearing(add func(*workbench.Bench, string, func() error), check string, isWanted func(heard string) bool) workbench.Program {
	return func(b *workbench.Bench) {
		pid, heard := spawnListener(b)
		for _, name := range []string{"a", "b"} {
			b.Send(b.Spawn(name, on("go", func(ctx actor.Context) { ctx.Send(pid, name) })), "go")
		}
		add(b, check, func() error { return equal(isWanted(heard()), true) })
	}
}

func TestSometimesAndEventuallyInRunsThatEnd(t *testing.T) {
	const check = "The words are heard"
	for _, c := range []struct {
		name                  string
		isWanted              func(heard string) bool
		sometimes, eventually bool
	}{
		{"at the end of every run", func(heard string) bool { return heard == "a b" || heard == "b a" }, true, true},
		{"in the middle of every run", func(heard string) bool { return heard == "a" || heard == "b" }, true, true},
		{"at the end of one run", func(heard string) bool { return heard == "b a" }, true, false},
		{"in the middle of one run", func(heard string) bool { return heard == "b" }, true, false},
		{"in no run", func(heard string) bool { return heard == "a a" }, false, false},
	} {
		wantVerdict := func(t *testing.T, program workbench.Program, holds bool) {
			t.Helper()
			if holds {
				wantHolds(t, program, defaults)
			} else {
				wantBroken(t, program, defaults, check)
			}
		}
		t.Run("Sometimes "+c.name, func(t *testing.T) {
			wantVerdict(t, hearing((*workbench.Bench).Sometimes, check, c.isWanted), c.sometimes)
		})
		t.Run("Eventually "+c.name, func(t *testing.T) {
			wantVerdict(t, hearing((*workbench.Bench).Eventually, check, c.isWanted), c.eventually)
		})
	}
}

// candidate asks for its peer's vote whenever its timer fires, until it leads. From then on it sends heartbeats.
type candidate struct {
	Peer         *actor.PID
	Period       time.Duration
	UseScheduler bool
	Votes        bool
	Leads        bool
}

func (c *candidate) Receive(ctx actor.Context) {
	switch {
	case is[*actor.Started](ctx) && c.UseScheduler:
		scheduler.NewTimerScheduler(ctx).SendRepeatedly(c.Period, c.Period, ctx.Self(), "tick")
	case is[*actor.Started](ctx):
		ctx.SetReceiveTimeout(c.Period)
	case is[*actor.ReceiveTimeout](ctx):
		// A receive timeout fires only once.
		ctx.SetReceiveTimeout(c.Period)
		c.tick(ctx)
	case ctx.Message() == "tick":
		c.tick(ctx)
	case ctx.Message() == "elect me" && c.Votes:
		ctx.Respond("vote")
	case ctx.Message() == "vote":
		c.Leads = true
	}
}

func (c *candidate) tick(ctx actor.Context) {
	if c.Leads {
		ctx.Send(c.Peer, "heartbeat")
	} else {
		ctx.Request(c.Peer, "elect me")
	}
}

func TestEventuallyInAProtocolThatNeverRests(t *testing.T) {
	const check = "A leader is elected"
	for _, c := range []struct {
		name         string
		useScheduler bool
	}{{"ReceiveTimeout", false}, {"SendRepeatedly", true}} {
		election := func(oneVotes bool) workbench.Program {
			return func(b *workbench.Bench) {
				b.Spawn("a", copies(candidate{Peer: b.PID("b"), Period: 100 * time.Millisecond, UseScheduler: c.useScheduler}))
				b.Spawn("b", copies(candidate{Peer: b.PID("a"), Period: 200 * time.Millisecond, UseScheduler: c.useScheduler, Votes: oneVotes}))
				leads := func(name string) bool { return b.Actor(name).(*candidate).Leads }
				b.Always("There is at most one leader", func() error { return equal(leads("a") && leads("b"), false) })
				b.Eventually(check, func() error { return equal(leads("a") || leads("b"), true) })
			}
		}
		t.Run(c.name, func(t *testing.T) {
			onlyLongIf(t, c.useScheduler)
			t.Run("nobody votes", func(t *testing.T) { wantBroken(t, election(false), defaults, check) })
			t.Run("sound", func(t *testing.T) { wantHolds(t, election(true), defaults) })
		})
	}
}
