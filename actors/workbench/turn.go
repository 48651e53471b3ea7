package workbench

import (
	"errors"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// stimulus is what makes real code run for one turn. A step is one turn or more.
type stimulus struct {
	kind     stimulusKind
	to       id
	letter   *letter // or nil
	number   int     // of the future that ends, or the number that is chosen
	injected Fault
}

type stimulusKind uint8

const (
	receive   stimulusKind = iota
	answer                 // a future gets its answer
	expire                 // a future times out
	timeOut                // the receive timeout fires
	ring                   // the timer of a SendAfter fires
	bounce                 // a letter finds its receiver gone
	resume                 // an actor goes on from choosing or finishing
	crashed                // by a fault
	abandoned              // after a hang
)

func (s stimulus) hash() uint64 {
	hash := uint64(s.number)<<16 | uint64(s.injected)<<8 | uint64(s.kind)
	if s.letter != nil {
		return value.Mix(s.letter.hash, hash)
	}
	return hash
}

// outcome is what a turn did. It can be applied to any world in which the turn's actor is the same.
type outcome struct {
	cells   []*cell
	effects []func(*Bench)
	routing uint64
	hash    uint64
	local   bool // It has spawned nothing, and has touched no other actor, router or event stream.
}

// turnKey is all on which a turn depends, if its actor keeps to itself.
type turnKey struct {
	cell, stimulus uint64
	roster         uint64 // with the time, if actors read the clock
}

// knownTurn is a turn that has been run for real.
type knownTurn struct {
	*outcome
	cell     *cell
	stimulus stimulus
	origin   origin
}

var errUnknownTurn = errors.New("the turn has not been run before")

// turn runs real code, unless the bench can repeat what the same turn did before.
func (b *Bench) turn(s stimulus) {
	if b.err != nil {
		return
	}
	c := b.cells[s.to]
	key := turnKey{b.withTimes(c.hash, c.times), s.hash(), b.roster}
	if b.assumed&readsClock != 0 {
		key.roster = value.Mix(key.roster, uint64(b.now))
		if s.letter != nil {
			key.stimulus = b.withTimes(key.stimulus, s.letter.times)
		}
	}
	known := b.memo[key]
	var o *outcome
	switch {
	case known != nil && b.assumed&entangled == 0 && (b.host == nil || b.restoring):
		o = known
	case b.host == nil:
		b.fail(errUnknownTurn)
		return
	default:
		o = b.host.perform(s)
	}
	if known == nil && b.learning {
		b.memo[key] = o
		b.knownTurns = append(b.knownTurns, &knownTurn{o, c, s, b.origin})
	}
	if b.firstTurn == nil {
		b.firstTurn = o
	}
	b.apply(o)
}

func (b *Bench) apply(o *outcome) {
	b.routing = o.routing
	for _, c := range o.cells {
		b.setCell(c)
	}
	for _, effect := range o.effects {
		effect(b)
	}
}
