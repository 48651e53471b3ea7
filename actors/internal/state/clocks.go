package state

import (
	"time"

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
	control   *boarddv1.TimeControl // nil in a game without clocks
	left      timeLeft
	turnBegan time.Duration // by the journal's uptime
	refunded  time.Duration // the uptime up to which Refund has given time back
}

type timeLeft [2]time.Duration // by colour

// timing is the clocks on either side of one move, which lets an undo restore them.
type timing struct{ before, after timeLeft }

// Instant is a moment by both of the server's clocks.
type Instant struct {
	Wall   time.Time
	Uptime time.Duration // the journal's
}

func newClocks(control *boarddv1.TimeControl) clocks {
	base := control.GetBase().AsDuration()
	return clocks{control: control, left: timeLeft{base, base}}
}

func readClocks(view *boarddv1.Clocks) timeLeft {
	return timeLeft{view.GetWhite().AsDuration(), view.GetBlack().AsDuration()}
}

// Timed reports whether the game has clocks.
func (g *Game) Timed() bool { return g.clocks.control != nil }

// running returns the side whose clock runs. None does until both have moved.
func (g *Game) running() (piece.Color, bool) {
	if game, inPlay := g.referee.(board.InPlay); inPlay && !g.ended && g.Timed() && game.Ply() >= 2 {
		return game.Position().Turn(), true
	}
	return 0, false
}

func (g *Game) leftAt(uptime time.Duration) timeLeft {
	left := g.clocks.left
	if side, running := g.running(); running {
		left[side] = max(left[side]-max(uptime-g.clocks.turnBegan, 0), 0)
	}
	return left
}

// flag returns the uptime at which the running clock reaches zero, or 0 if none runs.
func (g *Game) flag() time.Duration {
	if side, running := g.running(); running {
		return g.clocks.turnBegan + g.clocks.left[side]
	}
	return 0
}

// timeMove times a move that arrived at some uptime.
func (g *Game) timeMove(arrived time.Duration) *timing {
	if !g.Timed() {
		return nil
	}
	t := &timing{g.clocks.left, g.leftAt(arrived)}
	if side, running := g.running(); running {
		t.after[side] += g.clocks.control.GetIncrement().AsDuration()
	}
	return t
}

func (g *Game) viewClocks(now Instant) *boarddv1.Clocks {
	if !g.Timed() {
		return nil
	}
	left := g.leftAt(now.Uptime)
	view := &boarddv1.Clocks{
		Control: g.clocks.control, AsOf: timestamppb.New(now.Wall),
		White: durationpb.New(left[piece.White]), Black: durationpb.New(left[piece.Black]),
	}
	if side, running := g.running(); running {
		view.Running = viewColor(side)
	}
	return view
}

// ViewAt returns the committed game, with any running clock read at some moment.
func (g *Game) ViewAt(now Instant) *boarddv1.Game {
	game := g.View()
	if _, running := g.running(); running && !g.ClockStopped() {
		game = proto.CloneOf(game)
		game.Clocks = g.viewClocks(now)
	}
	return game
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
	game := g.referee.(board.InPlay) // or no clock would run
	g.end(endingOf(game.TimeOut(game.Position().Turn()).Outcome(), g.leftAt(g.flag())))
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_FLAG_FELL}
}

// Refund returns the game with the time between two uptimes charged to nobody. The next entry stores that.
func (g *Game) Refund(from, to time.Duration) *Game {
	refunded := *g
	refunded.clocks.turnBegan += max(to-max(from, g.clocks.turnBegan, g.clocks.refunded), 0)
	refunded.clocks.refunded = to
	return &refunded
}

// Never is an uptime that no server reaches.
const Never = time.Duration(1 << 62)

// StopClock returns the entry that follows a game's last one, and stops its
// clock at the reading that it had at some uptime. The game is due to be
// called at until. If no clock runs there is no such entry.
func StopClock(last *journalv1.Entry, at, until time.Duration, now Instant) *journalv1.Entry {
	if last.GetEvent().GetGame().GetClocks().GetRunning() == api.Nobody {
		return nil
	}
	game := proto.CloneOf(last.Event.Game)
	left := durationpb.New(max(time.Duration(last.FlagNanos)-max(at, time.Duration(last.TurnBeganNanos)), 0))
	if game.Clocks.Running == boarddv1.Color_COLOR_WHITE {
		game.Clocks.White = left
	} else {
		game.Clocks.Black = left
	}
	game.Version++
	game.Clocks.Running, game.Clocks.AsOf = api.Nobody, timestamppb.New(now.Wall)
	return &journalv1.Entry{
		Event:          &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED, Game: game, Time: game.Clocks.AsOf},
		TurnBeganNanos: last.TurnBeganNanos, FlagNanos: int64(until),
	}
}

// ClockStopped reports whether a committed game's last entry is one of StopClock's.
func (g *Game) ClockStopped() bool {
	return g.last.FlagNanos != 0 && g.View().Clocks.GetRunning() == api.Nobody
}

// RestartClock has a stopped clock run on from some uptime, at the reading that it was stopped at.
func (g *Game) RestartClock(uptime time.Duration) Change {
	side, _ := g.running()
	g.clocks.turnBegan = uptime - (g.clocks.left[side] - readClocks(g.View().Clocks)[side])
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED}
}
