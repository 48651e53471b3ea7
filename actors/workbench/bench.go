package workbench

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// Program sets up actors, their opening messages and their checks. It is called
// afresh for every replay, so all state must be made or reset inside it.
type Program func(*Bench)

// Bench is one run of a program, in an actor system of its own.
type Bench struct {
	*runner
	rules
	world

	host      *host // nil if the bench has no real actors, and can only repeat turns that are remembered
	restoring bool  // Its world is set at will, and its actors are restored to match.

	// These describe the step in hand.
	slowly    bool     // Lifecycle messages stay in flight.
	couldSlow bool     // It has delivered a lifecycle message at once.
	firstTurn *outcome // or nil
	seen      []Message
	inHand    int // the place in seen, from 1, of the message in hand, or 0 if it is not there

	err error
}

// rules are what a program has declared.
type rules struct {
	checks     []check
	goals      int              // how many of the checks are goals
	admitted   map[string]Fault // by receiver, and under "" for all
	faultsByID []Fault          // what follows from that, for the actors so far
	oneProcess bool
	requests   int
	shield     func(Letter) Fault
	prompt     func(Letter) bool
	describe   func(Letter, *Message)
	drawing    string
	draw       func() string

	supervisor  string
	hangTimeout time.Duration
}

// Letter is a message with the names of its two ends.
type Letter struct {
	From, To string
	Message  any
}

// Spawn starts an actor. Its name may have letters, digits and most punctuation.
func (b *Bench) Spawn(name string, producer actor.Producer, options ...actor.PropsOption) *actor.PID {
	return b.SpawnProps(name, actor.PropsFromProducer(producer, options...))
}

// SpawnProps is [Bench.Spawn] for props that the program already has, such as a router's.
func (b *Bench) SpawnProps(name string, props *actor.Props) *actor.PID {
	if name == "" || name != plainName(name) || slices.Contains(reservedNames, name) {
		panic(fmt.Sprintf("no actor may be called %q: a name is one word without > # or a comma, and none of %s",
			name, strings.Join(reservedNames, ", ")))
	}
	pid, err := b.host.system.Root.SpawnNamed(props, name)
	if err != nil {
		panic(fmt.Sprintf("two actors are called %q", name))
	}
	return pid
}

// PID returns the address of an actor, which need not have been spawned yet.
func (b *Bench) PID(name string) *actor.PID { return b.host.system.NewLocalPID(name) }

// Actor returns the latest instance of an actor, even a stopped one, for a check to look at,
// or nil if there has been none. A child is called parent/name, or parent/1 if it is the first without one.
func (b *Bench) Actor(name string) actor.Actor {
	if m := b.host.mailbox(name); m != nil && m.context != nil {
		return m.context.Actor()
	}
	return nil
}

// Generation returns how often an actor has started.
func (b *Bench) Generation(name string) int {
	if m := b.host.mailbox(name); m != nil {
		return m.generation
	}
	return 0
}

// Send gives an actor an opening message, from "outside". No fault loses or repeats it.
func (b *Bench) Send(to *actor.PID, message any) { b.host.system.Root.Send(to, message) }

// Request is [Bench.Send] for a message that is to be answered. A check may call
// answer, which returns the first answer, or nil while there is none.
func (b *Bench) Request(to *actor.PID, message any) (answer func() any) {
	b.requests++
	c := &caller{}
	pid := b.Spawn(fmt.Sprint(callerPrefix, b.requests), func() actor.Actor { return c })
	b.host.system.Root.RequestWithCustomSender(to, message, pid)
	return func() any { return c.Answer }
}

const callerPrefix = "outside/"

// caller takes the answer to a request from outside.
type caller struct{ Answer any }

func (c *caller) Receive(ctx actor.Context) {
	if _, started := ctx.Message().(*actor.Started); !started && c.Answer == nil {
		c.Answer = ctx.Message()
	}
}

// Stop stops an actor from outside. The order may overtake the messages that were sent before it.
func (b *Bench) Stop(pid *actor.PID) {
	// A router's Stop waits for the router, so it needs a goroutine of its own.
	b.host.start(b.host.mailboxes[outside], func() { b.host.system.Root.Stop(pid) })
}

// Settle delivers all that has been sent so far, oldest first, and all that
// follows from it. That is then no part of the run.
func (b *Bench) Settle() {
	b.apply(b.host.collect(nil))
	for n := 0; b.err == nil; n++ {
		b.deliverPrompt()
		i := b.oldestDeliverable()
		if i < 0 {
			break
		}
		b.deliver(i, 0, "")
		if n == maxAtOnce {
			b.fail(fmt.Errorf("the actors do not settle in %d messages", maxAtOnce))
		}
	}
	b.seen, b.inHand = nil, 0
}

// OneProcess says that no network lies between the actors. A message then never
// overtakes one that was sent before whatever caused it. Call it before anything is sent.
func (b *Bench) OneProcess() { b.oneProcess = true }

// Admit lets faults strike some actors and the messages to them, or with no name all.
// A search in which no actor ever has one of the names ends with an error.
//
// [Deadline] needs no admitting. If it is admitted for some names, it strikes only those.
func (b *Bench) Admit(faults Fault, names ...string) {
	if len(names) == 0 {
		b.admitted[""] |= faults
	}
	for _, name := range names {
		b.admitted[name] |= faults
	}
}

// Shield makes exceptions to Admit: it returns the faults that cannot strike a message.
func (b *Bench) Shield(spared func(Letter) Fault) { b.shield = spared }

// Prompt picks out messages that arrive in the step that sends them, with no
// fault. It is the program's word that their timing does not matter, and search
// takes it on trust. Call it before anything is sent.
func (b *Bench) Prompt(is func(Letter) bool) { b.prompt = is }

// Supervise puts the spawned actors under a supervisor like boardd's, in place
// of protoactor's default. One that crashes, or stays hung for the timeout, is
// always replaced, and its mailbox is lost. The named actor is then sent [Replaced].
func (b *Bench) Supervise(name string, hangTimeout time.Duration) {
	b.supervisor, b.hangTimeout = name, hangTimeout
}

// Replaced tells the actor named in [Bench.Supervise] that another is new.
type Replaced struct {
	Name   string
	Reason any // what it panicked with, [ErrCrashed] or [ErrHung]
}

// Describe lets a program reword its messages. One left without a name is not shown.
func (b *Bench) Describe(reword func(Letter, *Message)) { b.describe = reword }

// Draw gives each step a picture. The dashboard knows the kinds "chess" and
// "tictactoe", and draws any other program as a graph.
func (b *Bench) Draw(kind string, picture func() string) { b.drawing, b.draw = kind, picture }

func (b *Bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}
