package workbench

import (
	"fmt"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// Program sets up actors, their opening messages and their checks. It is called
// afresh for every replay, so all state must be made inside it.
type Program func(*Bench)

// Bench is one run of a program, in an actor system of its own.
type Bench struct {
	world

	checks   []check
	admitted map[string]Fault // by receiver, and under "" for all
	shield   func(Letter) Fault
	prompt   func(Letter) bool
	describe func(Letter, *Message)
	drawing  string
	draw     func() string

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
	if name == "" || name != plainName(name) || name == outside || name == clock {
		panic(fmt.Sprintf("no actor may be called %q: a name is one word without > # or a comma, and not %s or %s", name, outside, clock))
	}
	pid, err := b.system.Root.SpawnNamed(actor.PropsFromProducer(producer, options...), name)
	if err != nil {
		panic(fmt.Sprintf("two actors are called %q", name))
	}
	return pid
}

// PID returns the address of an actor, which need not have been spawned yet.
func (b *Bench) PID(name string) *actor.PID { return b.system.NewLocalPID(name) }

// Actor returns the latest instance of an actor, even a stopped one, for a check to look at,
// or nil if there has been none. A child is called parent/name, or parent/1 if it is the first without one.
func (b *Bench) Actor(name string) actor.Actor {
	if c := b.named[name]; c != nil {
		return c.context.Actor()
	}
	return nil
}

// Generation returns how often an actor has started.
func (b *Bench) Generation(name string) int {
	if c := b.named[name]; c != nil {
		return c.generation
	}
	return 0
}

// Send gives an actor an opening message, from "outside". No fault loses or repeats it.
func (b *Bench) Send(to *actor.PID, message any) { b.system.Root.Send(to, message) }

// Settle delivers all that has been sent so far, oldest first, and all that
// follows from it. That is then no part of the run.
func (b *Bench) Settle() {
	for n := 0; b.err == nil; n++ {
		b.deliverPrompt()
		i := b.oldestDeliverable()
		if i < 0 {
			break
		}
		if b.deliver(i, 0, ""); n == maxAtOnce {
			b.fail(fmt.Errorf("the actors do not settle in %d messages", maxAtOnce))
		}
	}
	b.seen = nil
}

// Always adds a check that must hold after every step. It must change nothing.
func (b *Bench) Always(name string, holds func() error) {
	b.checks = append(b.checks, check{name: name, holds: holds})
}

// AtRest adds a check that must hold whenever no message can be delivered and no timer is left.
func (b *Bench) AtRest(name string, holds func() error) {
	b.checks = append(b.checks, check{name: name, holds: holds, atRest: true})
}

// Admit lets faults strike some actors and the messages to them, or with no name all.
// A search in which no actor ever has one of the names ends with an error.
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

// plainName makes a name fit for a decision.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(">#,", r) {
			return '_'
		}
		return r
	}, name)
}
