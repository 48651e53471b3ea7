package retention

import (
	"iter"
	"time"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Contents is all that a journal retains, for copying to another kind of store.
type Contents struct {
	Secret  []byte
	Uptime  time.Duration
	LastRan time.Time // when the uptime last ran; the zero time if that is unknown
	Counter uint64    // no serial or epoch is higher

	Games   iter.Seq2[StoredGame, error]
	Entries iter.Seq2[StoredEntry, error] // of every game
	// Tombstones let the requests of deleted games be sent again.
	Tombstones iter.Seq2[Tombstone, error]
}

// StoredGame is a game's head.
type StoredGame struct {
	ID   string
	Head *journalv1.Head
}

// StoredEntry is an encoded entry of the game that has a serial.
type StoredEntry struct {
	Serial, Version uint64
	Entry           []byte
}

// Tombstone is the encoded creation or deletion of a deleted game.
type Tombstone struct {
	GameID, RequestID string
	Entry             []byte
}
