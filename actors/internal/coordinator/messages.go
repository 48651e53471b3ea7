package coordinator

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	"github.com/boardd/boardd/square"
)

// Config is what a coordinator is told when it is made.
type Config struct {
	GameID      string
	Incarnation uint32 // higher than that of any coordinator whom the squares have heard from
	MaxAttempts int    // at one call
	MaxVersion  uint64 // past which a game takes only endings
	Shared      bool   // other processes use the journal too
}

// Address is where an effect goes: a square's number, or one of those below.
type Address = square.Address

// The addresses that are no square's.
const (
	Self       = square.Coordinator + iota
	Supervisor // only sends
	Journal
	Client
	Host // whoever runs the coordinator
)

// Name returns what traces call an address.
func Name(address Address) string { return names[address] }

var names = func() (names []string) {
	for s := range state.AllSquares.Squares() {
		names = append(names, s.String())
	}
	return append(names, "coordinator", "supervisor", "journal", "client", "host")
}()

// Effect is a message on its way out. To a square it is one of package
// actorv1, and to anyone else one of this file.
type Effect struct {
	To      Address
	Message any
}

// stamped is a message that belongs to one exchange.
type stamped interface{ GetStamp() *actorv1.Stamp }

// Exchange gives a message of this file its stamp.
type Exchange struct{ Stamp *actorv1.Stamp }

// GetStamp returns the stamp, as the squares' messages do.
func (e Exchange) GetStamp() *actorv1.Stamp { return e.Stamp }

// What comes in, besides an [api.Call] and the squares' answers.
type (
	// Restarted is the supervisor's word that an actor is new.
	Restarted struct {
		Address  Address
		Exit     string           // how the one before it ended; "" for the first
		BadOrder *square.BadOrder // if that is what it crashed with
	}
	// Deadline is the watchdog's word that the answers of an exchange will not come.
	Deadline struct{ Exchange }
	// Continue is the coordinator's message to itself, between two slices of a replay.
	Continue struct{ Exchange }
)

// What goes to the [Journal], each with its answer.
type (
	// Open takes the game over.
	Open struct{ Exchange }
	// Opened gives a new epoch, under which no earlier coordinator can append, and all entries.
	Opened struct {
		Exchange
		Epoch   uint64
		Entries []*journalv1.Entry
		Err     error
	}
	// Append stores an entry.
	Append struct {
		Exchange
		Epoch uint64
		Entry *journalv1.Entry
	}
	// Appended says whether the entry is stored. After most errors nobody knows.
	Appended struct {
		Exchange
		Err error
	}
	// Read asks for up to Limit entries, from a version on.
	Read struct {
		Exchange
		From  uint64
		Limit int
	}
	// Entries answers Read.
	Entries struct {
		Exchange
		Entries []*journalv1.Entry
		Err     error
	}
)

// Reply goes to the [Client], once for each call.
type Reply struct {
	Call     *api.Call
	Response proto.Message
	Err      error
}

// What goes to the [Host].
type (
	// Publish gives the game as committed, for watchers.
	Publish struct {
		Game  *state.Game
		Epoch uint64
	}
	// Close says that the game is gone or belongs to another process. All its calls end with Err.
	Close struct{ Err *api.Error }
	// Serving says that an attempt at a call begins.
	Serving struct{ Call *api.Call }
	// Rested says that a repair is done, and that no call is waiting for it.
	Rested struct{}
	// Failed says that an attempt has failed.
	Failed struct {
		Cause   string
		Attempt int
	}
	// TimedOut says that an exchange has met its deadline.
	TimedOut struct{}
	// RolledBack says that an attempt was dropped after it had written to squares.
	RolledBack struct{}
)
