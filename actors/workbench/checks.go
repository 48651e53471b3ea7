package workbench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The checks that every program has.
const (
	noWaiting      = "No actor waits for ever"
	noRuntimeError = "No actor has a runtime error"
)

const maxGoals = 64

type checkKind uint8

const (
	always checkKind = iota
	atRest
	sometimes
	eventually
)

type check struct {
	kind  checkKind
	name  string
	holds func() error
	goal  uint64 // its bit in a set of goals, if it is to be reached
}

// Always adds a check that must hold after every step. Like all checks it must change
// nothing, and is not made while an actor has yet to get its Started.
func (b *Bench) Always(name string, holds func() error) {
	b.checks = append(b.checks, check{kind: always, name: name, holds: holds})
}

// AtRest adds a check that must hold whenever no message can be delivered and no timer is left.
func (b *Bench) AtRest(name string, holds func() error) {
	b.checks = append(b.checks, check{kind: atRest, name: name, holds: holds})
}

// Sometimes adds a check that must hold after some step of some run.
// It shows that the runs come to the case which the other checks are about.
func (b *Bench) Sometimes(name string, holds func() error) { b.addGoal(sometimes, name, holds) }

// Eventually adds a check that must hold after some step of every run. A run breaks it if,
// before that, it comes to a state from which no way without a fault leads there.
func (b *Bench) Eventually(name string, holds func() error) { b.addGoal(eventually, name, holds) }

func (b *Bench) addGoal(kind checkKind, name string, holds func() error) {
	if b.goals == maxGoals {
		panic(fmt.Sprintf("a program has at most %d checks of Sometimes and Eventually", maxGoals))
	}
	b.checks = append(b.checks, check{kind, name, holds, 1 << b.goals})
	b.goals++
}

func (r *rules) hasCheck(kind checkKind) bool {
	return slices.ContainsFunc(r.checks, func(c check) bool { return c.kind == kind })
}

// checkable is false while an actor is only half made, or is in the middle of a Receive that does not wait.
func (w *world) checkable() bool { return w.opened && !w.starting() && w.anyCell(choosing) == nil }

// judge makes the program's checks, and returns the goals that hold now. Whether the
// actors are at rest is known only after lookAhead, which moves their clock.
func (b *Bench) judge(lookAhead func()) (verdicts []Verdict, reached uint64) {
	verdicts = make([]Verdict, len(b.checks))
	for i, c := range b.checks {
		verdicts[i] = Verdict{Name: c.name, Result: pending}
		if c.kind == atRest || !b.checkable() {
			continue
		}
		verdicts[i] = verdictOf(c.name, c.holds())
		if verdicts[i].Result == holds {
			reached |= c.goal
		} else if c.goal != 0 {
			verdicts[i].Result = pending
		}
	}
	lookAhead()
	if !b.opened || !b.atRest() {
		return verdicts, reached
	}
	for i, c := range b.checks {
		// A timer may have written to memory that only a check can see, so Always is asked again.
		if c.kind == atRest || c.kind == always && verdicts[i].Result == holds {
			verdicts[i] = verdictOf(c.name, c.holds())
		}
	}
	return verdicts, reached
}

// judgeGoals brings the verdicts on goals into line with what the whole run has reached.
func (b *Bench) judgeGoals(verdicts []Verdict, reached uint64) {
	for i, c := range b.checks {
		if c.goal&reached != 0 {
			verdicts[i] = Verdict{Name: c.name, Result: holds}
		} else if c.kind == eventually && b.atRest() {
			verdicts[i] = Verdict{c.name, broken, "the actors are at rest, and it has never held: " + verdicts[i].Detail}
		}
	}
}

func verdictOf(name string, err error) Verdict {
	if err != nil {
		return Verdict{name, broken, err.Error()}
	}
	return Verdict{Name: name, Result: holds}
}

// builtIn makes the checks that every program has. They come first in a trace, as they explain the others.
func (b *Bench) builtIn(buffer []Verdict) []Verdict {
	if b.bug != "" {
		buffer = append(buffer, Verdict{noRuntimeError, broken, b.bug})
	}
	return append(buffer, verdictOf(noWaiting, b.checkWaits()))
}

func firstBroken(verdicts []Verdict) *Verdict {
	for _, v := range verdicts {
		if v.Result == broken {
			return new(v)
		}
	}
	return nil
}

// checkWaits finds actors that wait inside Receive while no message can be
// delivered. A cycle is a deadlock even if a timeout would end it.
func (b *Bench) checkWaits() error {
	if b.anyCell(blocked) == nil || !b.idle() || len(b.forecast) > 0 {
		return nil
	}
	var hangs []string
	for _, c := range b.cells {
		if c == nil || c.pause != blocked {
			continue
		}
		chain, cyclic := b.waitsFrom(c)
		if cyclic {
			return errors.New("deadlock: " + chain)
		}
		hangs = append(hangs, b.describeWait(c)+when(len(c.open) > 0, ", and no answer is on its way"))
	}
	if len(b.timers) == 0 {
		return errors.New("hang: " + strings.Join(hangs, "; "))
	}
	return nil
}

// waitsFor returns whose answer a blocked actor waits for. Nothing tells which of its
// futures that is, so it returns nobody unless all of them have asked the same actor.
func (c *cell) waitsFor() id {
	if c == nil || c.pause != blocked || len(c.open) == 0 {
		return nobody
	}
	for _, f := range c.open {
		if f.target != c.open[0].target {
			return nobody
		}
	}
	return c.open[0].target
}

func (b *Bench) waitsFrom(first *cell) (chain string, cyclic bool) {
	var links []string
	for c := first; c.waitsFor() != nobody && len(links) < len(b.cells); {
		links = append(links, b.describeWait(c))
		c = b.cell(c.waitsFor())
		if c == first {
			return strings.Join(links, ", and "), true
		}
	}
	return "", false
}

func (b *Bench) describeWait(c *cell) string {
	name := b.names.text[c.id]
	switch {
	case len(c.open) > 0:
		return name + " waits for " + b.askedBy(c)
	case b.recording && len(b.timers) == 0: // Finding the line stops every goroutine, so only a trace does it.
		return fmt.Sprintf("%s does not return from Receive (%s)", name, b.host.mailboxes[c.id].where())
	default:
		return name + " does not return from Receive"
	}
}

// askedBy names those whom an actor's open futures have asked.
func (b *Bench) askedBy(c *cell) string {
	var targets []string
	for _, f := range c.open {
		if name := b.names.text[f.target]; !slices.Contains(targets, name) {
			targets = append(targets, name)
		}
	}
	return strings.Join(targets, " or ")
}
