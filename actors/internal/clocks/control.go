package clocks

import (
	"cmp"
	"time"

	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// control is one side's time control, and its arithmetic. It is empty in a game without clocks.
type control struct{ *boarddv1.TimeControl }

func controlFor(both *boarddv1.TimeControl, side piece.Color) control {
	if side == piece.Black {
		return control{cmp.Or(both.GetBlack(), both)}
	}
	return control{both}
}

// start returns the time with which the side begins.
func (c control) start() time.Duration { return cmp.Or(c.GetPerMove(), c.GetBase()).AsDuration() }

// wait returns how long into each turn the clock stands still. Bronstein's delay waits
// too: it leaves the same time after every move, and its flag falls at the same moment.
func (c control) wait() time.Duration { return c.GetDelay().AsDuration() }

// afterMove returns the clock once the side's nth move is made with some time
// left. The first move is free, and so earns no increment.
func (c control) afterMove(n uint32, left time.Duration) time.Duration {
	if c.PerMove != nil {
		return c.PerMove.AsDuration()
	}
	first := n == 1
	rest := c.LaterStages
	base, increment, moves := c.Base, c.Increment, c.Moves
	for ; len(rest) > 0 && n > moves; rest = rest[1:] {
		n -= moves
		base, increment, moves = rest[0].Base, rest[0].Increment, rest[0].Moves
	}
	if len(rest) > 0 {
		base = rest[0].Base // If there is no later stage, the last one comes again.
	}
	if moves > 0 && n%moves == 0 {
		left += base.AsDuration()
	}
	if !first {
		left += increment.AsDuration()
	}
	return min(left, Max)
}

// Max is the most that a clock shows, so that no sum of times overflows.
const Max = 100 * 365 * 24 * time.Hour
