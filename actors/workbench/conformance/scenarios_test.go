package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// tick is the unit of the scenarios' delays. There are few multiples of it, so timers are often due together.
const tick = 10 * time.Millisecond

func do(v verb, target string, then ...operation) operation {
	return operation{Verb: v, Target: target, Script: then}
}

func (o operation) after(delay time.Duration) operation {
	o.Delay = delay
	return o
}

func (o operation) via(name string) operation {
	o.Via = name
	return o
}

// written returns the scenarios for races that the generator seldom makes.
func written() []scenario {
	two := []role{{Name: "a"}, {Name: "b"}}
	three := []role{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	responds, counts, panics := do(respond, ""), do(count, ""), do(fail, "")
	return []scenario{
		{"three take tickets", three, script{do(send, "a", counts), do(send, "b", counts), do(send, "c", counts)}},
		{"a relay acts between two sends", three, script{do(send, "a", do(send, "c").via("b"), do(send, "c"))}},
		{"a peer asks an actor that has stopped itself", two, script{
			do(send, "b", do(stop, "b"), do(send, "a", do(await, "b", responds).after(tick))),
		}},
		{"a request follows poison", two, script{do(send, "a", do(poison, "b"), do(await, "b", responds).after(tick))}},
		{"a stop overtakes messages", two, script{do(send, "a", do(send, "b"), do(request, "b", responds), do(stop, "b"))}},
		{"the effect of a message overtakes a later stop", three, script{
			do(send, "a", do(send, "b", do(request, "c", responds)), do(stop, "c")),
		}},
		{"Terminated races with a message from Stopping", []role{{Name: "a"}, {Name: "b", Stopping: script{do(send, "a")}}}, script{
			do(send, "a", do(watch, "b"), do(stop, "b")),
		}},
		{"Started races with an opening message", []role{{Name: "a"}, {Name: "b", Started: script{do(send, "a")}}}, script{do(send, "a")}},
		{"a continuation overtakes a message", two, script{
			do(send, "a", do(reenter, "b", do(send, "a"), responds).after(tick)),
		}},
		{"a piped answer races with a later message", two, script{
			do(send, "a", do(pipe, "b", responds, do(send, "a")).after(tick)),
		}},
		{"a panic races with a request", two, script{do(send, "a", do(await, "b", responds).after(tick)), do(send, "b", panics)}},
		{"a child panics while its parent stops", two, script{
			do(send, "a", do(spawn, "", do(send, "b"), panics)), do(send, "b", do(stop, "a")),
		}},
		{"an actor stops itself twice", two, script{do(send, "a", do(stop, "a"), do(stop, "a")), do(send, "b", do(await, "a", responds).after(tick))}},
		{"an actor stops itself and panics", two, script{do(send, "a", do(stop, "a"), panics), do(send, "b", do(watch, "a"), do(send, "a"))}},
		{"a continuation races with a stop", two, script{do(send, "a", do(reenter, "b", responds).after(tick)), do(send, "a", do(stop, "a"))}},
		{"three timers are due together", two, script{
			do(send, "a", do(schedule, "b").after(tick), do(goroutine, "b").after(tick), do(sleep, "").after(tick), do(send, "b")),
		}},
		{"an answer comes too late", two, script{
			do(send, "a", do(await, "b", do(sleep, "").after(2*tick), responds).after(tick), do(send, "b")),
		}},
	}
}

// generator makes a scenario from a seed. Its budget of deliveries keeps the search small.
type generator struct {
	random  *rand.Rand
	names   []string
	budget  int
	spawned bool
	counts  bool
}

func generated(seed uint64) scenario {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), budget: 7}
	g.names = []string{"a", "b", "c"}[:2+g.random.IntN(2)]
	g.counts = g.oneIn(4)
	s := scenario{name: fmt.Sprint("seed ", seed)}
	for i, name := range g.names {
		// A restart repeats Started, so the messages of these scripts cause nothing further.
		r := role{Name: name}
		if i > 0 && g.oneIn(5) {
			r.Started = script{do(pick(g, send, watch), pick(g, g.names[:i]...))}
			g.budget--
		}
		if g.oneIn(3) {
			r.Stopping = script{do(send, g.other(name))}
		}
		s.roles = append(s.roles, r)
	}
	first := pick(g, g.names...)
	s.opening = script{do(send, first), do(send, g.other(first))}
	g.budget -= len(s.opening)

	// The first script gets only half, so that the second has something to race with it.
	reserved := g.budget / 2
	g.budget -= reserved
	s.opening[0].Script = g.script(first, 2)
	g.budget += reserved
	s.opening[1].Script = g.script(s.opening[1].Target, 3)
	return s
}

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func (g *generator) other(self string) string {
	return pick(g, slices.DeleteFunc(slices.Clone(g.names), func(name string) bool { return name == self })...)
}

func (g *generator) script(self string, length int) (operations script) {
	if g.counts && !g.oneIn(3) {
		operations = append(operations, do(count, ""))
	}
	for range length {
		if g.budget <= 0 {
			break
		}
		o := g.operation(self)
		operations = append(operations, o)
		if o.Verb == fail {
			break
		}
	}
	return operations
}

func (g *generator) operation(self string) operation {
	g.budget--
	o := do(pick(g, send, send, request, await, await, pipe, reenter, goroutine, schedule, spawn, watch, stop, poison, fail, sleep), g.other(self))
	// An actor waits only for those after it, since a cycle of waits breaks a check even if a timeout ends it.
	later := g.names[slices.Index(g.names, self)+1:]
	if (o.Verb == await && len(later) == 0) || (o.Verb == spawn && g.spawned) {
		o.Verb = request
	}
	switch o.Verb {
	case fail:
		return do(fail, "")
	case sleep:
		return do(sleep, "").after(pick(g, tick, 2*tick))
	case watch:
		return o
	case stop, poison:
		o.Target = pick(g, g.names...)
		return o
	case spawn:
		g.spawned = true
		g.budget--
		return do(spawn, "", g.script(childName, 1)...)
	case await:
		o.Target = pick(g, later...)
	case goroutine:
		o.Target, o.Delay = pick(g, g.names...), pick(g, 0, 0, tick)
	case schedule:
		o.Target, o.Delay = pick(g, g.names...), pick(g, tick, 2*tick)
	case send, request:
		if g.budget > 0 && g.oneIn(3) {
			g.budget--
			o.Via, o.Target = o.Target, g.other(o.Target)
		}
	}
	if o.hasFuture() {
		o.Delay = pick(g, tick, 3*tick)
	}
	answers := (o.Verb == request || o.hasFuture()) && !g.oneIn(6)
	if answers {
		g.budget--
	}
	o.Script = g.script(o.Target, g.random.IntN(3))
	if answers {
		o.Script = append(o.Script, do(respond, ""))
	}
	return o
}
