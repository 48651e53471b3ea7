package state

import (
	"slices"
	"time"

	"github.com/boardd/boardd/board/pgn"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// clocks are a game's two clocks. They do not tick: they hold the time left
// when the turn began, and the rest is subtraction.
type clocks struct {
	control *boarddv1.TimeControl // nil in a game without clocks
	// What the moves have left of each side's time, and what the arbiter has
	// added. They are kept apart so that an undo restores only the first.
	left, added timeLeft
	turnBegan   time.Duration    // by the journal's uptime
	refunded    time.Duration    // the uptime up to which refunds and graces have been allowed for
	back        [2]time.Duration // each side has come back from the outages before this uptime
	latest      time.Duration    // pastOutages, as of the latest call
	stopped     bool             // by the arbiter
	spent       time.Duration    // of this turn, while the clocks are held
	// These have a timing for each ply that stands, and for each that can be redone.
	past, undone *timing
}

type timeLeft [2]time.Duration // by colour

func (t timeLeft) minus(u timeLeft) timeLeft { return timeLeft{t[0] - u[0], t[1] - u[1]} }

// timing is clocks.left on either side of one move, which lets an undo restore it.
type timing struct {
	before, after timeLeft
	shown         time.Duration // on the mover's clock afterwards
	mover         piece.Color
	rest          *timing // of the stack that it is in
}

// advance notes a move. It keeps the timing, which must be in no stack yet.
func (c *clocks) advance(t *timing) {
	t.rest = c.past
	c.past = t
	c.left = t.after
	c.noteBack(t.mover)
}

func (c *clocks) redo() {
	if c.undone != nil {
		t := *c.undone
		c.undone = t.rest
		c.advance(&t)
	}
}

func (c *clocks) undo() {
	if c.past != nil {
		t := *c.past
		c.past = t.rest
		c.left = t.before
		t.rest = c.undone
		c.undone = &t
	}
}

// readings returns the mover's clock after each of the plies that stand, in the order of play.
func (c *clocks) readings() (shown []time.Duration) {
	for t := c.past; t != nil; t = t.rest {
		shown = append(shown, t.shown)
	}
	slices.Reverse(shown)
	return shown
}

// Instant is a moment by both of the server's clocks.
type Instant struct {
	Wall   time.Time
	Uptime time.Duration // the journal's
}

func newClocks(both *boarddv1.TimeControl) clocks {
	return clocks{control: both, left: timeLeft{controlFor(both, piece.White).start(), controlFor(both, piece.Black).start()}}
}

func readClocks(view *boarddv1.Clocks) timeLeft {
	return timeLeft{view.GetWhite().AsDuration(), view.GetBlack().AsDuration()}
}

// Timed reports whether time matters: the game has clocks, or a limit for first moves.
func (g *Game) Timed() bool { return g.clocks.control != nil || g.View().GetFirstMoveTimeout() != nil }

// held reports whether the arbiter keeps time from running.
func (g *Game) held() bool { return g.clocks.stopped || g.locked }

// onClock returns the side whose turn its clock measures. None does until both have moved.
func (g *Game) onClock() (piece.Color, bool) {
	if game, inPlay := g.Chess().(board.InPlay); inPlay && !g.ended && g.clocks.control != nil && game.Ply() >= 2 {
		return game.Position().Turn(), true
	}
	return 0, false
}

// awaitsFirstMove reports whether the side to move has a limited time to show up.
func (g *Game) awaitsFirstMove() bool {
	_, unfinished := g.Chess().(board.Unfinished)
	return g.Ply() < 2 && unfinished && !g.ended && g.View().GetFirstMoveTimeout() != nil
}

// spentAt returns how long the turn has lasted.
func (g *Game) spentAt(uptime time.Duration) time.Duration {
	if g.held() {
		return g.clocks.spent
	}
	return max(uptime-g.clocks.turnBegan, 0)
}

// addedTo returns what the arbiter has added to a side's time. A takeback may
// go back to before the time that was taken away was earned, and then leaves a second.
func (g *Game) addedTo(side piece.Color) time.Duration {
	if g.clocks.left[side]+g.clocks.added[side] <= 0 {
		return time.Second - g.clocks.left[side]
	}
	return g.clocks.added[side]
}

// atTurnStart returns the clocks as the turn began.
func (g *Game) atTurnStart() timeLeft {
	return timeLeft{g.clocks.left[piece.White] + g.addedTo(piece.White), g.clocks.left[piece.Black] + g.addedTo(piece.Black)}
}

func (g *Game) leftAt(uptime time.Duration) timeLeft {
	if g.ended {
		return g.declared.left
	}
	left := g.atTurnStart()
	if side, timed := g.onClock(); timed {
		left[side] = max(left[side]-max(g.spentAt(uptime)-controlFor(g.clocks.control, side).wait(), 0), 0)
	}
	return left
}

// flag returns the uptime at which the side to move runs out of time, or 0 if none runs.
func (g *Game) flag() time.Duration {
	switch side, timed := g.onClock(); {
	case g.held():
		return 0
	case timed:
		return g.clocks.turnBegan + controlFor(g.clocks.control, side).wait() + g.atTurnStart()[side]
	case g.awaitsFirstMove():
		return g.clocks.turnBegan + g.View().FirstMoveTimeout.AsDuration()
	default:
		return 0
	}
}

// timeMove times a side's move that arrived at some uptime.
func (g *Game) timeMove(side piece.Color, arrived time.Duration) *timing {
	if g.clocks.control == nil {
		return nil
	}
	shown := g.leftAt(arrived)
	shown[side] = controlFor(g.clocks.control, side).afterMove(g.Ply()/2+1, shown[side])
	return g.timingTo(side, shown)
}

// timingTo is the timing of a side's move after which the clocks show some times.
func (g *Game) timingTo(side piece.Color, shown timeLeft) *timing {
	return &timing{before: g.clocks.left, after: shown.minus(g.clocks.added), shown: shown[side], mover: side}
}

// showTime fills the fields of a view that depend on the moment.
func (g *Game) showTime(view *boarddv1.Game, now Instant) {
	if g.awaitsFirstMove() && !g.held() {
		view.FirstMoveDeadline = timestamppb.New(now.Wall.Add(g.flag() - now.Uptime))
	}
	if g.clocks.control == nil {
		return
	}
	left := g.leftAt(now.Uptime)
	view.Clocks = &boarddv1.Clocks{
		Control: g.clocks.control, AsOf: timestamppb.New(now.Wall),
		White: durationpb.New(left[piece.White]), Black: durationpb.New(left[piece.Black]),
	}
	if side, timed := g.onClock(); timed {
		if wait := controlFor(g.clocks.control, side).wait() - g.spentAt(now.Uptime); wait > 0 {
			view.Clocks.Delay = durationpb.New(wait)
		}
		if !g.held() {
			view.Clocks.Running = viewColor(side)
		}
	}
}

// storeTime fills what an entry says of time.
func (g *Game) storeTime(entry *journalv1.Entry, now Instant) {
	if g.Timed() {
		g.showTime(entry.Event.Game, now)
		entry.TurnBeganNanos, entry.FlagNanos, entry.SpentNanos = int64(g.clocks.turnBegan), int64(g.flag()), int64(g.clocks.spent)
		entry.WhiteAddedNanos, entry.BlackAddedNanos = int64(g.clocks.added[piece.White]), int64(g.clocks.added[piece.Black])
		entry.RefundedNanos = int64(g.clocks.refunded)
		entry.WhiteBackNanos, entry.BlackBackNanos = int64(g.clocks.back[piece.White]), int64(g.clocks.back[piece.Black])
	}
}

// restore is the inverse of storeTime, but for what the moves have left.
func (c *clocks) restore(entry *journalv1.Entry) {
	c.turnBegan, c.spent, c.refunded = time.Duration(entry.TurnBeganNanos), time.Duration(entry.SpentNanos), time.Duration(entry.RefundedNanos)
	c.added = timeLeft{time.Duration(entry.WhiteAddedNanos), time.Duration(entry.BlackAddedNanos)}
	c.back = [2]time.Duration{time.Duration(entry.WhiteBackNanos), time.Duration(entry.BlackBackNanos)}
}

// ViewAt returns the committed game, with any running clock read at some moment.
func (g *Game) ViewAt(now Instant, graces []api.Grace) *boarddv1.Game {
	game := g.View()
	if TimeRuns(game) {
		game = proto.CloneOf(game)
		present, side := *g, g.Chess().Position().Turn()
		present.clocks.allowFor(side, graces, now.Uptime)
		present.showTime(game, now)
		present.clocks.showGrace(game, side, graces, now.Uptime)
	}
	return game
}

// TimeRuns reports whether a view has a clock, or a wait for a first move, running.
func TimeRuns(view *boarddv1.Game) bool {
	return view.GetClocks().GetRunning() != api.Nobody || view.GetFirstMoveDeadline() != nil
}

// MayHaveRunOut reports whether the last change was made by no call, as a flag's fall is, or the game has ended on time.
func (g *Game) MayHaveRunOut() bool {
	view := g.View()
	return g.last.Fingerprint == nil || view.Clocks != nil && view.Status == boarddv1.Status_STATUS_TIMEOUT ||
		view.FirstMoveTimeout != nil && view.Termination == "abandoned"
}

// TurnBegan returns the uptime from which the running clock has been running.
func (g *Game) TurnBegan() time.Duration { return g.clocks.turnBegan }

// FlagFell reports whether the running clock had reached zero at some uptime.
func (g *Game) FlagFell(uptime time.Duration) bool {
	flag := g.flag()
	return flag != 0 && flag <= uptime
}

// TimeOut ends the game on time, once FlagFell has said so.
func (g *Game) TimeOut() Change {
	game, left := g.Chess().(board.Unfinished), g.leftAt(g.flag()) // or no time would run
	switch late := game.Position().Turn(); {
	case !g.awaitsFirstMove():
		g.end(endingOf(game.TimeOut(late).Outcome(), left))
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_FLAG_FELL}
	case g.View().ForfeitNoShow:
		forfeit := endingOf(game.Adjudicate(late.Other(), true).Outcome(), left)
		forfeit.termination = pgn.Termination(board.Aborted)
		g.end(forfeit)
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_FORFEITED}
	default:
		g.end(endingOf(game.Abort().Outcome(), left))
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_ABORTED}
	}
}
