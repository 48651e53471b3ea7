package state

import (
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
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
	arrived.clocks.allowFor(g.Chess().Position().Turn(), call.Graces, call.Arrived)
	arrived.clocks.latest = pastOutages(call.Graces)
	// A first move has the whole grace, so that a deadline which has been told never comes earlier.
	if seat := access.SideIn(call.Caller, g.View()); seat != api.Nobody && !g.awaitsFirstMove() {
		side, _ := api.ParseColor(seat)
		arrived.clocks.noteBack(side)
	}
	return &arrived
}

// pastOutages returns the least uptime that is later than the start of all these graces. The present
// uptime would not do: it may still stand at the last one's start, and a crash may set it back.
func pastOutages(graces []api.Grace) time.Duration {
	if len(graces) == 0 {
		return 0
	}
	return graces[len(graces)-1].From + 1
}

// noteBack notes that a side has called. The note is only in memory until the
// game's next change. If it is lost, as when the game sleeps, the side gets its whole grace.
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

// storedTurn returns the clocks of a game's last entry and the uptime of its flag, with the graces up to some uptime allowed for.
func storedTurn(last *journalv1.Entry, side piece.Color, graces []api.Grace, uptime time.Duration) (turn clocks, flag time.Duration) {
	turn.restore(last)
	turn.allowFor(side, graces, uptime)
	return turn, turn.turnBegan + time.Duration(last.FlagNanos-last.TurnBeganNanos)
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
	// A grace may end at any moment, so only the time on the clock is certain. A clock with
	// less than a second is checked once a second during a grace, and not without a pause.
	left := readClocks(view.Clocks)[side]
	return now.Uptime + max(left, min(left+view.Clocks.Delay.AsDuration(), time.Second))
}
