package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Contents is all that a data folder holds, for copying to another kind of journal.
type Contents struct {
	Secret  []byte
	Uptime  time.Duration
	LastRan time.Time // when the uptime last ran; the zero time if that is unknown
	Counter uint64    // no serial or epoch is higher

	reader Reader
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

// ReadFolder locks a data folder, and shows its contents to a function. It changes nothing.
func ReadFolder(data string, use func(*Contents) error) error {
	return whileStopped(vfs.Default, data, func(dir string) (err error) {
		t, err := openOnTrial(vfs.Default, dir)
		if err != nil {
			return fmt.Errorf("cannot use the data folder %s: %w", data, err)
		}
		defer func() { err = errors.Join(err, t.close()) }()
		contents, totals := &Contents{reader: t.reader(t.DB)}, &journalv1.Totals{}
		_, err = get(contents.reader, totalsKey, totals)
		if err == nil {
			contents.Secret, _, err = readSecret(contents.reader)
		}
		if err == nil {
			contents.Uptime, contents.LastRan, err = readUptime(contents.reader)
		}
		if err != nil {
			return err
		}
		contents.Counter = totals.Counter
		return use(contents)
	})
}

// records gives the records whose keys begin with a letter, which read is not shown.
func records[T any](r Reader, letter byte, read func(key, value []byte) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := r.Scan([]byte{letter}, []byte{letter + 1}, math.MaxInt, func(key, value []byte) error {
			if !yield(read(key[1:], slices.Clone(value))) {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			var none T
			yield(none, err)
		}
	}
}

// Games gives every game.
func (c *Contents) Games() iter.Seq2[StoredGame, error] {
	return records(c.reader, 'h', func(id, value []byte) (StoredGame, error) {
		game := StoredGame{ID: string(id), Head: &journalv1.Head{}}
		return game, decode(headKey(game.ID), value, game.Head)
	})
}

// Entries gives every entry of every game.
func (c *Contents) Entries() iter.Seq2[StoredEntry, error] {
	var id string
	var head *journalv1.Head
	return records(c.reader, 'e', func(key, value []byte) (_ StoredEntry, err error) {
		game, version, _ := bytes.Cut(key, []byte{0})
		if len(version) != 8 {
			return StoredEntry{}, fmt.Errorf("the key %q is damaged", key)
		}
		if string(game) != id {
			id = string(game)
			head, err = getHead(c.reader, id)
		}
		return StoredEntry{head.GetSerial(), binary.BigEndian.Uint64(version), value}, err
	})
}

// Tombstones gives what lets the requests of deleted games be sent again.
func (c *Contents) Tombstones() iter.Seq2[Tombstone, error] {
	return records(c.reader, 't', func(key, value []byte) (Tombstone, error) {
		game, request, _ := bytes.Cut(key, []byte{0})
		return Tombstone{string(game), string(request), AnonymousTombstone(value)}, nil
	})
}
