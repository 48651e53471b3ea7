package hosting

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// These messages take the place of the coordinator's, or are added to them. A call is an [api.Call].

// Reply goes to the client, once for each call.
type Reply struct {
	Call     *api.Call
	Response proto.Message
	Err      error
}

// Continue is sent to the coordinator's own address, between two slices of a replay.
type Continue struct{}

// These are for the journal, or are its answers.
type (
	// Opened answers [coordinator.Open] with a new epoch, and all entries.
	Opened struct {
		coordinator.Exchange
		Epoch   uint64
		Entries []*journalv1.Entry
		Err     error
	}
	// Append stores an entry. The answer is a [coordinator.Appended] with the journal's error.
	Append struct {
		coordinator.Exchange
		Epoch uint64
		Entry *journalv1.Entry
	}
	// Read asks for up to Limit entries, from a version on.
	Read struct {
		coordinator.Exchange
		From  uint64
		Limit int
	}
	// Entries answers Read.
	Entries struct {
		coordinator.Exchange
		Entries []*journalv1.Entry
		Err     error
	}
)

// WithStamp lets a [coordinator.Relay] send the message.
func (r Read) WithStamp(stamp *actorv1.Stamp) any {
	r.Stamp = stamp
	return &r
}

// These go to the observer, which is the host.
type (
	// Publish gives the game as committed, for watchers.
	Publish struct {
		Game  *state.Game
		Epoch uint64
	}
	// Close says that the game is gone, or belongs to another process. All its calls end with Err.
	Close struct{ Err *api.Error }
	// Serving says that an attempt at a call begins.
	Serving struct{ Call *api.Call }
)
