package state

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

// AtArrival returns the game with the graces up to a call's arrival charged to
// nobody. Only a seat's token says which side is calling; without seats, a move does.
func (g *Game) AtArrival(call *api.Call) *Game {
	if !g.Timed() || !slices.ContainsFunc(call.Graces, func(grace api.Grace) bool { return grace.Until > g.clocks.refunded }) {
		return g
	}
	arrived := *g
	arrived.clocks.allowFor(g.referee.Position().Turn(), call.Graces, call.Arrived)
	arrived.clocks.latest = call.Graces[len(call.Graces)-1].From + 1
	// A first move has the whole grace, so that a deadline which has been told never comes earlier.
	if seat := call.Caller.SideIn(g.View()); seat != api.Nobody && !g.awaitsFirstMove() {
		side, _ := api.ParseColor(seat)
		arrived.clocks.noteBack(side)
	}
	return &arrived
}

// noteBack notes that a side has called. If the game sleeps before its next change, the side has its grace after all.
func (c *clocks) noteBack(side piece.Color) { c.back[side] = max(c.back[side], c.latest) }

// allowFor gives the side to move the part of each of its graces that has passed by some uptime.
func (c *clocks) allowFor(side piece.Color, graces []api.Grace, uptime time.Duration) {
	var passed time.Duration
	for _, grace := range graces {
		until := min(grace.Until, uptime)
		if grace.From >= c.back[side] {
			c.refund(grace.From, until)
		}
		passed = max(passed, until)
	}
	c.refunded = max(c.refunded, passed)
}

// showGrace adds to a view the time for which the clock of the side to move is still to stand.
func (c *clocks) showGrace(view *boarddv1.Game, side piece.Color, graces []api.Grace, uptime time.Duration) {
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

// EarliestFlag returns the uptime at which to look again at a view in which time runs. The view was read just after now.
func EarliestFlag(view *boarddv1.Game, now Instant) time.Duration {
	if view.FirstMoveDeadline != nil {
		return now.Uptime + view.FirstMoveDeadline.AsTime().Sub(now.Wall)
	}
	side, _ := api.ParseColor(view.Clocks.Running)
	// A grace may end at any moment. Counting a second of it bounds the looks at a clock that stands near zero.
	return now.Uptime + readClocks(view.Clocks)[side] + min(view.Clocks.Delay.AsDuration(), time.Second)
}
