package workbench_test

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

// driving is a program in which "a" does something once, beside an echo and a deaf actor.
func driving(do func(ctx actor.Context, echo, deaf *actor.PID)) workbench.Program {
	return func(b *workbench.Bench) {
		e, d := b.Spawn("echo", echo), b.Spawn("deaf", deaf)
		b.Send(b.Spawn("a", on(func(ctx actor.Context, message string) {
			if message == "go" {
				do(ctx, e, d)
			}
		})), "go")
	}
}

func TestWhatAContextDoesIsSeen(t *testing.T) {
	child := actor.PropsFromProducer(on(func(actor.Context, string) { panic("ouch") }))
	for name, c := range map[string]struct {
		do   func(ctx actor.Context, echo, deaf *actor.PID)
		want []string
	}{
		"request":             {func(ctx actor.Context, echo, _ *actor.PID) { ctx.Request(echo, "hi") }, []string{"a -> echo hi; echo -> a hi!"}},
		"an answer to nobody": {func(ctx actor.Context, echo, _ *actor.PID) { ctx.Send(echo, "hi") }, []string{"echo -> deadletter hi! [dead letter"}},
		"forward": {func(ctx actor.Context, echo, _ *actor.PID) {
			ctx.Request(ctx.Spawn(actor.PropsFromProducer(on(func(ctx actor.Context, _ string) { ctx.Forward(echo) }))), "hi")
		}, []string{"a -> a/1 hi; a/1 -> echo hi for a; echo -> a hi!"}},
		"a child panics": {func(ctx actor.Context, _, _ *actor.PID) { ctx.Send(ctx.Spawn(child), "hi") },
			[]string{"a/1 -> a/1 panic", "ouch", "a/1 -> a Failure", "a -> a/1 Restart"}},
		"watch": {func(ctx actor.Context, _, deaf *actor.PID) {
			ctx.Watch(deaf)
			ctx.Stop(deaf)
		}, []string{"a -> deaf Watch", "a -> deaf Stop", "deaf -> a Terminated"}},
		"poison": {func(ctx actor.Context, echo, deaf *actor.PID) {
			ctx.Send(deaf, fmt.Sprint(ctx.PoisonFuture(echo).Wait()))
		}, []string{"a -> echo PoisonPill", "echo -> a Terminated", "a -> deaf <nil>"}},
		"a future": {func(ctx actor.Context, echo, deaf *actor.PID) {
			answer, _ := ctx.RequestFuture(echo, "hi", time.Hour).Result()
			ctx.Send(deaf, answer)
		}, []string{"echo -> a hi!; a -> deaf hi!"}},
		"a future times out": {func(ctx actor.Context, _, deaf *actor.PID) {
			err := ctx.RequestFuture(deaf, "hi", time.Hour).Wait()
			ctx.Send(deaf, fmt.Sprint(errors.Is(err, actor.ErrTimeout)))
		}, []string{"clock -> a timeout no answer from deaf; a -> deaf true"}},
		"a future of nobody": {func(ctx actor.Context, _, deaf *actor.PID) {
			err := ctx.RequestFuture(ctx.ActorSystem().NewLocalPID("nobody"), "hi", time.Hour).Wait()
			ctx.Send(deaf, fmt.Sprint(errors.Is(err, actor.ErrDeadLetter)))
		}, []string{"a -> deaf true"}},
		"pipe": {func(ctx actor.Context, echo, deaf *actor.PID) { ctx.RequestFuture(echo, "hi", time.Hour).PipeTo(deaf) },
			[]string{"echo -> a hi!; a -> deaf hi!"}},
		"reenter": {func(ctx actor.Context, echo, deaf *actor.PID) {
			ctx.ReenterAfter(ctx.RequestFuture(echo, "hi", time.Hour), func(answer any, _ error) { ctx.Send(deaf, answer) })
		}, []string{"echo -> a hi!", "reenter", "a -> deaf hi!"}},
		"timers": {func(ctx actor.Context, _, deaf *actor.PID) {
			workbench.SendAfter(ctx, 3*time.Hour, deaf, "last")
			workbench.SendAfter(ctx, time.Minute, deaf, "never")()
			workbench.SendAfter(ctx, time.Hour, deaf, "first")
			ctx.SetReceiveTimeout(2 * time.Hour)
		}, []string{"a -> a timer fires; clock -> deaf first; a -> a timer fires; clock -> a ReceiveTimeout; a -> a timer fires; clock -> deaf last"}},
	} {
		t.Run(name, func(t *testing.T) {
			trace := play(t, driving(c.do))
			if contains(t, story(trace), c.want...); !trace.Last().AtRest || strings.Contains(story(trace), "never") {
				t.Errorf("%v", trace)
			}
			if !testkit.Race { // The detector has seen the run above, and a search is slow under it.
				workbench.Check(t, driving(c.do), workbench.Options{})
			}
		})
	}
}

