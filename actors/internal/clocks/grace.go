package clocks

import (
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// When a server is back after an outage, its clients are still waiting to try
// again. So a side's clock stands through the outage's grace, or until that side calls.
//
// That is worked out as each call arrives, and stored only with the next change.
// A change of its own would raise the version that the returning player's move expects.

// HasNewGrace reports whether some part of these graces has yet to be allowed for.
func (c *Clocks) HasNewGrace(graces []api.Grace) bool {
	return slices.ContainsFunc(graces, func(grace api.Grace) bool { return grace.Until > c.refunded })
}

// NoteCall gives the side to move its graces up to the arrival of a call.
func (c *Clocks) NoteCall(toMove piece.Color, graces []api.Grace, arrived time.Duration) {
	c.allowFor(toMove, graces, arrived)
	c.latest = pastOutages(graces)
}

// pastOutages returns the least uptime that is later than the start of all these graces. The present
// uptime would not do: it may still stand at the last one's start, and a crash may set it back.
func pastOutages(graces []api.Grace) time.Duration {
	if len(graces) == 0 {
		return 0
	}
	return graces[len(graces)-1].From + 1
}

// NoteBack notes that a side has called, which ends its grace. The note is only in memory until the
// game's next change. If it is lost, as when the game sleeps, the side gets its whole grace.
func (c *Clocks) NoteBack(side piece.Color) { c.back[side] = max(c.back[side], c.latest) }

// allowFor gives the side to move the part of each of its graces that has passed by some uptime.
func (c *Clocks) allowFor(side piece.Color, graces []api.Grace, uptime time.Duration) {
	var passed time.Duration
	for _, grace := range graces {
		until := min(grace.Until, uptime)
		if grace.From >= c.back[side] {
			c.Refund(grace.From, until)
		}
		passed = max(passed, until)
	}
	c.refunded = max(c.refunded, passed)
}

// showGrace adds to a view the time for which the clock of the side to move is still to stand.
func (c *Clocks) showGrace(view *boarddv1.Game, side piece.Color, graces []api.Grace, uptime time.Duration) {
	var rest time.Duration
	for _, grace := range graces {
		if grace.From >= c.back[side] {
			rest = max(rest, grace.Until-uptime)
		}
	}
	switch {
	case rest == 0:
	case view.FirstMoveDeadline != nil:
		view.FirstMoveDeadline = timestamppb.New(view.FirstMoveDeadline.AsTime().Add(rest))
	default:
		view.Clocks.Delay = durationpb.New(view.Clocks.Delay.AsDuration() + rest)
	}
}
