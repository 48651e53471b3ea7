package workbench

import (
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// cell is one actor in a [world].
type cell struct {
	id       id
	nameHash uint64
	bookkeeping

	fields uint64          // a hash of its own state
	times  []time.Duration // that its state holds, which fields leaves out
	hidden bool            // Some of its state cannot be read, so its history stands for that.
	saved  any             // what a restoring bench needs to put it back, or nil

	hash     uint64
	presence uint64 // its part of the roster
}

// bookkeeping is what the workbench knows of an actor without reading its fields.
type bookkeeping struct {
	generation, futures, children int // how many it has had
	suspended, hung               bool
	stopping, stopped             bool
	unregistered                  bool // It has stopped once. A late Restart brings it back, but not its address.
	supervised                    bool // by [Bench.Supervise]
	foreign                       bool // It has protoactor's own mailbox, as the actor inside a router has, so no fault can crash it.
	wrapped                       bool // in middleware, a stash or a context extension, which cannot be read
	pause                         pause
	choices                       int          // while it is choosing
	open                          []openFuture // never changed in place
	receiveTimeout                time.Duration
	lastFailure                   string

	history uint64 // a hash of all that has happened to it since its whole state was last read
	life    uint64 // a hash of the system messages that have changed protoactor's record of it
}

// pause is why an actor is inside Receive between two steps.
type pause uint8

const (
	notPaused pause = iota
	blocked         // on a future, a channel or the clock
	choosing        // in [Choose]
	finishing       // It has handled Stopping, and its address still takes messages.
)

type openFuture struct {
	number int
	target id
}

func (c *cell) rehash() {
	flags := value.Bit(c.suspended) | value.Bit(c.hung)<<1 | value.Bit(c.stopping)<<2 | value.Bit(c.stopped)<<3 | value.Bit(c.unregistered)<<4 | uint64(c.pause)<<5
	c.hash = c.fields
	for _, n := range [...]uint64{c.nameHash, flags, c.history, c.life, uint64(c.generation), uint64(c.receiveTimeout), uint64(c.futures), uint64(c.children)} {
		c.hash = value.Mix(c.hash, n)
	}
	c.presence = c.nameHash
	if c.unregistered { // An actor that takes its name goes on counting from here.
		c.presence = value.Mix(value.Mix(c.nameHash, uint64(c.generation)), uint64(c.futures))
	}
}

// free reports whether the actor could begin a Receive.
func (c *cell) free() bool { return c.pause == notPaused && !c.hung }
