package journal

import "github.com/boardd/boardd/internal/journal/layout"

// Disk is an ordered map of bytes under a [Store]. The store calls it from one
// goroutine at a time; snapshots are read from others.
type Disk interface {
	// Update runs change and makes its writes durable, all or none. After an
	// error nobody knows which.
	Update(change func(Writer) error) error
	// Snapshot returns the durable state as it is now.
	Snapshot() (Snapshot, error)
	// Room returns an error that wraps actors.ErrFull if the disk should take no more data.
	Room() error
	Close() error
}

// Reader reads keys.
type Reader = layout.Reader

// Writer changes keys, and reads its own changes.
type Writer interface {
	Reader
	Set(key, value []byte) error
	Delete(key []byte) error
}

// Snapshot is a Reader that must be closed.
type Snapshot interface {
	Reader
	Close() error
}
