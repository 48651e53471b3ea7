package workbench_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

// ends searches a program, and returns all that look has seen at rest.
func ends(t *testing.T, program workbench.Program, options workbench.Options, look func(*workbench.Bench) string) ([]string, int) {
	t.Helper()
	seen := map[string]bool{}
	result := search(t, func(b *workbench.Bench) {
		program(b)
		b.AtRest("look", func() error {
			seen[look(b)] = true
			return nil
		})
	}, options)
	if !result.Holds {
		t.Fatal(result)
	}
	return slices.Sorted(maps.Keys(seen)), result.States
}

func TestSearchTriesJustWhatProtoactorAndTheFaultsAllow(t *testing.T) {
	notUnderRace(t)
	for _, c := range []struct {
		faults  workbench.Fault
		senders string
		want    string
	}{
		{0, "ab x", "abx axb xab"},
		{workbench.Drop, "ab", "a ab b"},
		{workbench.Repeat, "ab", "aab ab aba abb"},
		{workbench.Reorder, "abc", "abc acb bac cab"},
		{workbench.Crash, "ab", " ab b"},
		{workbench.Hang, "ab", " a ab"},
	} {
		got, _ := ends(t, func(b *workbench.Bench) {
			ear := b.Spawn("ear", newListener)
			for i, letters := range strings.Fields(c.senders) {
				b.Send(b.Spawn(fmt.Sprint("mouth", i), on(func(ctx actor.Context, _ string) {
					for _, letter := range letters {
						ctx.Send(ear, string(letter))
					}
				})), "go")
			}
			b.Admit(c.faults, "ear")
		}, workbench.Options{Faults: 1}, func(b *workbench.Bench) string { return b.Actor("ear").(*listener).Heard })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q with the faults %b: got %q, want %q", c.senders, c.faults, got, c.want)
		}
	}
}

// gossip does what a table says, by what it has heard so far. Its state forgets some orders and keeps others.
type gossip struct {
	Sum, Budget int
	table       []int
	peers       []*actor.PID
}

func (g *gossip) Receive(ctx actor.Context) {
	n, ok := ctx.Message().(int)
	if _, timeout := ctx.Message().(*actor.ReceiveTimeout); !ok && !timeout {
		return
	}
	if g.Sum += n + 1; n%2 == 1 {
		g.Sum = g.Sum * 3 % 11
	}
	if g.Budget--; g.Budget < 0 {
		return
	}
	dice := g.table[g.Sum%len(g.table)]
	peer, word := g.peers[dice/8%len(g.peers)], dice/64%4
	switch dice % 8 {
	case 0:
		ctx.SetReceiveTimeout(time.Second)
	case 1:
		workbench.SendAfter(ctx, time.Duration(word)*time.Second, peer, word)
	case 2:
		ctx.RequestFuture(peer, word, time.Second).PipeTo(g.peers[0])
	case 3:
		ctx.Stop(peer)
	case 4:
		ctx.Respond(word)
	case 5, 6:
		ctx.Send(peer, word%2)
	default:
		ctx.Request(peer, word)
	}
}

type restorableGossip struct{ gossip }

func (g *restorableGossip) Snapshot() any        { return g.gossip }
func (g *restorableGossip) Restore(snapshot any) { g.gossip = snapshot.(gossip) }

// closedGossip hides its state, so search goes by what it has received.
type closedGossip struct {
	gossip
	hidden func()
}

var seeds = flag.Uint64("seeds", testkit.Size[uint64](9, 72), "how many random programs are searched with and without the reductions")

func TestReductionsLoseNoEndState(t *testing.T) {
	notUnderRace(t)
	names, reduced, full := []string{"a", "b", "c"}, 0, 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		table, faults := random.Perm(256)[:7], workbench.Fault(1<<(seed/3%6))
		program := func(b *workbench.Bench) {
			state := gossip{Budget: 1 + int(seed/18%2), table: table, peers: []*actor.PID{b.PID("a"), b.PID("b"), b.PID("c")}}
			for _, name := range names {
				b.Spawn(name, func() actor.Actor {
					return []actor.Actor{new(state), &restorableGossip{state}, &closedGossip{state, func() {}}}[seed%3]
				})
			}
			b.Send(b.PID("a"), 0)
			if state.Budget == 1 { // or the full search is too long
				b.Send(b.PID("b"), 1)
			}
			b.Admit(faults, "b", "c")
		}
		look := func(b *workbench.Bench) (sums string) {
			for _, name := range names {
				sums += fmt.Sprint(b.Actor(name).(interface{ sum() int }).sum(), " ")
			}
			return sums
		}
		got, few := ends(t, program, workbench.Options{Faults: 1}, look)
		want, many := ends(t, program, workbench.Options{Faults: 1, Unreduced: true}, look)
		if reduced, full = reduced+few, full+many; !slices.Equal(got, want) {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
	if t.Log(reduced, full); reduced*2 > full {
		t.Errorf("%d states with the reductions, and %d without", reduced, full)
	}
}

func (g *gossip) sum() int { return g.Sum }

// race has two actors add one to a counter by reading it and writing it back.
func race(b *workbench.Bench) {
	counter := b.Spawn("counter", func() actor.Actor { return &register{} })
	for _, name := range []string{"a", "b"} {
		b.Spawn(name, does(func(ctx actor.Context) {
			switch m := ctx.Message().(type) {
			case *actor.Started:
				ctx.Request(counter, "read")
			case int:
				ctx.Send(counter, m+1)
			}
		}))
	}
	b.AtRest("Both count", func() error {
		if n := b.Actor("counter").(*register).N; n != 2 {
			return fmt.Errorf("the counter is %d", n)
		}
		return nil
	})
}

type register struct{ N int }

func (r *register) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case string:
		ctx.Respond(r.N)
	case int:
		r.N = m
	}
}

