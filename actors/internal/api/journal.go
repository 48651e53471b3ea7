package api

import (
	"errors"
	"time"

	"google.golang.org/grpc/codes"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Journal has the methods of actors.Journal, where their contract is written for those who implement it.
// Whatever their format, the games that it gives have every field.
type Journal interface {
	Create(first *journalv1.Entry, done func(*journalv1.Entry, error))
	Open(gameID string, done func(epoch uint64, entries []*journalv1.Entry, err error))
	Append(epoch uint64, entry *journalv1.Entry, done func(error))
	Read(gameID string, from uint64, limit int, done func([]*journalv1.Entry, error))
	List(cursor uint64, limit int, search *Search, done func(games []*boarddv1.Game, next uint64, err error))
	Count(done func(uint64, error))
	Delete(deletion Deletion, done func(gone bool, err error))
	Uptime() time.Duration
	Flags(done func(fallen []string, next time.Duration, err error))
	Changes(after uint64, limit int, done func(*journalv1.Changes, error))
	Latest(gameIDs []string, done func([]*journalv1.Change, error))
}

// Deletion asks a [Journal] to remove a game.
type Deletion struct {
	GameID      string
	Version     *uint64 // if not nil, fail with ErrFenced unless the game is at this version
	RequestID   string
	Fingerprint []byte // fail with ErrExists if the request id was used with another
}

// The errors after which a [Journal] has certainly changed nothing.
var (
	ErrNotFound       = errors.New("no such game")
	ErrExists         = errors.New("the id is taken")
	ErrFenced         = errors.New("the game has another owner or version")
	ErrFull           = errors.New("no room")
	ErrDamaged        = errors.New("damaged data")
	ErrOldNode  error = oldNode{}
)

// oldNode is an ErrFull too: nothing is wrong with the change, but it cannot be stored yet.
type oldNode struct{}

func (oldNode) Unwrap() error { return ErrFull }
func (oldNode) Error() string {
	return "a node of this cluster still runs an older boardd, which could not read this; try again when all are upgraded"
}

// WriteError is the refusal for a write that the journal has failed.
func WriteError(gameID string, err error) *Error {
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrDamaged), errors.Is(err, ErrOldNode):
		return ReadError(gameID, err)
	case errors.Is(err, ErrFull):
		return Exhausted("JOURNAL_FULL", "nothing was changed: %v", err)
	default:
		return Unavailable("JOURNAL_UNAVAILABLE", "the journal failed, so a change may or may not have been stored; send the request again: %v", err)
	}
}

// ReadError is the refusal for a read that the journal has failed. It never says
// that nothing was changed: the read may be the one that was to find that out.
func ReadError(gameID string, err error) *Error {
	switch refused, ok := errors.AsType[*Error](err); {
	case ok:
		return refused
	case errors.Is(err, ErrNotFound):
		return NotFound(gameID)
	case errors.Is(err, ErrOldNode):
		return NotNow("UPGRADE_PENDING", "%v", err)
	case errors.Is(err, ErrDamaged):
		return Refuse(codes.DataLoss, "JOURNAL_DAMAGED", "the journal of the game %q cannot be read: %v", gameID, err)
	default:
		return Unavailable("JOURNAL_UNAVAILABLE", "the journal cannot be read just now; send the request again: %v", err)
	}
}
