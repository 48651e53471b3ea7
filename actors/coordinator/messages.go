package coordinator

import (
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// The addresses that are no square's. Those of the squares are 0 to 63.
const (
	Self       square.Address = square.Coordinator + iota // the coordinator
	Supervisor                                            // only sends
	Journal
	Client   // hands over the calls, and gets the replies
	Observer // is told what happens, for logs and counters; there need not be one
)

// Name returns what an address is called, such as "e4" or "journal".
func Name(address square.Address) string {
	if address < Self {
		return piece.Square(address).String()
	}
	return [...]string{"coordinator", "supervisor", "journal", "client", "observer"}[address-Self]
}

// Call asks for something. The client sends the next call only after the reply to this
// one. Until then it may send the same call again, in case it was lost. But calls must
// arrive in the order in which they were sent, and a reply must not be lost: it is sent only once.
type Call struct {
	ID      uint64 // higher than that of the call before
	Request any    // such as a [MakeMove]; step.serve lists them all

	// Only a wrapper sets these two. See wrapper.go.
	Draft    *game.Game // what each attempt starts from, in place of the committed game
	Failures int        // attempts that count as failed already
}

// Reply ends a call.
type Reply struct {
	Call   *Call
	Result any   // for a change, its [*Entry]
	Err    error // After [ErrGaveUp] or the error of an [Opened], the change may be stored. After any other it is not.
}

// Exchange is embedded in a message to carry its stamp.
type Exchange struct{ Stamp *actorv1.Stamp }

// GetStamp returns the stamp, as the squares' messages do.
func (e Exchange) GetStamp() *actorv1.Stamp { return e.Stamp }

// stamped is any message that belongs to an exchange.
type stamped interface{ GetStamp() *actorv1.Stamp }

// fromSquare is any answer of a square.
type fromSquare interface{ GetSquare() uint32 }

// Restarted is the supervisor's news that an actor is new.
type Restarted struct {
	Address  square.Address
	Exit     string           // how the one before it ended, or "" if it is the first
	BadOrder *square.BadOrder // set if that is what it crashed with
}

// Deadline says that the answers of an exchange have taken too long. A step has
// no clock, so whoever runs it must send this. See [State.Awaits].
type Deadline struct{ Exchange }

// Entry is one version of a game, as the journal keeps it.
type Entry struct {
	Version uint64
	Call    uint64 // the ID of the call that made it, or 0
	Game    game.Game
}

// These are the requests to the [Journal], each with its answer.
type (
	// Open takes the game over from any earlier coordinator.
	Open struct{ Exchange }
	// Opened gives the new epoch, and the last entry.
	Opened struct {
		Exchange
		Epoch uint64
		Last  *Entry
		Err   error
	}
	// Append asks the journal to store the next entry.
	Append struct {
		Exchange
		Epoch uint64
		Entry Entry
	}
	// Appended says that the entry is stored, unless it has an error.
	Appended struct {
		Exchange
		Err     error
		Refused bool // The entry is surely not stored, and the call ends. After any other error, the journal is opened again.
	}
)

// These go to the [Observer].
type (
	// Committed gives the game after each append, and each time that the journal has been opened.
	Committed struct{ Entry *Entry }
	// Serving says that an attempt begins.
	Serving struct{}
	// Failed says that an attempt has failed.
	Failed struct {
		Cause   string
		Attempt int
	}
	// TimedOut says that an exchange has met its deadline.
	TimedOut struct{}
	// RolledBack says that an attempt was dropped after it had told squares to change.
	RolledBack struct{}
	// Rested says that the stale squares are synced, and that no call is waiting.
	Rested struct{}
)
