package conformance_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"
)

// verb is something that a scripted actor can do.
type verb string

// These verbs send a message, whose receiver then carries out the operation's script.
const (
	send      verb = "send"
	request   verb = "request"
	await     verb = "await"     // RequestFuture and Result
	pipe      verb = "pipe"      // RequestFuture and PipeTo
	reenter   verb = "reenter"   // RequestFuture and ReenterAfter
	goroutine verb = "goroutine" // from a goroutine, after the delay
	schedule  verb = "schedule"  // by the scheduler, after the delay
	spawn     verb = "spawn"     // to a new child
)

// These verbs have no script.
const (
	respond verb = "respond"
	watch   verb = "watch"
	stop    verb = "stop"
	poison  verb = "poison"
	fail    verb = "panic"
	sleep   verb = "sleep"
	count   verb = "count" // It must come first in its script, because one Receive is one step of a search.
)

type operation struct {
	Verb   verb
	Target string
	Via    string        // an actor that forwards the message to the target
	Delay  time.Duration // for a future, its timeout
	Script script
	Number int // unique in the program, and given by scenario.number
}

type script []operation

func (o operation) hasFuture() bool { return o.Verb == await || o.Verb == pipe || o.Verb == reenter }

func (o operation) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%d:%s %s", o.Number, o.Verb, o.Target))
	if o.Via != "" {
		text += " via " + o.Via
	}
	if o.Delay > 0 {
		text += " " + o.Delay.String()
	}
	if len(o.Script) > 0 {
		text += fmt.Sprint(" ", o.Script)
	}
	return text
}

// role is an actor of a program. Its Started may address only the actors
// before it, since on the stock runtime the later ones may not exist yet.
type role struct {
	Name              string
	Started, Stopping script
}

// scenario is a program as data, so that both runtimes run the same one and a failure can print it.
type scenario struct {
	name    string
	roles   []role
	opening script // of plain sends
}

func (s scenario) String() string {
	var text strings.Builder
	for _, r := range s.roles {
		fmt.Fprintf(&text, "%s: Started %v, Stopping %v\n", r.Name, r.Started, r.Stopping)
	}
	fmt.Fprintf(&text, "opening: %v", s.opening)
	return text.String()
}

// walk visits every operation of a scenario.
func (s scenario) walk(visit func(*operation)) {
	var descend func(script)
	descend = func(operations script) {
		for i := range operations {
			visit(&operations[i])
			descend(operations[i].Script)
		}
	}
	descend(s.opening)
	for _, r := range s.roles {
		descend(r.Started)
		descend(r.Stopping)
	}
}

// number numbers the operations. It also lengthens each timeout by a
// different power of two, so that no answer can be sent at the very instant when
// its future times out: protoactor's future has a data race if one is.
func (s scenario) number() {
	number, extra := 0, 10*time.Microsecond
	s.walk(func(o *operation) {
		number++
		o.Number = number
		if o.hasFuture() {
			o.Delay += extra
			extra *= 2
		}
	})
}

// start spawns the actors and sends the opening messages. The stock run is nil on the workbench.
func (s scenario) start(stock *stockRun, spawnNamed func(string, actor.Producer) *actor.PID, sendTo func(*actor.PID, any)) {
	// Only a scenario that counts has shared memory, so the others put the search's reductions to the test.
	var counter *atomic.Int64
	s.walk(func(o *operation) {
		if o.Verb == count {
			counter = new(atomic.Int64)
		}
	})
	pids := map[string]*actor.PID{}
	for _, r := range s.roles {
		pids[r.Name] = spawnNamed(r.Name, copies(performer{Role: r, Counter: counter, stock: stock}))
	}
	for _, o := range s.opening {
		stock.shake()
		sendTo(pids[o.Target], o.message())
	}
}

