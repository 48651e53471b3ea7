// Package storage states what games need of the place where they are stored: the
// [Journal] interface, its errors, and the refusal that a caller gets for each error.
// The server's packages internal/journal and internal/postgres implement it.
package storage

import (
	"errors"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/search"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Journal keeps each game's changes, as entries with versions from 1.
//
// No method blocks, because actors call them. Each calls done exactly once,
// from any goroutine, and only with what is durable. A call sees the effect of
// every call that was done before it began. The done function that is given to
// Open or Read may be slow, but all others must return quickly.
//
// After an error that is not one of those below, nobody knows whether a write
// took effect. Open finds out.
type Journal interface {
	// Create stores a new game's first entry. If the id is taken, or was taken
	// under the same request id by a game since deleted, it stores nothing and
	// gives that game's first entry with ErrExists. It fails with ErrFenced if the
	// journal has more games of the entry's pairing than the entry says it knows of.
	Create(first *journalv1.Entry, done func(*journalv1.Entry, error))
	// Open makes the caller the game's one owner: it raises the game's epoch,
	// which fences off every earlier owner, and then reads all entries.
	Open(gameID string, done func(epoch uint64, entries []*journalv1.Entry, err error))
	// Append adds an entry. It fails with ErrFenced unless epoch is the game's
	// and the entry's version follows the last one stored.
	Append(epoch uint64, entry *journalv1.Entry, done func(error))
	// Read gives up to limit entries, from a version on.
	Read(gameID string, from uint64, limit int, done func([]*journalv1.Entry, error))
	// List gives a page of the games that pass a filter, newest first. The first
	// page's cursor is 0, and so is the next cursor of the last. A page may be
	// short, if the games that fail the filter are many.
	List(cursor uint64, limit int, filter Filter, done func(games []*boarddv1.Game, next uint64, err error))
	// Imports gives the ids of the games of each [search.Pairing], oldest first.
	Imports(pairings []search.Pairing, done func(ids [][]string, err error))
	// Count gives the number of games.
	Count(done func(uint64, error))
	// Delete removes a game. Sent again with the same request id, it succeeds
	// again, and spares any game that has taken the id since: gone is then false.
	Delete(deletion Deletion, done func(gone bool, err error))

	// Uptime is the clock that games are timed by. It runs only while the
	// journal takes changes, and goes on from the same reading after a restart,
	// so that time in which nobody could move is charged to nobody.
	Uptime() time.Duration
	// Flags gives the games whose flag has fallen, by their last entry, and the
	// uptime at which the next will (0 for none). It also stores the uptime, so
	// call it often while any clock runs.
	Flags(done func(fallen []string, next time.Duration, err error))
	// Postpone has Flags pass over a game until a later uptime, unless the game has gone past a version.
	Postpone(gameID string, version uint64, until time.Duration, done func(error))
	// Graces gives the graces of the latest outages, oldest first. The caller must not change them.
	Graces() []api.Grace

	// Changes gives up to limit of the changes after a bookmark, in the order in
	// which they were stored. The zero bookmark is always lost. Their events may be those that were appended, and not copies.
	Changes(after Bookmark, limit int, done func(*journalv1.Changes, error))
	// Latest gives the last change of each of these games that exists, without its position.
	Latest(gameIDs []string, done func([]*journalv1.Change, error))
}

// Bookmark is a place in a journal's changes. A restored copy of the journal
// gives the same positions to other changes, and the nonce tells those apart.
type Bookmark struct {
	Position uint64
	Nonce    uint32 // of the latest change up to there
}

// Filter chooses games from a list, in two steps. A [Journal] keeps each game's
// summary where it is cheap to read, so that most games need only the first.
// A summary is a few opaque bytes: those of the game's last entry that has any.
type Filter interface {
	// Likely is false only if the game is sure not to match. The bytes are only
	// lent. It is not asked about a game that has no summary.
	Likely(summary []byte) bool
	// Matches decides on a likely game. Asking for its tags costs a read.
	Matches(game *boarddv1.Game, tags func() []*boarddv1.Tag) bool
}

// Deletion asks a [Journal] to remove a game.
type Deletion struct {
	GameID      string
	Version     *uint64 // if not nil, fail with ErrFenced unless the game is at this version
	RequestID   string
	Fingerprint []byte // fail with ErrExists if the request id was used with another
}

// These are the errors after which a [Journal] has certainly changed nothing.
var (
	ErrNotFound = errors.New("no such game")
	ErrExists   = errors.New("the id is taken")
	ErrFenced   = errors.New("the game has another owner or version")
	ErrFull     = errors.New("no room")
	ErrDamaged  = errors.New("damaged data")
)

// WriteError returns the refusal for a write that failed in the journal.
func WriteError(gameID string, err error) *api.Error {
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrDamaged):
		return ReadError(gameID, err)
	case errors.Is(err, ErrFull):
		return api.Exhausted("JOURNAL_FULL", "nothing was changed: %v", err)
	default:
		return api.Unavailable("JOURNAL_UNAVAILABLE", "the journal failed, so a change may or may not have been stored; send the request again: %v", err)
	}
}

// ReadError returns the refusal for a read that failed in the journal. It never says that
// nothing was changed, since the read may have been meant to find out whether a write took effect.
func ReadError(gameID string, err error) *api.Error {
	refused, isRefusal := errors.AsType[*api.Error](err)
	switch {
	case isRefusal:
		return refused
	case errors.Is(err, ErrNotFound):
		return api.NotFound(gameID)
	case errors.Is(err, ErrDamaged):
		return api.Refuse(codes.DataLoss, "JOURNAL_DAMAGED", "the journal of the game %q cannot be read: %v", gameID, err)
	default:
		return api.Unavailable("JOURNAL_UNAVAILABLE", "the journal cannot be read just now; send the request again: %v", err)
	}
}
