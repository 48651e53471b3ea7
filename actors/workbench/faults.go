package workbench

import (
	"errors"

	"github.com/asynkron/protoactor-go/actor"
)

// Fault is a set of things that may go wrong.
type Fault uint

// The faults.
const (
	Drop      Fault = 1 << iota // a message is lost
	Repeat                      // it arrives, and may arrive again at any later time
	Reorder                     // it overtakes an earlier one from the same sender
	Crash                       // an actor panics, on a message or between two
	Hang                        // it takes a message, and never returns
	Deadline                    // its timer fires while messages are still on their way
	Fail                        // it is told to fail at a message: see [Injected]
	FailAfter                   // it is told to do the work, and yet report failure

	inThePost = Drop | Repeat | Reorder
)

// Why an actor ends when a fault strikes it.
var (
	ErrCrashed = errors.New("an injected fault")
	ErrHung    = errors.New("hung")
)

// Injected returns [Fail] or [FailAfter] if that fault has struck the message in
// hand, and otherwise 0. It is for an actor that stands in for a disk or a database.
func Injected(ctx actor.Context) Fault {
	if c := cellOf(ctx); c != nil {
		return c.injected
	}
	return 0
}

// Note adds a remark to the message in hand, as a trace shows it.
func Note(ctx actor.Context, remark string) {
	if c := cellOf(ctx); c != nil {
		c.note(remark)
	}
}

func (c *cell) note(remark string) {
	if c.inHand < len(c.bench.seen) {
		c.bench.seen[c.inHand].Fate = remark
	}
}

// faultsOf returns what may strike an actor. By hand, a program that has
// admitted nothing may be given any fault that needs no help from it.
func (b *Bench) faultsOf(c *cell) Fault {
	if b.recording && len(b.admitted) == 0 {
		return inThePost | Crash | Hang | Deadline
	}
	return b.admitted[""] | b.admitted[c.name]
}