// outcome has the log of the latest instance of each actor.
func (s scenario) outcome(latest func(name string) actor.Actor) string {
	var logs []string
	var add func(name string)
	add = func(name string) {
		instance, ok := latest(name).(*performer)
		if ok {
			logs = append(logs, name+":"+instance.Log)
			add(name + "/" + childName)
		}
	}
	for _, r := range s.roles {
		add(r.Name)
	}
	return strings.Join(logs, " | ")
}

// childName is the name of every child. A scenario spawns at most one.
const childName = "child"

type (
	task struct {
		Number int
		For    string
		Script script
	}
	answer struct{ Number int }
)

func (o operation) message() task { return task{Number: o.Number, For: o.Target, Script: o.Script} }

// performer carries out the scripts that it receives, and logs all that happens to it.
type performer struct {
	Role    role
	Counter *atomic.Int64
	Log     string
	stock   *stockRun
}

func (p *performer) note(words ...any) { p.Log += " " + fmt.Sprint(words...) }

func (p *performer) Receive(ctx actor.Context) {
	p.stock.shake()
	switch message := ctx.Message().(type) {
	case *actor.Started:
		p.stock.started(ctx.Self(), p)
		p.perform(ctx, p.Role.Started)
	case *actor.Stopping:
		p.note("stopping")
		p.perform(ctx, p.Role.Stopping)
	case *actor.Terminated:
		p.note("terminated=", strings.TrimPrefix(message.Who.Id, p.stock.prefix()))
	case *actor.DeadLetterResponse:
		p.note("undelivered")
	case answer:
		p.note("answer=", message.Number)
	case error:
		p.note("error=", message)
	case task:
		p.note(message.Number)
		if message.For == p.Role.Name {
			p.perform(ctx, message.Script)
		} else {
			ctx.Forward(p.address(ctx, message.For))
		}
	}
}

func (p *performer) address(ctx actor.Context, name string) *actor.PID {
	return ctx.ActorSystem().NewLocalPID(p.stock.prefix() + name)
}

func (p *performer) perform(ctx actor.Context, operations script) {
	for _, o := range operations {
		p.carryOut(ctx, o)
		p.stock.shake()
	}
}

func (p *performer) carryOut(ctx actor.Context, o operation) {
	to := p.address(ctx, o.Target)
	if o.Via != "" {
		to = p.address(ctx, o.Via)
	}
	noteResult := func(result any, err error) { p.note(o.Number, "=", result, ",", err) }
	switch o.Verb {
	case send:
		ctx.Send(to, o.message())
	case request:
		ctx.Request(to, o.message())
	case await:
		noteResult(ctx.RequestFuture(to, o.message(), o.Delay).Result())
	case pipe:
		future := ctx.RequestFuture(to, o.message(), o.Delay)
		p.stock.shake()
		future.PipeTo(ctx.Self())
	case reenter:
		future := ctx.RequestFuture(to, o.message(), o.Delay)
		p.stock.shake()
		ctx.ReenterAfter(future, noteResult)
	case goroutine:
		root, stock := ctx.ActorSystem().Root, p.stock
		go func() {
			time.Sleep(o.Delay)
			stock.shake()
			root.Send(to, o.message())
		}()
	case schedule:
		scheduler.NewTimerScheduler(ctx).SendOnce(o.Delay, to, o.message())
	case spawn:
		props := actor.PropsFromProducer(copies(performer{Role: role{Name: childName}, Counter: p.Counter, stock: p.stock}))
		child, err := ctx.SpawnNamed(props, childName)
		if err != nil {
			panic(err)
		}
		p.stock.shake()
		ctx.Send(child, task{Number: o.Number, For: childName, Script: o.Script})
	case respond:
		ctx.Respond(answer{o.Number})
	case watch:
		ctx.Watch(to)
	case stop:
		ctx.Stop(to)
	case poison:
		ctx.Poison(to)
	case fail:
		panic("the script says so")
	case sleep:
		time.Sleep(o.Delay)
	case count:
		p.note("count=", p.Counter.Add(1))
	}
}
