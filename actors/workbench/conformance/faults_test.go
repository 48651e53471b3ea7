package conformance_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

const decisionArrives = "The decision arrives"

// announcing has no timer, so only a fault that it admits can break its check.
func announcing(times int, admitted workbench.Fault) workbench.Program {
	return func(b *workbench.Bench) {
		pid, heard := spawnListener(b)
		b.Send(b.Spawn("a", on("go", func(ctx actor.Context) {
			for range times {
				ctx.Send(pid, "commit")
			}
		})), "go")
		if admitted != 0 {
			b.Admit(admitted)
		}
		b.AtRest(decisionArrives, func() error { return equal(heard() != "", true) })
	}
}

func wantTried(t *testing.T, result workbench.Result, fault string) {
	t.Helper()
	if !slices.Contains(result.Faults, fault) || !strings.Contains(result.String(), fault) {
		t.Errorf("the result should say that %s was tried, but it has %q, and says:\n%v", fault, result.Faults, result)
	}
}

func TestAdmittedFaultsAreTried(t *testing.T) {
	t.Run("one by default", func(t *testing.T) {
		wantTried(t, wantBadRun(t, announcing(1, workbench.Drop), defaults, decisionArrives), "Drop")
	})
	t.Run("only one by default", func(t *testing.T) {
		wantTried(t, wantHolds(t, announcing(2, workbench.Drop), defaults), "Drop")
	})
	t.Run("as many as Faults says", func(t *testing.T) {
		wantBadRun(t, announcing(2, workbench.Drop), workbench.Options{Faults: 2}, decisionArrives)
		wantHolds(t, announcing(3, workbench.Drop), workbench.Options{Faults: 2})
	})
	t.Run("none with NoFaults", func(t *testing.T) {
		result := wantHolds(t, announcing(1, workbench.Drop), noFaults)
		if len(result.Faults) > 0 {
			t.Errorf("the result says that %q were tried", result.Faults)
		}
	})
	t.Run("none that is not admitted", func(t *testing.T) {
		result := wantHolds(t, announcing(1, 0), defaults)
		if slices.Contains(result.Faults, "Drop") {
			t.Errorf("the result says that %q were tried", result.Faults)
		}
	})
}

func TestFaultsWithoutAdmitIsAnError(t *testing.T) {
	wantRefused(t, announcing(1, 0), workbench.Options{Faults: 1}, "Admit")
	wantRefused(t, announcing(1, 0), workbench.Options{Faults: 2}, "Admit")
	wantHolds(t, announcing(1, workbench.Deadline), workbench.Options{Faults: 2})
}

// participant has voted yes in a two-phase commit. After that it may not decide alone.
type participant struct {
	DecidesAlone bool
	Decision     string
}

func (p *participant) Receive(ctx actor.Context) {
	switch {
	case is[*actor.Started](ctx):
		ctx.SetReceiveTimeout(time.Second)
	case is[*actor.ReceiveTimeout](ctx) && p.DecidesAlone && p.Decision == "":
		p.Decision = "abort"
	case ctx.Message() == "commit" && p.Decision == "":
		p.Decision = "commit"
		ctx.CancelReceiveTimeout()
	}
}

func TestDeadlineNeedsNoAdmit(t *testing.T) {
	const check = "The participants agree"
	committing := func(decideAlone bool) workbench.Program {
		return func(b *workbench.Bench) {
			first := b.Spawn("first", copies(participant{DecidesAlone: decideAlone}))
			second := b.Spawn("second", copies(participant{DecidesAlone: decideAlone}))
			b.Send(b.Spawn("coordinator", on("go", func(ctx actor.Context) {
				ctx.Send(first, "commit")
				ctx.Send(second, "commit")
			})), "go")
			b.AtRest(check, func() error {
				return equal(b.Actor("first").(*participant).Decision, b.Actor("second").(*participant).Decision)
			})
		}
	}
	t.Run("faulty", func(t *testing.T) {
		wantTried(t, wantBadRun(t, committing(true), defaults, check), "Deadline")
		wantHolds(t, committing(true), noFaults)
	})
	t.Run("sound", func(t *testing.T) { wantTried(t, wantHolds(t, committing(false), defaults), "Deadline") })
}

