// Package clocks is a game's two clocks as a value. Given whose turn it is and
// the moment, it says how much time each side has and when the flag falls.
//
// The clocks do not tick. They hold the time that was left when the turn began,
// and the rest is subtraction. All moments are the journal's uptime, which stands
// still while the server is down. The package knows no game and reads no real clock.
package clocks

import (
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Instant is a moment by both of the server's clocks.
type Instant struct {
	Wall   time.Time
	Uptime time.Duration // This is the journal's.
}

// Times has a time for each [piece.Color].
type Times [2]time.Duration

func (t Times) minus(u Times) Times { return Times{t[0] - u[0], t[1] - u[1]} }

// Turn is all that the clocks are told of their game.
type Turn struct {
	// Side is the side to move.
	Side piece.Color
	// OnClock says that the side's clock measures this turn.
	OnClock bool
	// FirstMoveTimeout is nil unless the side has only that long to make its first move.
	FirstMoveTimeout *durationpb.Duration
	// Held says that the arbiter keeps time from running.
	Held bool
	// Final is nil unless the game has ended off the board, and then has the times at that moment.
	Final *Times
}

// Clocks are a game's two clocks. A copy is independent of its original.
// The zero Clocks are those of a game without a time control.
type Clocks struct {
	control *boarddv1.TimeControl
	// left is what the moves have left of each side's time, and added is what the
	// arbiter has added. They are kept apart so that an undo restores only the first.
	left, added Times
	turnBegan   time.Duration
	spent       time.Duration // The turn had lasted this long when the clocks were held.
	refunded    time.Duration // Refunds and graces have been allowed for up to this uptime.
	back        Times         // Each side has come back from the outages before this uptime.
	latest      time.Duration // This is pastOutages as of the latest call.
	// These have a timing for each ply that stands, and for each that can be redone.
	past, undone *Timing
}

// New returns the clocks before the first move. The control is nil in a game without clocks.
func New(both *boarddv1.TimeControl) Clocks {
	return Clocks{control: both, left: Times{controlFor(both, piece.White).start(), controlFor(both, piece.Black).start()}}
}

// Control returns the time control, or nil in a game without clocks.
func (c *Clocks) Control() *boarddv1.TimeControl { return c.control }

// Start begins the first turn of a new game, which none of the earlier outages concerns.
func (c *Clocks) Start(uptime time.Duration, earlier []api.Grace) {
	c.BeginTurn(uptime)
	c.back = Times{pastOutages(earlier), pastOutages(earlier)}
}

// BeginTurn begins a new turn at some uptime.
func (c *Clocks) BeginTurn(uptime time.Duration) {
	c.turnBegan = uptime
	c.spent = 0
}

// TurnBegan returns the uptime from which the running clock has been running.
func (c *Clocks) TurnBegan() time.Duration { return c.turnBegan }

// Hold makes time stand still from some uptime, or lets it run again. The turn,
// which is given as it was until then, goes on from where it stood.
func (c *Clocks) Hold(turn Turn, held bool, uptime time.Duration) {
	spent := c.spentAt(turn, uptime)
	if held {
		c.spent = spent
	} else {
		c.BeginTurn(uptime - spent)
	}
}

// spentAt returns how long the turn has lasted.
func (c *Clocks) spentAt(turn Turn, uptime time.Duration) time.Duration {
	if turn.Held {
		return c.spent
	}
	return max(uptime-c.turnBegan, 0)
}

// Add gives a side more time, or less if the amount is negative. An undo does not take it back.
func (c *Clocks) Add(side piece.Color, amount time.Duration) {
	c.added[side] = c.addedTo(side) + amount
}

// addedTo returns what the arbiter has added to a side's time. After a takeback,
// the arbiter may have subtracted more time than the player had at that earlier
// move. One second is then left, so that the takeback does not lose the game.
func (c *Clocks) addedTo(side piece.Color) time.Duration {
	if c.left[side]+c.added[side] <= 0 {
		return time.Second - c.left[side]
	}
	return c.added[side]
}

// AtTurnStart returns each side's time as the turn began.
func (c *Clocks) AtTurnStart() Times {
	return Times{c.left[piece.White] + c.addedTo(piece.White), c.left[piece.Black] + c.addedTo(piece.Black)}
}

// LeftAt returns each side's time at some uptime.
func (c *Clocks) LeftAt(turn Turn, uptime time.Duration) Times {
	if turn.Final != nil {
		return *turn.Final
	}
	left := c.AtTurnStart()
	if turn.OnClock {
		charged := max(c.spentAt(turn, uptime)-controlFor(c.control, turn.Side).wait(), 0)
		left[turn.Side] = max(left[turn.Side]-charged, 0)
	}
	return left
}

// Flag returns the uptime at which the side to move runs out of time, or 0 if no time runs.
func (c *Clocks) Flag(turn Turn) time.Duration {
	switch {
	case turn.Held:
		return 0
	case turn.OnClock:
		return c.turnBegan + controlFor(c.control, turn.Side).wait() + c.AtTurnStart()[turn.Side]
	case turn.FirstMoveTimeout != nil:
		return c.turnBegan + turn.FirstMoveTimeout.AsDuration()
	default:
		return 0
	}
}
