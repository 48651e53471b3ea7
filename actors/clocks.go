package actors

import (
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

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
}

type timeLeft [2]time.Duration // by colour

// timing is the clocks on either side of one move, which lets an undo restore them.
type timing struct{ before, after timeLeft }

// instant is a moment by both of the server's clocks.
type instant struct {
	wall   time.Time
	uptime time.Duration
}

func (gs *Games) now() instant { return instant{gs.config.Clock.Now(), gs.config.Journal.Uptime()} }

// turnStart is when the present turn would have begun, had the server never been down since.
func (gs *Games) turnStart(l *ledger) instant {
	now := gs.now()
	return instant{now.wall.Add(l.clocks.turnBegan - now.uptime).Round(10 * time.Millisecond), l.clocks.turnBegan}
}

func newClocks(control *boarddv1.TimeControl) clocks {
	base := control.GetBase().AsDuration()
	return clocks{control: control, left: timeLeft{base, base}}
}

func readClocks(view *boarddv1.Clocks) timeLeft {
	return timeLeft{view.GetWhite().AsDuration(), view.GetBlack().AsDuration()}
}

func (c *clocks) timed() bool { return c.control != nil }

// running returns the side whose clock runs. None does until both have moved.
func (l *ledger) running() (piece.Color, bool) {
	if game, inPlay := l.game.(board.InPlay); inPlay && l.clocks.timed() && game.Ply() >= 2 {
		return game.Position().Turn(), true
	}
	return 0, false
}

func (l *ledger) leftAt(uptime time.Duration) timeLeft {
	left := l.clocks.left
	if side, running := l.running(); running {
		left[side] = max(left[side]-max(uptime-l.clocks.turnBegan, 0), 0)
	}
	return left
}

// flag returns the uptime at which the running clock reaches zero, or 0 if none runs.
func (l *ledger) flag() time.Duration {
	if side, running := l.running(); running {
		return l.clocks.turnBegan + l.clocks.left[side]
	}
	return 0
}

// punch times a move that arrived at some uptime.
func (l *ledger) punch(arrived time.Duration) *timing {
	if !l.clocks.timed() {
		return nil
	}
	t := &timing{l.clocks.left, l.leftAt(arrived)}
	if side, running := l.running(); running {
		t.after[side] += l.clocks.control.GetIncrement().AsDuration()
	}
	return t
}

func (l *ledger) viewClocks(now instant) *boarddv1.Clocks {
	if !l.clocks.timed() {
		return nil
	}
	left := l.leftAt(now.uptime)
	view := &boarddv1.Clocks{
		Control: l.clocks.control, AsOf: timestamppb.New(now.wall),
		White: durationpb.New(left[piece.White]), Black: durationpb.New(left[piece.Black]),
	}
	if side, running := l.running(); running {
		view.Running = viewColor(side)
	}
	return view
}

// present returns the committed game, with any running clock read at some moment.
func (l *ledger) present(now instant) *boarddv1.Game {
	game := l.committed()
	if _, running := l.running(); running {
		game = proto.CloneOf(game)
		game.Clocks = l.viewClocks(now)
	}
	return game
}

// dropFlag ends the game on time. It is no call's change, so it answers none.
func (c *coordinator) dropFlag() error {
	game := c.draft.game.(board.InPlay) // or no clock would run
	c.draft.end(game.TimeOut(game.Position().Turn()), c.draft.leftAt(c.call.arrived))
	entry := &journalv1.Entry{Event: &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_FLAG_FELL}}
	return c.append(entry, func() error { return nil })
}

// refund gives the side to move back the time in which the game refused its calls.
func (c *coordinator) refund(owed time.Duration) error {
	games := c.tree.game.games
	c.draft.clocks.turnBegan = min(c.draft.clocks.turnBegan+owed, games.now().uptime)
	return c.append(&journalv1.Entry{Event: &boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_TIME_REFUNDED}}, func() error {
		games.arbiter.settle(c.tree.game.id)
		return nil
	})
}
