package actors

import (
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Journal keeps each game's changes, as entries with versions from 1.
//
// No method blocks, because actors call them. Each calls done exactly once,
// from any goroutine, and only with what is durable. A call sees the effect of
// every call that was done before it began. The done of Open and Read may take
// its time; the others must be quick.
//
// After an error that is not one of those below, nobody knows whether a write
// took effect. Open finds out.
type Journal interface {
	// Create stores a new game's first entry. If the id is taken, or was taken
	// under the same request id by a game since deleted, it stores nothing and
	// gives that game's first entry with ErrExists.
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
	List(cursor uint64, limit int, keep Filter, done func(games []*boarddv1.Game, next uint64, err error))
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
}

// Filter chooses games from a list. Asking for a game's tags costs a read.
type Filter func(game *boarddv1.Game, tags func() []*boarddv1.Tag) bool

// Deletion asks a [Journal] to remove a game.
type Deletion struct {
	GameID      string
	Version     *uint64 // if not nil, fail with ErrFenced unless the game is at this version
	RequestID   string
	Fingerprint []byte // fail with ErrExists if the request id was used with another
}

// The errors after which a [Journal] has certainly changed nothing.
var (
	ErrNotFound = api.ErrNotFound // no such game
	ErrExists   = api.ErrExists   // the id is taken
	ErrFenced   = api.ErrFenced   // the game has another owner or version
	ErrFull     = api.ErrFull     // no room
	ErrDamaged  = api.ErrDamaged  // damaged data
	ErrOldNode  = api.ErrOldNode  // an ErrFull: an older process shares the journal, and could not read this
)

// Searcher is a [Journal] that keeps each game's summary where it is cheap to
// read, which makes filtered lists fast. A summary is a few opaque bytes: those
// of the last entry that has any, or what [Summarize] gives.
type Searcher interface {
	// Search is List, but passes over the games whose summary is not likely.
	// The bytes are only lent. A game with no summary is always likely.
	Search(cursor uint64, limit int, likely func(summary []byte) bool, keep Filter, done func(games []*boarddv1.Game, next uint64, err error))
}

// Summarize returns a game's summary from its first and last entries, for a
// [Searcher] that has lost it or never had it. It is nil if they hold no game.
func Summarize(first, last *journalv1.Entry) []byte {
	if first.GetEvent().GetGame() == nil || last.GetEvent().GetGame() == nil {
		return nil
	}
	return api.Summarize(last.Event.Game, first.Tags)
}

// Feeder is a [Journal] that remembers its latest changes in order, which [Games.WatchGames] needs.
type Feeder interface {
	// Changes gives up to limit of the changes after a position. Position 0 is always lost.
	Changes(after uint64, limit int, done func(*journalv1.Changes, error))
	// Latest gives the last change of each of these games that exists, without its position.
	Latest(gameIDs []string, done func([]*journalv1.Change, error))
}

// NeedsFormat2 reports whether a server of format 1 could misread an entry.
func NeedsFormat2(entry *journalv1.Entry) bool { return api.NeedsFormat2(entry) }