func TestSendAfterUsesTheRealClockElsewhere(t *testing.T) {
	system, heard := actor.NewActorSystem(), make(chan string)
	defer system.Shutdown()
	system.Root.Send(system.Root.Spawn(actor.PropsFromProducer(on(func(ctx actor.Context, message string) {
		if message == "go" {
			workbench.SendAfter(ctx, time.Millisecond, ctx.Self(), "later")
		} else {
			heard <- message
		}
	}))), "go")
	if got := <-heard; got != "later" {
		t.Error(got)
	}
}

func TestAParentsOwnStrategyDecides(t *testing.T) {
	for directive, want := range map[actor.Directive]string{actor.ResumeDirective: "ab", actor.RestartDirective: "b", actor.StopDirective: "stopped"} {
		var bench *workbench.Bench
		var got string
		play(t, func(b *workbench.Bench) {
			bench = b
			b.Spawn("parent", does(func(ctx actor.Context) {
				if _, ok := ctx.Message().(*actor.Started); ok {
					child, _ := ctx.SpawnNamed(actor.PropsFromProducer(func() actor.Actor { return &fragile{} }), "child")
					for _, message := range []any{"a", 0, "b"} {
						ctx.Send(child, message)
					}
				} else if _, ok := ctx.Message().(*actor.Terminated); ok {
					got = "stopped"
				}
			}), actor.WithSupervisor(actor.NewOneForOneStrategy(10, time.Hour, func(any) actor.Directive { return directive })))
			b.AtRest("look", func() error {
				if got != "stopped" {
					got = bench.Actor("parent/child").(*fragile).Heard
				}
				return nil
			})
		})
		if got != want {
			t.Errorf("%v: got %q, want %q", directive, got, want)
		}
	}
}

type fragile struct{ listener }

func (f *fragile) Receive(ctx actor.Context) {
	if f.listener.Receive(ctx); ctx.Message() == 0 {
		panic("zero")
	}
}

func TestWhoWaitsForWhom(t *testing.T) {
	asking := func(timeout time.Duration, whom map[string]string) workbench.Program {
		return func(b *workbench.Bench) {
			for _, name := range []string{"a", "b", "c"} {
				b.Send(b.Spawn(name, on(func(ctx actor.Context, message string) {
					if message == "go" && whom[name] != "" {
						_ = ctx.RequestFuture(b.PID(whom[name]), "hi", timeout).Wait()
					} else if whom[name] != "" {
						ctx.Respond("hello")
					}
				})), "go")
			}
		}
	}
	ring := map[string]string{"a": "b", "b": "c", "c": "a"}
	contains(t, search(t, asking(-1, ring), workbench.Options{}), "deadlock: a waits for b, and b waits for c, and c waits for a")
	contains(t, search(t, asking(time.Second, ring), workbench.Options{}), "deadlock: ")
	contains(t, search(t, asking(-1, map[string]string{"a": "c"}), workbench.Options{}), "hang: a waits for c, and no answer is on its way")
	workbench.Check(t, asking(time.Second, map[string]string{"a": "c"}), workbench.Options{})
}

func TestAnActorThatBlocksIsAHang(t *testing.T) {
	t.Parallel()
	never := make(chan struct{})
	defer close(never)
	result := search(t, driving(func(actor.Context, *actor.PID, *actor.PID) { <-never }), workbench.Options{})
	contains(t, result, "Step 1 breaks", "hang: a does not return from Receive (chan receive, at runtime_test.go:")
}

