package clocks

import (
	"slices"
	"time"

	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Timing is what one move does to the clocks, which lets an undo take that back.
// In a game without clocks every Timing is nil.
type Timing struct {
	before, after Times         // These are Clocks.left on either side of the move.
	shown         time.Duration // The mover's clock showed this afterwards.
	mover         piece.Color
	rest          *Timing // This is the rest of the stack that the timing is in.
}

// TimeMove times the move that ends a turn. It is the side's nth move, counted
// from 1, and arrived at some uptime. The clocks change only with [Clocks.Play].
func (c *Clocks) TimeMove(turn Turn, n uint32, arrived time.Duration) *Timing {
	if c.control == nil {
		return nil
	}
	shown := c.LeftAt(turn, arrived)
	shown[turn.Side] = controlFor(c.control, turn.Side).afterMove(n, shown[turn.Side])
	return c.timingTo(turn.Side, shown)
}

// RestoreMove is [Clocks.Restore] for the entry of a side's move. It returns that move's timing.
func (c *Clocks) RestoreMove(side piece.Color, entry *journalv1.Entry) *Timing {
	if c.control == nil {
		return nil
	}
	c.Restore(entry)
	return c.timingTo(side, TimesOf(entry.Event.Game.Clocks))
}

// timingTo returns the timing of a side's move after which the clocks show some times.
func (c *Clocks) timingTo(side piece.Color, shown Times) *Timing {
	return &Timing{before: c.left, after: shown.minus(c.added), shown: shown[side], mover: side}
}

// Play notes a new move, after which nothing can be redone. It keeps the timing, so each can be played only once.
func (c *Clocks) Play(t *Timing) {
	c.ForgetUndone()
	if t != nil {
		c.advance(t)
	}
}

func (c *Clocks) advance(t *Timing) {
	t.rest = c.past
	c.past = t
	c.left = t.after
	c.NoteBack(t.mover)
}

// Undo gives both sides the time that they had before the last move.
func (c *Clocks) Undo() {
	if c.past != nil {
		t := *c.past
		c.past = t.rest
		c.left = t.before
		t.rest = c.undone
		c.undone = &t
	}
}

// Redo gives both sides the time that they had after the next undone move.
func (c *Clocks) Redo() {
	if c.undone != nil {
		t := *c.undone
		c.undone = t.rest
		c.advance(&t)
	}
}

// ForgetUndone leaves nothing to redo.
func (c *Clocks) ForgetUndone() { c.undone = nil }

// Readings returns the mover's clock after each of the plies that stand, in the order of play.
func (c *Clocks) Readings() (shown []time.Duration) {
	for t := c.past; t != nil; t = t.rest {
		shown = append(shown, t.shown)
	}
	slices.Reverse(shown)
	return shown
}
