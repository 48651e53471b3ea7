package supervisor

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// watchdog looks at a tree's children a few times per timeout while the tree
// has work. It measures time by counting its own looks: when the machine
// stalls, so does the watchdog, and nobody is blamed for the gap.
type watchdog struct {
	tree  *Tree
	state atomic.Int32

	mu         sync.Mutex
	timer      Timer
	quietLooks int
}

const (
	disarmed int32 = iota
	armed
	poked // armed, and work has come since the last look began
)

const (
	looksPerTimeout  = 4
	overloadPatience = 20 // under overload it takes this many looks to count as one
)

func (w *watchdog) period() time.Duration {
	policy := w.tree.spec.Policy
	return max(min(policy.HangTimeout, policy.ReplyTimeout)/looksPerTimeout, time.Microsecond)
}

func (w *watchdog) arm() {
	if w.state.Load() != poked && w.state.Swap(poked) == disarmed {
		w.schedule()
	}
}

func (w *watchdog) schedule() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.tree.stopped():
	case w.timer == nil:
		w.timer = w.tree.spec.Clock.AfterFunc(w.period(), w.look)
	default:
		w.timer.Reset(w.period())
	}
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
}

func (w *watchdog) look() {
	t := w.tree
	if t.stopped() {
		return
	}
	w.state.Store(armed)
	if t.spec.Owner.Paused() {
		// Nobody is blamed, but the work that is left may be waiting behind a hung child.
		working := !t.Settled()
		if working {
			t.handOff()
		}
		w.rest(working)
		return
	}

	// The owner is asked without the lock, since it may hold one of its own while it calls Watch.
	idle := t.awake.Load() == 0
	waiting := t.spec.Owner.Waiting()
	w.mu.Lock()
	// Most looks find the work long done, and need not touch every child to say so.
	if idle && !waiting {
		w.quietLooks = 0
		w.mu.Unlock()
		w.rest(false)
		return
	}
	hung, moved, working := w.inspect()
	w.quietLooks++
	if moved || working || !waiting {
		w.quietLooks = 0
	}
	silent := time.Duration(w.quietLooks)*w.period() >= t.spec.Policy.ReplyTimeout
	if silent {
		w.quietLooks = 0
	}
	w.mu.Unlock()

	w.act(hung, silent)
	w.rest(moved || working || waiting) // a child that has moved since the owner was asked may have left it waiting
}

// rest disarms the watchdog, unless it is needed or work has come meanwhile.
func (w *watchdog) rest(needed bool) {
	if needed || !w.state.CompareAndSwap(armed, disarmed) {
		w.schedule()
	}
}

func (w *watchdog) act(hung []*Child, silent bool) {
	for _, child := range hung {
		w.tree.handOff() // or the supervisor itself might never get to run
		w.tree.tell(ended{child, Exit{Cause: Hung}})
	}
	if silent {
		w.tree.spec.Owner.Silent()
	}
}

func (w *watchdog) expire() {
	var hung []*Child
	for i := range w.tree.children {
		if child := w.tree.Child(i); child != nil && !child.Retired() && child.Busy() {
			turns := child.turns.Load()
			if runtime.Gosched(); turns%2 == 1 && child.turns.Load() == turns {
				hung = append(hung, child)
			}
		}
	}
	w.act(hung, len(hung) == 0)
}

// inspect reports which children are hung, whether any has handled a message
// since the last look, and whether any has work now.
func (w *watchdog) inspect() (hung []*Child, moved, working bool) {
	t := w.tree
	for i := range t.children {
		child := t.Child(i)
		if child == nil || child.Retired() {
			working = true // the supervisor is about to start it
			continue
		}
		turns := child.turns.Load()
		inside := turns%2 == 1
		switch overloaded := t.spec.Overloaded; {
		case turns != child.seenTurns || !inside:
			child.suspicion = 0
		case overloaded != nil && overloaded():
			child.suspicion++
		default:
			child.suspicion += overloadPatience
		}
		patience := t.spec.Policy.HangTimeout << min(child.recentFailures(), maxDoublings)
		if time.Duration(child.suspicion/overloadPatience)*w.period() >= patience {
			hung, child.suspicion = append(hung, child), 0
		}
		moved = moved || turns != child.seenTurns
		working = working || child.mailbox.hasWork()
		child.seenTurns = turns
	}
	return hung, moved, working
}
