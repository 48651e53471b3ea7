package conformance_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

func TestASubscriptionInStartedMissesAnEvent(t *testing.T) {
	news := func(waitsForSubscriber bool) experiment {
		return func(b *workbench.Bench) func() string {
			pid, heard := spawnListener(b)
			publisher := b.Spawn("publisher", on("publish", func(ctx actor.Context) {
				ctx.ActorSystem().EventStream.Publish("news")
			}))
			b.Spawn("subscriber", does(func(ctx actor.Context) {
				if !is[*actor.Started](ctx) {
					return
				}
				system := ctx.ActorSystem()
				system.EventStream.Subscribe(func(event any) {
					if event == "news" {
						system.Root.Send(pid, event)
					}
				})
				if waitsForSubscriber {
					ctx.Send(publisher, "publish")
				}
			}))
			if !waitsForSubscriber {
				b.Send(publisher, "publish")
			}
			return heard
		}
	}
	const check = "The news is heard"
	t.Run("faulty", func(t *testing.T) {
		wantOutcomes(t, news(false), defaults, "", "news")
		wantBadRun(t, news(false).expecting(check, "news"), defaults, check)
	})
	t.Run("sound", func(t *testing.T) { wantHolds(t, news(true).expecting(check, "news"), defaults) })
}

type starter struct {
	Dispenser dispenser
	Ticket    int
}

func (s *starter) Receive(ctx actor.Context) {
	if is[*actor.Started](ctx) {
		s.Ticket = s.Dispenser.next()
	}
}

func TestActorsStartInAnyOrderAndChecksWaitForThem(t *testing.T) {
	wantOutcomes(t, func(b *workbench.Bench) func() string {
		shared := &lockedCounter{}
		b.Spawn("a", copies(starter{Dispenser: shared}))
		b.Spawn("b", copies(starter{Dispenser: shared}))
		b.Always("Both have started", func() error { return equal(shared.load(), 2) })
		return func() string { return fmt.Sprint(b.Actor("a").(*starter).Ticket) }
	}, defaults, "1", "2")
}

// leaver answers until it is told to die. It then stops itself, and says so to its peer, if it has one.
type leaver struct{ Peer *actor.PID }

func (l *leaver) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "die":
		ctx.Stop(ctx.Self())
		if l.Peer != nil {
			ctx.Send(l.Peer, "goodbye")
		}
	case "ask":
		ctx.Respond("here")
	}
}

// A request that reaches the mailbox before the actor has quite stopped vanishes with no dead letter.
func TestAPeerAsksAnActorThatIsStopping(t *testing.T) {
	askingBack := func(waitsForTerminated bool) experiment {
		return func(b *workbench.Bench) func() string {
			pid, heard := spawnListener(b)
			leaving := b.Spawn("leaver", copies(leaver{Peer: b.PID("peer")}))
			b.Spawn("peer", does(func(ctx actor.Context) {
				goodbye := ctx.Message() == "goodbye"
				switch {
				case goodbye && waitsForTerminated:
					ctx.Watch(leaving)
				case goodbye || is[*actor.Terminated](ctx):
					ctx.Send(pid, resultOf(ctx.RequestFuture(leaving, "ask", time.Second)))
				}
			}))
			b.Send(leaving, "die")
			return heard
		}
	}
	const check = "The peer gets a dead letter"
	t.Run("faulty", func(t *testing.T) {
		wantOutcomes(t, askingBack(false), defaults, deadLetter, timedOut)
		wantBadRun(t, askingBack(false).expecting(check, deadLetter), noFaults, check)
	})
	t.Run("sound", func(t *testing.T) { wantHolds(t, askingBack(true).expecting(check, deadLetter), noFaults) })
}

// These searches have no faults, so a request times out only if it will never be answered.
func TestARequestFollowsTheEndOfItsReceiver(t *testing.T) {
	for _, c := range []struct {
		name string
		end  func(actor.Context, *actor.PID)
	}{
		{"a message", func(ctx actor.Context, pid *actor.PID) { ctx.Send(pid, "die") }},
		{"Poison", actor.Context.Poison},
	} {
		asking := func(asksFirst bool) experiment {
			return func(b *workbench.Bench) func() string {
				pid, heard := spawnListener(b)
				leaving := b.Spawn("leaver", copies(leaver{}))
				b.Send(b.Spawn("client", on("go", func(ctx actor.Context) {
					if !asksFirst {
						c.end(ctx, leaving)
					}
					future := ctx.RequestFuture(leaving, "ask", time.Second)
					if asksFirst {
						c.end(ctx, leaving)
					}
					ctx.Send(pid, resultOf(future))
				})), "go")
				return heard
			}
		}
		t.Run(c.name, func(t *testing.T) {
			t.Run("faulty", func(t *testing.T) { wantOutcomes(t, asking(false), noFaults, deadLetter, timedOut) })
			t.Run("sound", func(t *testing.T) { wantOutcomes(t, asking(true), noFaults, "here") })
		})
	}
}