func ExampleSearch() {
	result, _ := workbench.Search(context.Background(), race, workbench.Options{})
	fmt.Println(result.Broken.Detail, "after:")
	for _, decision := range result.Run {
		fmt.Println(decision)
	}
	trace, _ := workbench.Replay(race, result.Run...)
	fmt.Println(trace.Broken())
	// Output:
	// the counter is 1 after:
	// deliver a>counter read
	// deliver b>counter read
	// deliver counter>a 0
	// deliver counter>b 0
	// deliver a>counter 1
	// deliver b>counter 1
	// step 6 breaks "Both count": the counter is 1
}

// An answer that comes too late changes nothing but its receiver's history, which is its state while a future is open.
func TestARepeatedAnswerToAFuture(t *testing.T) {
	workbench.Check(t, func(b *workbench.Bench) {
		e, d := b.Spawn("echo", echo), b.Spawn("deaf", deaf)
		b.Spawn("a", func() actor.Actor {
			return stateless{func(ctx actor.Context) {
				if _, ok := ctx.Message().(*actor.Started); ok {
					ctx.RequestFuture(e, "hi", time.Second)
					ctx.RequestFuture(d, "hi", time.Second)
				}
			}}
		})
		b.Admit(workbench.Repeat)
	}, workbench.Options{Faults: 1})
}

type stateless struct{ actor.ReceiveFunc }

func (stateless) Snapshot() any { return nil }
func (stateless) Restore(any)   {}

type incrementer struct{ counter *actor.PID }

func (i *incrementer) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		ctx.Request(i.counter, "read")
	case int:
		ctx.Send(i.counter, m+1)
	}
}

// These actors keep nothing, so a 1 on its way to one and a 1 on its way back differ only in direction.
func TestAMessagesDirectionCounts(t *testing.T) {
	got, _ := ends(t, func(b *workbench.Bench) {
		counter := b.Spawn("counter", func() actor.Actor { return &register{} })
		for _, name := range []string{"a", "b"} {
			b.Spawn(name, func() actor.Actor { return &incrementer{counter} })
		}
	}, workbench.Options{}, func(b *workbench.Bench) string { return fmt.Sprint(b.Actor("counter").(*register).N) })
	if !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("the counter ends as %q", got)
	}
}

func TestABadRunIsAShortestOne(t *testing.T) {
	result := search(t, func(b *workbench.Bench) {
		ear := b.Spawn("ear", newListener)
		for _, message := range []string{"a", "b", "c", "!"} {
			b.Send(ear, message)
		}
		b.Send(b.Spawn("shortcut", on(func(ctx actor.Context, message string) { ctx.Send(ear, message) })), "!")
		b.Always("Quiet", func() error {
			if strings.Contains(b.Actor("ear").(*listener).Heard, "!") {
				return errors.New("a shout")
			}
			return nil
		})
	}, workbench.Options{})
	if got := fmt.Sprint(result.Run); got != "[deliver outside>shortcut ! deliver shortcut>ear !]" || result.Holds || result.Complete {
		t.Errorf("%s: %+v", got, result)
	}
}

func endless(b *workbench.Bench) {
	b.Send(b.Spawn("a", on(func(ctx actor.Context, message string) { ctx.Send(ctx.Self(), message) })), "go")
}

func TestASearchThatMeetsABoundNeverHolds(t *testing.T) {
	notUnderRace(t)
	over, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, options := range map[context.Context]workbench.Options{t.Context(): {States: 20}, over: {}} {
		result, err := workbench.Search(ctx, endless, options)
		if contains(t, result, "not complete"); err != nil || result.Holds || result.Complete {
			t.Errorf("%+v, %v", result, err)
		}
	}
}

var lastHeard any

type scribe struct{}

func (*scribe) Receive(ctx actor.Context) { lastHeard = ctx.Message() }

func TestAnActorWithNoFieldsMayStillRemember(t *testing.T) {
	got, _ := ends(t, func(b *workbench.Bench) {
		pid := b.Spawn("scribe", func() actor.Actor { return &scribe{} })
		b.Send(pid, "a")
		b.Send(b.Spawn("relay", on(func(ctx actor.Context, message string) { ctx.Send(pid, message) })), "b")
	}, workbench.Options{}, func(*workbench.Bench) string { return fmt.Sprint(lastHeard) })
	if !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("the last that it hears is one of %q", got)
	}
}

type spinner struct{ word string }