func TestAProgramThatCannotBeRunGetsAnError(t *testing.T) {
	replays := 0
	for want, program := range map[string]workbench.Program{
		"step 1 (deliver outside>a) went differently": driving(func(ctx actor.Context, _, deaf *actor.PID) {
			replays++
			ctx.Send(deaf, replays)
		}),
		"more than 1000 messages are in flight": driving(func(ctx actor.Context, _, deaf *actor.PID) {
			for range 1001 {
				ctx.Send(deaf, "hi")
			}
		}),
		"more than 1000 timers": driving(func(ctx actor.Context, _, deaf *actor.PID) {
			for range 1001 {
				workbench.SendAfter(ctx, time.Second, deaf, "hi")
			}
		}),
		"more than 1000 actors": driving(func(ctx actor.Context, _, _ *actor.PID) {
			for range 998 {
				ctx.Spawn(actor.PropsFromProducer(deaf))
			}
		}),
		`two actors are called "a"`:             func(b *workbench.Bench) { b.Spawn("a", deaf); b.Spawn("a", deaf) },
		`no actor may be called "a b"`:          func(b *workbench.Bench) { b.Spawn("a b", deaf) },
		"outside an actor, at runtime_test.go:": func(b *workbench.Bench) { b.Always("", func() error { panic("ouch") }) },
	} {
		trace, err := workbench.Play(program, workbench.InOrder)
		if err == nil {
			_, err = workbench.Replay(program, trace.Decisions()...)
		}
		contains(t, err, want)
		result, err := workbench.Search(t.Context(), program, workbench.Options{})
		if contains(t, err, want); result.Holds {
			t.Errorf("%s, and yet it holds", want)
		}
	}
}

func TestADecisionThatCannotBeTaken(t *testing.T) {
	program := driving(func(actor.Context, *actor.PID, *actor.PID) {})
	for decision, want := range map[workbench.Decision]string{
		"":                       "not of the form",
		"deliver a>b":            "step 1 (deliver a>b) cannot be taken: what can be is deliver outside>a go",
		"deliver outside>a stop": "what can be is deliver outside>a go",
		"deliver outside>a#0":    "no place in a queue",
		"wait 1s more":           "a wait is a time",
		"choose a 0":             "what can be is deliver outside>a go",
		"drop outside>a":         "cannot be taken",
	} {
		trace, err := workbench.Replay(program, decision)
		if contains(t, err, want); len(trace.Steps) != 1 {
			t.Errorf("%q: %v", decision, trace)
		}
	}
	_, err := workbench.Replay(program, "deliver outside>a", "deliver outside>a")
	contains(t, err, "step 2", "the actors are at rest")
	_, err = workbench.Play(driving(func(ctx actor.Context, _, _ *actor.PID) { ctx.Send(ctx.Self(), "go") }), workbench.InOrder)
	contains(t, err, "at most 1000 steps")
}

func TestItNeedsNoDatabase(t *testing.T) {
	imported, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "./chess").Output()
	if contains(t, string(imported), "protoactor-go/actor"); err != nil || strings.Contains(string(imported), "pebble") || strings.Contains(string(imported), "pgx") {
		t.Errorf("%v: it imports\n%s", err, imported)
	}
}

func TestATimerMayBeSetForEver(t *testing.T) {
	workbench.Check(t, driving(func(ctx actor.Context, _, deaf *actor.PID) {
		workbench.SendAfter(ctx, math.MaxInt64, deaf, "hi")
	}), workbench.Options{})
}

// asker notes the time, which lets a fault wait, and then asks with a timeout.
type asker struct {
	Whom     *actor.PID
	At       time.Time
	TimedOut bool
}

func (a *asker) Receive(ctx actor.Context) {
	if ctx.Message() == "go" {
		a.At = time.Now()
		a.TimedOut = ctx.RequestFuture(a.Whom, "hi", time.Second).Wait() != nil
	}
}

func TestADeadlineForOneNameSparesTheOthers(t *testing.T) {
	notUnderRace(t)
	for name, holds := range map[string]bool{"echo": true, "asker": false} {
		result := search(t, func(b *workbench.Bench) {
			a := &asker{Whom: b.Spawn("echo", echo)}
			b.Send(b.Spawn("asker", func() actor.Actor { return a }), "go")
			b.Admit(workbench.Deadline, name)
			b.Always("It is answered in time", func() error {
				if a.TimedOut {
					return actor.ErrTimeout
				}
				return nil
			})
		}, workbench.Options{})
		if result.Holds != holds {
			t.Errorf("with Deadline for %s: %v", name, result)
		}
	}
}

// The workbench knows a guardian by its name, and takes any other process that is no actor for a router.
func TestProtoactorNamesAGuardianAsWeExpect(t *testing.T) {
	parents := make(chan string, 1)
	root := actor.NewActorSystem().Root.WithGuardian(actor.NewRestartingStrategy())
	pid := root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		if _, started := ctx.Message().(*actor.Started); started {
			parents <- ctx.Parent().Id
		}
	}))
	defer root.Stop(pid)
	if name := <-parents; !strings.HasPrefix(name, "guardian$") {
		t.Errorf("a guardian is called %q", name)
	}
}