// Terminated is a system message, so it can overtake what the actor sent while it was stopping.
func TestTerminatedOvertakesAMessageFromStopping(t *testing.T) {
	farewell := func(waitsForReceipt bool) experiment {
		return func(b *workbench.Bench) func() string {
			pid, heard := spawnListener(b)
			watcher := b.PID("watcher")
			leaving := b.Spawn("leaver", does(func(ctx actor.Context) {
				if !is[*actor.Stopping](ctx) {
					return
				}
				if waitsForReceipt {
					resultOf(ctx.RequestFuture(watcher, "farewell", noTimeout))
				} else {
					ctx.Request(watcher, "farewell")
				}
			}))
			b.Spawn("watcher", does(func(ctx actor.Context) {
				switch {
				case ctx.Message() == "go":
					ctx.Watch(leaving)
					ctx.Stop(leaving)
				case ctx.Message() == "farewell":
					ctx.Send(pid, "farewell")
					ctx.Respond("received")
				case is[*actor.Terminated](ctx):
					ctx.Send(pid, "terminated")
				}
			}))
			b.Send(watcher, "go")
			return heard
		}
	}
	const check, inOrder = "The farewell comes first", "farewell terminated"
	t.Run("faulty", func(t *testing.T) {
		wantOutcomes(t, farewell(false), defaults, inOrder, "terminated farewell")
		wantBadRun(t, farewell(false).expecting(check, inOrder), defaults, check)
	})
	t.Run("sound", func(t *testing.T) { wantHolds(t, farewell(true).expecting(check, inOrder), defaults) })
}

type fragile struct{ Served int }

func (f *fragile) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "boom":
		panic("ouch")
	case "work":
		f.Served++
		ctx.Respond("done")
	}
}

func TestEachSearchHasItsOwnGuardian(t *testing.T) {
	const check = "The actor works after its panic"
	guarded := func(directive actor.Directive) workbench.Program {
		return func(b *workbench.Bench) {
			strategy := actor.NewOneForOneStrategy(10, time.Second, func(any) actor.Directive { return directive })
			pid := b.Spawn("a", copies(fragile{}), actor.WithGuardian(strategy))
			b.Send(pid, "boom")
			b.Send(pid, "work")
			b.AtRest(check, func() error { return equal(b.Actor("a").(*fragile).Served, 1) })
		}
	}
	// Each search follows one of the other kind, whose guardian would give the wrong verdict.
	for range 2 {
		wantHolds(t, guarded(actor.RestartDirective), defaults)
		wantBadRun(t, guarded(actor.StopDirective), defaults, check)
	}
}

func TestARestartBacksOff(t *testing.T) {
	const backOff = time.Second
	asking := func(timeout time.Duration) experiment {
		return func(b *workbench.Bench) func() string {
			pid, heard := spawnListener(b)
			b.Send(b.Spawn("parent", on("go", func(ctx actor.Context) {
				child := ctx.Spawn(actor.PropsFromProducer(copies(fragile{})))
				ctx.Send(child, "boom")
				ctx.RequestFuture(child, "work", timeout).PipeTo(pid)
			}), actor.WithSupervisor(actor.NewExponentialBackoffStrategy(time.Minute, backOff))), "go")
			return heard
		}
	}
	t.Run("for longer than a timeout", func(t *testing.T) { wantOutcomes(t, asking(backOff/2), noFaults, timedOut) })
	t.Run("for less than a timeout", func(t *testing.T) { wantOutcomes(t, asking(2*backOff), noFaults, "done") })
	t.Run("with no timeout", func(t *testing.T) { wantOutcomes(t, asking(noTimeout), defaults, "done") })
}

func TestAStrategyForgetsFailuresOutsideItsWindow(t *testing.T) {
	const check, window = "The child outlives two panics", time.Second
	panics := func(apart time.Duration) workbench.Program {
		return func(b *workbench.Bench) {
			b.Send(b.Spawn("parent", on("go", func(ctx actor.Context) {
				child := ctx.Spawn(actor.PropsFromProducer(copies(fragile{})))
				ctx.Send(child, "boom")
				workbench.SendAfter(ctx, apart, child, "boom")
				workbench.SendAfter(ctx, 2*apart, child, "work")
			}), actor.WithSupervisor(actor.NewOneForOneStrategy(1, window, actor.DefaultDecider))), "go")
			b.AtRest(check, func() error { return equal(b.Actor("parent/1").(*fragile).Served, 1) })
		}
	}
	t.Run("inside", func(t *testing.T) { wantBadRun(t, panics(window/2), noFaults, check) })
	t.Run("outside", func(t *testing.T) { wantHolds(t, panics(2*window), noFaults) })
}
