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

// Time in which a game cannot take a move is charged to nobody.

// Refund charges the time between two uptimes to nobody. It gives no time back twice.
func (c *Clocks) Refund(from, to time.Duration) {
	c.turnBegan += max(to-max(from, c.turnBegan, c.refunded), 0)
	c.refunded = max(c.refunded, to)
}

// Never is an uptime that no server reaches.
const Never = time.Duration(1 << 62)

// Stop returns the entry that follows a game's last one, and stops its
// clock at the reading that it had at some uptime. The game is due to be
// called at until. If no time runs there is no such entry.
func Stop(last *journalv1.Entry, graces []api.Grace, at, until time.Duration, now Instant) *journalv1.Entry {
	if !TimeRuns(last.GetEvent().GetGame()) {
		return nil
	}
	game := proto.CloneOf(last.Event.Game)
	side, _ := api.ParseColor(game.Turn)
	stored, flag := fromEntry(last, side, graces, at)
	began := stored.turnBegan
	spent := max(at-began, 0)
	game.Version++
	game.FirstMoveDeadline = nil
	shown := game.Clocks
	if shown.GetRunning() != api.Nobody {
		wait := max(controlFor(shown.Control, side).wait()-spent, 0)
		left := durationpb.New(max(flag-max(at, began)-wait, 0))
		if shown.Running == boarddv1.Color_COLOR_WHITE {
			shown.White = left
		} else {
			shown.Black = left
		}
		shown.Running = api.Nobody
		shown.AsOf = timestamppb.New(now.Wall)
		shown.Delay = nil
		if wait > 0 {
			shown.Delay = durationpb.New(wait)
		}
	}
	return &journalv1.Entry{
		Event:          &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED, Game: game, Time: timestamppb.New(now.Wall)},
		TurnBeganNanos: int64(began), FlagNanos: int64(until), WhiteAddedNanos: last.WhiteAddedNanos, BlackAddedNanos: last.BlackAddedNanos,
		RefundedNanos: int64(stored.refunded), WhiteBackNanos: last.WhiteBackNanos, BlackBackNanos: last.BlackBackNanos,
		SpentNanos: int64(spent),
	}
}

// IsStop reports whether an entry is one that [Stop] made.
func IsStop(entry *journalv1.Entry) bool {
	return entry.FlagNanos != 0 && !TimeRuns(entry.GetEvent().GetGame())
}

// Restart has the clock that an entry of [Stop] stopped run on from some uptime,
// at the reading that it had. The time for a first move begins afresh.
func (c *Clocks) Restart(turn Turn, stop *journalv1.Entry, uptime time.Duration) {
	c.BeginTurn(uptime)
	if turn.OnClock {
		c.turnBegan -= c.spentAtStop(turn.Side, stop)
	}
}

// spentAtStop returns how long a side's turn had lasted when [Stop] stopped it.
func (c *Clocks) spentAtStop(side piece.Color, stop *journalv1.Entry) time.Duration {
	shown := stop.Event.Game.Clocks
	control := controlFor(c.control, side)
	if shown.Delay != nil {
		return control.wait() - shown.Delay.AsDuration()
	}
	if stop.SpentNanos != 0 {
		return time.Duration(stop.SpentNanos)
	}
	// Earlier releases stored only the reading, and their Bronstein clock did not wait.
	charged := c.AtTurnStart()[side] - TimesOf(shown)[side]
	if control.Bronstein {
		return charged
	}
	return control.wait() + charged
}
