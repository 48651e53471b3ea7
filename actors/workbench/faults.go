package workbench

import (
	"errors"
	"strings"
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
	Deadline                    // time passes or a timer fires, while messages are still on their way
	Fail                        // an actor is told to fail at a message: see [Injected]
	FailAfter                   // it is told to do the work, and yet report failure

	networkFaults = Drop | Repeat | Reorder
	anyFault      = ^Fault(0)
)

// Why an actor ends when a fault strikes it.
var (
	ErrCrashed = errors.New("an injected fault")
	ErrHung    = errors.New("hung")
)

func (f Fault) names() (names []string) {
	for i, name := range []string{"Drop", "Repeat", "Reorder", "Crash", "Hang", "Deadline", "Fail", "FailAfter"} {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// faultsOf returns what may strike an actor.
func (b *Bench) faultsOf(actor id) Fault {
	for int(actor) >= len(b.faultsByID) {
		b.faultsByID = append(b.faultsByID, b.admittedFor(id(len(b.faultsByID))))
	}
	return b.faultsByID[actor]
}

func (b *Bench) admittedFor(actor id) Fault {
	name := b.names.text[actor]
	var anywhere Fault
	for _, faults := range b.admitted {
		anywhere |= faults
	}
	faults := b.admitted[""] | b.admitted[name]
	switch {
	case strings.HasPrefix(name, callerPrefix):
		return 0
	case b.recording && anywhere&^Deadline == 0: // By hand, such a program may be given any fault that needs no help from it.
		return networkFaults | Crash | Hang | Deadline
	case anywhere&Deadline == 0:
		return faults | Deadline
	default:
		return faults
	}
}