func (s spinner) Receive(ctx actor.Context) { ctx.Send(ctx.Self(), s.word) }

// nag asks until it hears.
type nag struct{ whom *actor.PID }

func (n *nag) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started, *actor.ReceiveTimeout:
		ctx.Request(n.whom, "well?")
		ctx.SetReceiveTimeout(time.Second)
	case string:
		ctx.CancelReceiveTimeout()
	}
}

type grudging struct{ Answers int }

func (g *grudging) Receive(ctx actor.Context) {
	if _, asked := ctx.Message().(string); asked && g.Answers > 0 {
		g.Answers--
		ctx.Respond("yes")
	}
}

func TestARunThatCanNeverRestIsABadOne(t *testing.T) {
	answering := func(times int) workbench.Program {
		return func(b *workbench.Bench) {
			whom := b.Spawn("b", func() actor.Actor { return &grudging{times} })
			b.Spawn("a", func() actor.Actor { return &nag{whom} })
			b.Admit(workbench.Drop)
			b.AtRest("Anything", func() error { return nil })
		}
	}
	contains(t, search(t, answering(0), workbench.Options{}), "go round for ever")
	contains(t, search(t, answering(1), workbench.Options{Faults: 1}), "yes [dropped]", "go round for ever")
	workbench.Check(t, answering(2), workbench.Options{Faults: 1})
}

// poller keeps busy until it is told anything else.
type poller struct{ Done bool }

func (p *poller) Receive(ctx actor.Context) {
	if p.Done = p.Done || ctx.Message() == "enough"; !p.Done && ctx.Message() == "again" {
		ctx.Send(ctx.Self(), "again")
	}
}

func TestACycleWithAWayOutIsNoTrap(t *testing.T) {
	workbench.Check(t, func(b *workbench.Bench) {
		pid := b.Spawn("a", func() actor.Actor { return &poller{} })
		b.Send(pid, "again")
		b.Send(b.Spawn("b", on(func(ctx actor.Context, message string) { ctx.Send(pid, message) })), "enough")
		b.AtRest("Anything", func() error { return nil })
	}, workbench.Options{})
}

func TestABusyActorHidesNoHang(t *testing.T) {
	notUnderRace(t)
	for whom, want := range map[string]string{"deaf": "hang: a waits for deaf", "echo": "Every check holds"} {
		contains(t, search(t, func(b *workbench.Bench) {
			b.Spawn("busy", func() actor.Actor { return spinner{} })
			driving(func(ctx actor.Context, _, _ *actor.PID) { _ = ctx.RequestFuture(b.PID(whom), "hi", -1).Wait() })(b)
		}, workbench.Options{}), want)
	}
}

// A real receiver may be quick enough to take a message before the Stop that follows it arrives.
func TestASystemMessageMayComeTooLateToOvertake(t *testing.T) {
	for order, want := range map[string]string{"job stop": " job", "stop job": ""} {
		got, _ := ends(t, func(b *workbench.Bench) {
			worker := b.Spawn("worker", newListener)
			b.Send(b.Spawn("boss", on(func(ctx actor.Context, _ string) {
				for word := range strings.FieldsSeq(order) {
					if word == "stop" {
						ctx.Stop(worker)
					} else {
						ctx.Send(worker, word)
					}
				}
			})), "go")
		}, workbench.Options{}, func(b *workbench.Bench) string { return b.Actor("worker").(*listener).Heard })
		if strings.Join(got, " ") != want {
			t.Errorf("%s: the worker has done one of %q", order, got)
		}
	}
}

func TestMiddlewareMayRememberToo(t *testing.T) {
	var last any
	got, _ := ends(t, func(b *workbench.Bench) {
		pid := b.Spawn("a", func() actor.Actor { return &grudging{} }, actor.WithReceiverMiddleware(func(next actor.ReceiverFunc) actor.ReceiverFunc {
			return func(ctx actor.ReceiverContext, envelope *actor.MessageEnvelope) {
				last = envelope.Message
				next(ctx, envelope)
			}
		}))
		b.Send(pid, "a")
		b.Send(b.Spawn("relay", on(func(ctx actor.Context, message string) { ctx.Send(pid, message) })), "b")
	}, workbench.Options{}, func(*workbench.Bench) string { return fmt.Sprint(last) })
	if !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("the last that it sees is one of %q", got)
	}
}

type fakeT struct {
	*testing.T
	failure string
}

func (f *fakeT) Fatalf(format string, args ...any) { f.failure = fmt.Sprintf(format, args...) }

func TestCheckFailsATest(t *testing.T) {
	notUnderRace(t)
	t.Setenv(workbench.ShowVariable, "")
	fake := &fakeT{T: t}
	workbench.Check(fake, race, workbench.Options{})
	contains(t, fake.failure, "a -> counter  read", `Step 6 breaks "Both count"`, `workbench.Replay(program, "deliver a>counter read", `, workbench.ShowVariable)
	workbench.Check(fake, endless, workbench.Options{States: 20})
	contains(t, fake.failure, "not complete")
	workbench.Check(fake, race, workbench.Options{Faults: -1})
	contains(t, fake.failure, "negative")
}
