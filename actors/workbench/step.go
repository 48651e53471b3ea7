package workbench

import (
	"fmt"
	"slices"
)

// A step's footprint is a set of actors' bits, and this one for the budget of faults.
// Two steps commute if their footprints do not meet.
const (
	budgetBit  = 1 << 63
	everything = ^uint64(0)
)

// option is a move that can be made now.
type option struct {
	move
	index int // of its letter, timer or actor
	fault bool
}

var faultVerbs = []struct {
	fault Fault
	verb  string
}{{Drop, drop}, {Repeat, repeat}, {Crash, crash}, {Hang, hang}, {Fail, fail}, {FailAfter, failAfter}}

// options lists the moves that can be made: first those without a fault, oldest first.
func (b *Bench) options(withFaults bool) (options []option) {
	var faulty []option
	for i, l := range b.letters {
		if !b.receivable(i) {
			continue
		}
		o, faults := option{move: move{deliver, l.from, l.to.name, b.nthLetter(i)}, index: i}, Fault(0)
		if withFaults {
			faults = b.faultsOf(l.to) &^ l.spared
		}
		if b.behind(i) {
			if o.fault = true; faults&Reorder != 0 {
				faulty = append(faulty, o)
			}
			continue
		}
		options = append(options, o)
		if l.future != nil {
			faults &= inThePost // its actor never receives it
		}
		for _, f := range faultVerbs {
			if o.verb, o.fault = f.verb, true; faults&f.fault != 0 {
				faulty = append(faulty, o)
			}
		}
	}
	idle := len(options) == 0
	for i, t := range b.timers {
		o := option{move: move{verb: fire, to: t.owner.name, nth: b.nthTimer(i)}, index: i}
		if t.left == 0 || idle && b.soonest(t, true) {
			options = append(options, o)
		} else if o.fault = true; withFaults && t.kind != hangTimer && b.faultsOf(t.owner)&Deadline != 0 && b.soonest(t, false) {
			faulty = append(faulty, o)
		}
	}
	for i, c := range b.cells {
		if withFaults && c.takes(false) && b.faultsOf(c)&Crash != 0 {
			faulty = append(faulty, option{move{verb: crash, to: c.name}, i, true})
		}
	}
	return append(options, faulty...)
}

func (b *Bench) nthLetter(i int) (n int) {
	for _, earlier := range b.letters[:i] {
		if earlier.to == b.letters[i].to && earlier.from == b.letters[i].from {
			n++
		}
	}
	return n
}

func (b *Bench) nthTimer(i int) (n int) {
	for _, earlier := range b.timers[:i] {
		if earlier.owner == b.timers[i].owner {
			n++
		}
	}
	return n
}

func (b *Bench) atRest() bool { return len(b.timers) == 0 && b.oldestDeliverable() < 0 }

// fits reports whether an option that was listed in another replay of this run is here too.
func (b *Bench) fits(o option) bool {
	switch {
	case o.verb == fire:
		return o.index < len(b.timers)
	case o.from == "":
		return o.index < len(b.cells)
	default:
		return o.index < len(b.letters) && b.letters[o.index].to.name == o.to && b.letters[o.index].from == o.from &&
			b.nthLetter(o.index) == o.nth && b.receivable(o.index)
	}
}

// step makes a move, and delivers the prompt messages that follow from it.
func (b *Bench) step(o option) {
	b.touched, b.seen = 0, nil
	b.noteSubscribers()
	if o.fault {
		b.faults++
		b.touched = budgetBit
	}
	switch o.verb {
	case deliver:
		b.deliver(o.index, 0, when(o.fault, "out of order"))
	case fail:
		b.deliver(o.index, Fail, "fails")
	case failAfter:
		b.deliver(o.index, FailAfter, "is done, yet fails")
	case drop:
		b.take(o.index, "dropped")
	case repeat:
		b.repeat(o.index)
	case hang:
		b.hang(b.take(o.index, "hangs its receiver").to)
	case crash:
		b.crash(o)
	case fire:
		b.touched = everything
		b.fire(o.index, o.fault)
	}
	b.deliverPrompt()
	b.noteSubscribers()
	b.checkSupervised()
}

// checkSupervised refuses a run that rests with an actor suspended, since its supervisor may be waiting on the real clock.
func (b *Bench) checkSupervised() {
	i := slices.IndexFunc(b.cells, func(c *cell) bool { return c.suspended && !c.stopped })
	if i >= 0 && b.atRest() && !slices.ContainsFunc(b.cells, func(c *cell) bool { return c.hung || c.waiting != nil }) {
		b.fail(fmt.Errorf("%s has failed, and nothing resumes, restarts or stops it: "+
			"a Resume after Escalate reaches only its parent, and a strategy that backs off uses the real clock", b.cells[i].name))
	}
}

// noteSubscribers has no step commute while actors can talk through the event stream.
func (b *Bench) noteSubscribers() {
	if b.system.EventStream.Length() != b.system.subscribers {
		b.touched, b.restorable = everything, false
	}
}

func (b *Bench) repeat(i int) {
	l := b.take(i, "will come again")
	twin := *l
	if twin.loose = true; b.recording {
		twin.words = new(*l.words)
		twin.words.Fate = "repeated"
	}
	b.letters = slices.Insert(b.letters, i, &twin)
	b.hand(l, 0, 0)
}

func (b *Bench) hang(c *cell) {
	c.touch()
	c.hung, c.receiveTimeout = true, 0
	if b.disarm(c, receiveTimer); c.supervised() {
		b.arm(timer{kind: hangTimer, owner: c, left: b.hangTimeout})
	}
}

func (b *Bench) crash(o option) {
	var message any
	c := b.named[o.to]
	if o.from == "" {
		c.event("crash", ErrCrashed.Error())
	} else {
		message = b.take(o.index, "crashes its receiver").message
	}
	c.enter(func() { c.escalate(ErrCrashed, message) })
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