// canDrop reports whether a message can be dropped anywhere in the runs without faults that begin with some decisions.
func canDrop(t *testing.T, program workbench.Program, decisions ...workbench.Decision) bool {
	t.Helper()
	trace, err := workbench.Replay(program, decisions...)
	if err != nil {
		t.Fatal(err)
	}
	for _, pending := range trace.Last().InFlight {
		for _, choice := range pending.Choices {
			if strings.HasPrefix(string(choice.Decision), "drop") {
				return true
			}
			if !choice.Fault && canDrop(t, program, append(slices.Clone(decisions), choice.Decision)...) {
				return true
			}
		}
	}
	return false
}

// A Deadline makes the future time out just as a Drop would, so this test looks at the decisions on offer.
func TestDropSparesTheTerminatedOfAStopFuture(t *testing.T) {
	const check = "The future succeeds"
	waiting := func(start func(actor.Context, *actor.PID) *actor.Future) workbench.Program {
		return func(b *workbench.Bench) {
			succeeded := false
			worker := b.Spawn("worker", copies(fragile{}))
			b.Send(b.Spawn("client", on("go", func(ctx actor.Context) {
				succeeded = start(ctx, worker).Wait() == nil
			})), "go")
			b.Admit(workbench.Drop, "client")
			b.AtRest(check, func() error { return equal(succeeded, true) })
		}
	}
	t.Run("StopFuture", func(t *testing.T) {
		if canDrop(t, waiting(actor.Context.StopFuture)) {
			t.Error("a system message can be dropped")
		}
		wantHolds(t, waiting(actor.Context.StopFuture), noFaults)
	})
	t.Run("an ordinary answer", func(t *testing.T) {
		requesting := waiting(func(ctx actor.Context, pid *actor.PID) *actor.Future {
			return ctx.RequestFuture(pid, "work", time.Second)
		})
		if !canDrop(t, requesting) {
			t.Error("the answer cannot be dropped")
		}
	})
}

const noRuntimeError = "No actor has a runtime error"

type voter struct {
	MakesItsMap bool
	Votes       map[string]bool
}

func (v *voter) Receive(ctx actor.Context) {
	switch message := ctx.Message().(type) {
	case *actor.Started:
		if v.MakesItsMap {
			v.Votes = map[string]bool{}
		}
	case string:
		v.Votes[message] = true
	}
}

func TestARuntimeErrorBreaksACheck(t *testing.T) {
	voting := func(makeMaps bool) workbench.Program {
		return func(b *workbench.Bench) {
			b.Send(b.Spawn("a", copies(voter{MakesItsMap: makeMaps})), "vote")
			b.Send(b.Spawn("b", copies(voter{MakesItsMap: makeMaps})), "vote")
		}
	}
	t.Run("a nil map", func(t *testing.T) {
		result := wantBadRun(t, voting(false), defaults, noRuntimeError)
		if !strings.Contains(result.String(), "nil map") {
			t.Errorf("the result does not name the error:\n%v", result)
		}
	})
	t.Run("in a child's Started", func(t *testing.T) {
		wantBadRun(t, func(b *workbench.Bench) {
			b.Send(b.Spawn("parent", on("go", func(ctx actor.Context) {
				ctx.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
					if is[*actor.Started](ctx) {
						ctx.Send(ctx.Children()[0], "hello")
					}
				}))
			})), "go")
		}, defaults, noRuntimeError)
	})
	t.Run("sound", func(t *testing.T) {
		result := wantHolds(t, voting(true), defaults)
		if len(result.Panics) > 0 {
			t.Errorf("the result has the panics %q", result.Panics)
		}
	})
}

func TestADeliberatePanicIsReportedButBreaksNothing(t *testing.T) {
	const want = `a: "ouch"`
	result := wantHolds(t, func(b *workbench.Bench) { b.Send(b.Spawn("a", copies(fragile{})), "boom") }, defaults)
	if !slices.Equal(result.Panics, []string{want}) || !strings.Contains(result.String(), want) {
		t.Errorf("the result should report %s, but it has %q, and says:\n%v", want, result.Panics, result)
	}
}
