package state

import (
	"time"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file tells the clocks how the game stands, and ends the game when a flag falls.

// Timed reports whether time matters: the game has clocks, or a limit for first moves.
func (g *Game) Timed() bool {
	return g.clocks.Control() != nil || g.View().GetFirstMoveTimeout() != nil
}

// turn returns what the clocks need to know of the game. No clock runs until both sides have moved.
func (g *Game) turn() clocks.Turn {
	turn := clocks.Turn{Held: g.held()}
	if g.ended {
		turn.Final = &g.declared.left
	}
	if !g.Timed() || g.Core.IsLab() {
		return turn
	}
	chess := g.Core.Chess()
	turn.Side = chess.Position().Turn()
	_, unfinished := chess.(board.Unfinished)
	switch {
	case g.ended || !unfinished:
	case g.Core.Ply() < 2:
		turn.FirstMoveTimeout = g.View().GetFirstMoveTimeout()
	default:
		turn.OnClock = g.clocks.Control() != nil
	}
	return turn
}

// held reports whether the arbiter keeps time from running.
func (g *Game) held() bool { return g.stopped || g.locked }

func (g *Game) leftAt(uptime time.Duration) clocks.Times { return g.clocks.LeftAt(g.turn(), uptime) }

// timeMove times the next move, which arrived at some uptime.
func (g *Game) timeMove(arrived time.Duration) *clocks.Timing {
	return g.clocks.TimeMove(g.turn(), g.Core.Ply()/2+1, arrived)
}

// storeTime fills what an entry says of time.
func (g *Game) storeTime(entry *journalv1.Entry, now clocks.Instant) {
	if g.Timed() {
		g.clocks.Store(entry, g.turn(), now)
	}
}

// ViewAt returns the committed game, with any running clock read at some moment.
func (g *Game) ViewAt(now clocks.Instant, graces []api.Grace) *boarddv1.Game {
	return g.clocks.ViewAt(g.View(), g.turn(), graces, now)
}

// TurnBegan returns the uptime from which the running clock has been running.
func (g *Game) TurnBegan() time.Duration { return g.clocks.TurnBegan() }

// AtArrival returns the game with the graces up to a call's arrival charged to
// nobody. Only a seat's token says which side is calling. Without seats, a move does.
func (g *Game) AtArrival(call *api.Call) *Game {
	if !g.Timed() || !g.clocks.HasNewGrace(call.Graces) {
		return g
	}
	turn := g.turn()
	arrived := *g
	arrived.clocks.NoteCall(turn.Side, call.Graces, call.Arrived)
	// A first move has the whole grace, so that a deadline which has been told never comes earlier.
	seat := access.SideIn(call.Caller, g.View())
	if seat != api.Nobody && turn.FirstMoveTimeout == nil {
		side, _ := api.ParseColor(seat)
		arrived.clocks.NoteBack(side)
	}
	return &arrived
}

// Refund returns the game with the time between two uptimes charged to nobody. The next entry stores that.
func (g *Game) Refund(from, to time.Duration) *Game {
	refunded := *g
	refunded.clocks.Refund(from, to)
	return &refunded
}

// RestartClock has the clock that [clocks.Stop] stopped run on from some uptime.
func (g *Game) RestartClock(uptime time.Duration) Change {
	g.clocks.Restart(g.turn(), g.last, uptime)
	return Change{Kind: boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED}
}

// MayHaveRunOut reports whether the last change was made by no call, as a flag's fall is, or the game has ended on time.
func (g *Game) MayHaveRunOut() bool {
	view := g.View()
	return g.last.Fingerprint == nil || view.Clocks != nil && view.Status == boarddv1.Status_STATUS_TIMEOUT ||
		view.FirstMoveTimeout != nil && view.Termination == "abandoned"
}

// FlagFell reports whether the running clock had reached zero at some uptime.
func (g *Game) FlagFell(uptime time.Duration) bool {
	flag := g.clocks.Flag(g.turn())
	return flag != 0 && flag <= uptime
}

// TimeOut ends the game on time, once FlagFell has said so.
func (g *Game) TimeOut() Change {
	game := g.Core.Chess().(board.Unfinished) // No time runs in a finished game.
	turn := g.turn()
	left := g.clocks.LeftAt(turn, g.clocks.Flag(turn))
	switch {
	case turn.FirstMoveTimeout == nil:
		g.end(endingOf(game.TimeOut(turn.Side).Outcome(), left))
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_FLAG_FELL}
	case g.View().ForfeitNoShow:
		forfeit := endingOf(game.Adjudicate(turn.Side.Other(), true).Outcome(), left)
		forfeit.termination = pgn.Termination(board.Aborted)
		g.end(forfeit)
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_FORFEITED}
	default:
		g.end(endingOf(game.Abort().Outcome(), left))
		return Change{Kind: boarddv1.EventKind_EVENT_KIND_ABORTED}
	}
}
