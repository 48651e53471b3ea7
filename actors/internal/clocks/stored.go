package clocks

import (
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file writes the clocks into views and entries, and reads them back.
// A view is a game as callers see it.

// TimesOf returns the times that a view's clocks show.
func TimesOf(shown *boarddv1.Clocks) Times {
	return Times{shown.GetWhite().AsDuration(), shown.GetBlack().AsDuration()}
}

// TimeRuns reports whether a view has a clock, or a wait for a first move, running.
func TimeRuns(view *boarddv1.Game) bool {
	return view.GetClocks().GetRunning() != api.Nobody || view.GetFirstMoveDeadline() != nil
}

// show fills the fields of a view that depend on the moment.
func (c *Clocks) show(view *boarddv1.Game, turn Turn, now Instant) {
	if turn.FirstMoveTimeout != nil && !turn.Held {
		view.FirstMoveDeadline = timestamppb.New(now.Wall.Add(c.Flag(turn) - now.Uptime))
	}
	if c.control == nil {
		return
	}
	left := c.LeftAt(turn, now.Uptime)
	view.Clocks = &boarddv1.Clocks{
		Control: c.control, AsOf: timestamppb.New(now.Wall),
		White: durationpb.New(left[piece.White]), Black: durationpb.New(left[piece.Black]),
		WhiteAdded: unlessZero(c.added[piece.White]), BlackAdded: unlessZero(c.added[piece.Black]),
	}
	if !turn.OnClock {
		return
	}
	wait := controlFor(c.control, turn.Side).wait() - c.spentAt(turn, now.Uptime)
	if wait > 0 {
		view.Clocks.Delay = durationpb.New(wait)
	}
	if !turn.Held {
		view.Clocks.Running = api.ColorOf(turn.Side)
	}
}

func unlessZero(span time.Duration) *durationpb.Duration {
	if span == 0 {
		return nil
	}
	return durationpb.New(span)
}

// ViewAt returns a view with any running time read at some moment, graces included. It changes neither the view nor the clocks.
func (c *Clocks) ViewAt(view *boarddv1.Game, turn Turn, graces []api.Grace, now Instant) *boarddv1.Game {
	if !TimeRuns(view) {
		return view
	}
	fresh := proto.CloneOf(view)
	present := *c
	present.allowFor(turn.Side, graces, now.Uptime)
	present.show(fresh, turn, now)
	present.showGrace(fresh, turn.Side, graces, now.Uptime)
	return fresh
}

// Store fills what an entry and its view say of time.
func (c *Clocks) Store(entry *journalv1.Entry, turn Turn, now Instant) {
	c.show(entry.Event.Game, turn, now)
	entry.TurnBeganNanos = int64(c.turnBegan)
	entry.FlagNanos = int64(c.Flag(turn))
	entry.SpentNanos = int64(c.spent)
	entry.RefundedNanos = int64(c.refunded)
	entry.WhiteAddedNanos, entry.BlackAddedNanos = int64(c.added[piece.White]), int64(c.added[piece.Black])
	entry.WhiteBackNanos, entry.BlackBackNanos = int64(c.back[piece.White]), int64(c.back[piece.Black])
}

// Restore is the inverse of [Clocks.Store], except for the time that the moves have left.
func (c *Clocks) Restore(entry *journalv1.Entry) {
	c.turnBegan = time.Duration(entry.TurnBeganNanos)
	c.spent = time.Duration(entry.SpentNanos)
	c.refunded = time.Duration(entry.RefundedNanos)
	c.added = Times{time.Duration(entry.WhiteAddedNanos), time.Duration(entry.BlackAddedNanos)}
	c.back = Times{time.Duration(entry.WhiteBackNanos), time.Duration(entry.BlackBackNanos)}
}

// fromEntry returns the clocks of a game's last entry and the uptime of its flag, with the graces up to some uptime allowed for.
func fromEntry(last *journalv1.Entry, toMove piece.Color, graces []api.Grace, uptime time.Duration) (c Clocks, flag time.Duration) {
	c.Restore(last)
	c.allowFor(toMove, graces, uptime)
	return c, c.turnBegan + time.Duration(last.FlagNanos-last.TurnBeganNanos)
}

// Reread reads a stored view's running time afresh, given its game's last entry.
// It also says how much of the time since was charged to nobody.
func Reread(view *boarddv1.Game, last *journalv1.Entry, graces []api.Grace, now Instant) (fresh *boarddv1.Game, uncharged time.Duration) {
	side, _ := api.ParseColor(view.Turn)
	stored, flag := fromEntry(last, side, graces, now.Uptime)
	fresh, uncharged = readAgainst(view, flag, now)
	stored.showGrace(fresh, side, graces, now.Uptime)
	return fresh, uncharged
}

// readAgainst reads a view's running time, given the uptime at which that ends.
func readAgainst(view *boarddv1.Game, flag time.Duration, now Instant) (fresh *boarddv1.Game, uncharged time.Duration) {
	fresh = proto.CloneOf(view)
	rest := flag - now.Uptime
	clocks := fresh.Clocks
	if clocks != nil {
		clocks.AsOf = timestamppb.New(now.Wall)
	}
	if clocks.GetRunning() == api.Nobody {
		fresh.FirstMoveDeadline = timestamppb.New(now.Wall.Add(rest))
		return fresh, now.Wall.Add(rest).Sub(view.FirstMoveDeadline.AsTime())
	}
	running := &clocks.White
	if clocks.Running == boarddv1.Color_COLOR_BLACK {
		running = &clocks.Black
	}
	left := (*running).AsDuration()
	uncharged = now.Wall.Add(rest).Sub(view.Clocks.AsOf.AsTime().Add(clocks.Delay.AsDuration() + left))
	*running = durationpb.New(max(min(left, rest), 0))
	clocks.Delay = nil
	if rest > left {
		clocks.Delay = durationpb.New(rest - left)
	}
	return fresh, uncharged
}

// EarliestFlag returns the uptime at which to look again at a view in which time runs. The view was read just after now.
func EarliestFlag(view *boarddv1.Game, now Instant) time.Duration {
	if view.FirstMoveDeadline != nil {
		return now.Uptime + view.FirstMoveDeadline.AsTime().Sub(now.Wall)
	}
	side, _ := api.ParseColor(view.Clocks.Running)
	// A grace may end at any moment, so only the time on the clock is certain. A clock with
	// less than a second is checked once a second during a grace, and not without a pause.
	left := TimesOf(view.Clocks)[side]
	return now.Uptime + max(left, min(left+view.Clocks.Delay.AsDuration(), time.Second))
}
