package workbench

import (
	"reflect"
	"slices"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// Snapshotter is an actor that says what its state is, for search to compare
// and for the inspector to print. Few need to: the fields of any other are
// read, and if there are none, or a function, a channel, a lock or a time, the messages
// that it has received stand for its state.
type Snapshotter interface {
	// Snapshot returns a value that nothing changes later. Functions in it are ignored.
	Snapshot() any
}

// Restorer is a Snapshotter that can go back. If all actors are, search goes
// back to a state without replaying the way there, which is many times faster.
// They must share no memory that changes, and must not change a message.
type Restorer interface {
	Snapshotter
	Restore(snapshot any)
}

type savedCell struct {
	standing
	state any
	hash  uint64
}

// snapshot is a state to which one Bench can return.
type snapshot struct {
	bench   *Bench
	cells   []*savedCell
	letters []*letter
	timers  []timer
	faults  int
}

func (c *cell) state() any {
	if s, ok := c.context.Actor().(Snapshotter); ok {
		return s.Snapshot()
	}
	return c.context.Actor()
}

// rehash brings the actor's hash up to date. One that is no Restorer is read
// each time: if it has changed without running, it shares memory with an actor that ran.
func (c *cell) rehash() {
	if c.saved != nil {
		return
	}
	state := c.state()
	hash, ok := c.hashState(state)
	if !ok || c.open > 0 || c.stashed || c.wrapped { // closures and stacks hold some of its state
		hash = value.Mix(hash, c.history)
	}
	flags := value.Bit(c.suspended) | value.Bit(c.hung)<<1 | value.Bit(c.stopped)<<2
	for _, n := range [...]uint64{c.id, flags, c.life, uint64(c.generation), uint64(c.receiveTimeout), uint64(c.futures), uint64(c.children)} {
		hash = value.Mix(hash, n)
	}
	if hash != c.hash {
		c.hash, c.bench.touched = hash, c.bench.touched|c.bit()
	}
	if _, ok := c.context.Actor().(Restorer); ok {
		c.saved = &savedCell{c.standing, state, hash}
	}
}

// hashState reports false for an actor that may keep its state elsewhere, as one with no fields may.
func (c *cell) hashState(state any) (uint64, bool) {
	hashOf := value.HashState
	if _, vouched := c.context.Actor().(Snapshotter); vouched {
		hashOf = value.HashData
	} else if fields := reflect.Indirect(reflect.ValueOf(state)); !fields.IsValid() || fields.Type().Size() == 0 {
		return 0, false
	}
	if hash, ok := hashOf(state); ok {
		return hash, true
	}
	return 0, false
}

// hash stands for the whole state. It is a sum, so only the orders that matter count:
// of the letters between two actors, of the system messages to one, and of its timers.
func (b *Bench) hash() uint64 {
	sum := value.Mix(0, uint64(b.faults))
	for _, c := range b.cells {
		c.rehash()
		sum += c.hash
	}
	for i, l := range b.letters {
		place := b.systemLettersBefore(i)<<32 | uint64(b.nthLetter(i))<<1 | value.Bit(l.loose)
		if l.content != 0 {
			if now, _ := value.Hash(l.message); now != l.content { // its sender has written to it since
				l.content, b.touched = now, everything
			}
		}
		sum += value.Mix(l.hash+l.content, place)
	}
	for i, t := range b.timers {
		sum += value.Mix(value.Mix(t.hash(), uint64(t.left)), uint64(b.nthTimer(i)))
	}
	return sum
}

// snapshot returns nil if the state can only be reached by a replay. It follows a call of hash.
func (b *Bench) snapshot() *snapshot {
	if !b.restorable || slices.ContainsFunc(b.cells, func(c *cell) bool { return c.saved == nil }) {
		return nil
	}
	s := &snapshot{b, make([]*savedCell, len(b.cells)), slices.Clone(b.letters), slices.Clone(b.timers), b.faults}
	for i, c := range b.cells {
		s.cells[i] = c.saved
	}
	return s
}

func (b *Bench) restore(s *snapshot) bool {
	if s == nil || s.bench != b || !b.restorable {
		return false
	}
	for i, c := range b.cells {
		if saved := s.cells[i]; c.saved != saved {
			c.context.Actor().(Restorer).Restore(saved.state)
			c.standing, c.hash, c.saved = saved.standing, saved.hash, saved
		}
	}
	b.letters, b.timers, b.faults = append(b.letters[:0], s.letters...), append(b.timers[:0], s.timers...), s.faults
	return true
}
