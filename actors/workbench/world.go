package workbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// The limits on a program. Past one, a run ends with an error.
const (
	maxActors   = 1000
	maxInFlight = 1000
	maxTimers   = 1000
	maxAtOnce   = 10_000 // messages in one step
)

// limitError says that a run has passed one of those.
type limitError struct{ error }

var errTooManyAtOnce = fmt.Errorf("one step has more than %d messages", maxAtOnce)

// world is the state of a run as plain data. Its cells and letters never change, so copies of it share them.
type world struct {
	cells   []*cell   // by id, with nil for an actor that this run has not spawned
	letters []*letter // in flight, the oldest first
	timers  []timer
	known   []stamp // by id, if the actors are in one process
	summary
}

// summary is the part of a world that an assignment copies.
type summary struct {
	opened   bool
	faults   int
	now      time.Duration // since the program began
	roster   uint64        // a hash of who is alive, which decides what becomes a dead letter
	routing  uint64        // a hash of the event stream's subscribers, and of the routers
	forecast []event       // nil unless the bench has looked ahead from this state
	bug      string        // the first runtime error in an actor
}

func (w *world) copyFrom(other *world) {
	w.cells, w.letters = append(w.cells[:0], other.cells...), append(w.letters[:0], other.letters...)
	w.timers, w.known = append(w.timers[:0], other.timers...), append(w.known[:0], other.known...)
	w.summary = other.summary
}

func (w *world) clone() *world {
	copied := &world{}
	copied.copyFrom(w)
	return copied
}

func (w *world) cell(actor id) *cell {
	if int(actor) < len(w.cells) {
		return w.cells[actor]
	}
	return nil
}

func (w *world) setCell(c *cell) {
	for int(c.id) >= len(w.cells) {
		w.cells = append(w.cells, nil)
	}
	if before := w.cells[c.id]; before != nil {
		w.roster -= before.presence
	}
	w.cells[c.id], w.roster = c, w.roster+c.presence
}

// edit changes how an actor stands, without running it.
func (w *world) edit(actor id, change func(*bookkeeping)) {
	c := *w.cells[actor]
	change(&c.bookkeeping)
	c.rehash()
	w.setCell(&c)
}

// anyCell returns the first actor that is in some pause, or nil.
func (w *world) anyCell(p pause) *cell {
	for _, c := range w.cells {
		if c != nil && c.pause == p {
			return c
		}
	}
	return nil
}

// starting reports whether an actor has yet to get its Started, for the first time or after a restart.
func (w *world) starting() bool {
	return slices.ContainsFunc(w.letters, func(l *letter) bool { return l.starts })
}

func (b *Bench) idle() bool { return b.oldestDeliverable() < 0 && b.anyCell(choosing) == nil }

func (b *Bench) atRest() bool { return len(b.timers) == 0 && len(b.forecast) == 0 && b.idle() }

// hash stands for the whole state but the forecast. It is a sum, so only the orders
// that matter count: of the letters between two actors, and of one actor's timers.
func (b *Bench) hash() uint64 {
	sum := value.Mix(b.routing, uint64(b.faults)<<2|value.Bit(b.opened)<<1|value.Bit(b.bug != ""))
	hidden := false
	for _, c := range b.cells {
		if c != nil {
			sum += b.withTimes(c.hash, c.times)
			hidden = hidden || c.hidden
		}
	}
	for i, l := range b.letters {
		sum += b.placed(i)
		if !l.system && b.systemLetterBefore(i) || l.prompt && b.wouldOvertake(i) {
			sum += value.Mix(l.hash, 1)
		}
		if l.follows {
			sum += b.hashPredecessors(i)
		}
	}
	for i, t := range b.timers {
		sum += value.Mix(value.Mix(t.hash, uint64(t.left)), uint64(b.nthTimer(i)))
	}
	if b.oneProcess {
		sum += b.hashCauses()
	}
	// A state that cannot be read may hold a time, so the clock is then part of it.
	if b.assumed&absoluteTime != 0 || hidden && b.assumed&(ownTimers|readsClock) != 0 {
		sum += value.Mix(1, uint64(b.now))
	}
	return sum
}

// placed hashes a letter in flight, with its place among those between the same two actors.
func (b *Bench) placed(i int) uint64 {
	l := b.letters[i]
	return b.withTimes(value.Mix(l.hash, uint64(b.nthLetter(i))<<2|value.Bit(l.loose)<<1|value.Bit(l.prompt)), l.times)
}

// withTimes counts times from now, so that a protocol which goes round comes back to an equal state.
func (w *world) withTimes(hash uint64, times []time.Duration) uint64 {
	for _, t := range times {
		hash = value.Mix(hash, uint64(t-w.now))
	}
	return hash
}
