package layout

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// GetHead reads a game's head. Its error is actors.ErrNotFound if there is no such game.
func GetHead(r Reader, id string) (*journalv1.Head, error) {
	head := &journalv1.Head{}
	_, err := Get(r, HeadKey(id), head)
	if err == nil && head.Version == 0 {
		err = actors.ErrNotFound
	}
	return head, err
}

// ReadVersions reads count entries of a game, all of which must exist.
func ReadVersions(r Reader, id string, from, count uint64) (entries []*journalv1.Entry, err error) {
	err = r.Scan(EntryKey(id, from), EntryKey(id, from+count), int(count), func(key, value []byte) error {
		entry := &journalv1.Entry{}
		entries = append(entries, entry)
		return Decode(key, value, entry)
	})
	// A scan fails at any damaged block that could hold one of its keys. Asked for
	// one key, a table's filter knows better.
	if errors.As(err, new(*damage.Gap)) {
		err = nil
		for found := true; found && err == nil && uint64(len(entries)) < count; {
			entry := &journalv1.Entry{}
			found, err = Get(r, EntryKey(id, from+uint64(len(entries))), entry)
			if found {
				entries = append(entries, entry)
			}
		}
	}
	if err == nil && uint64(len(entries)) != count {
		err = damage.Errorf("%d entries from version %d, where there should be %d", len(entries), from, count)
	}
	return entries, err
}

// IndexImport lets a game be found by its pairing, if it has one.
func IndexImport(w interface{ Set(key, value []byte) error }, first *journalv1.Entry, serial uint64) error {
	pairing, known := actors.StoredPairing(first)
	if !known {
		return nil
	}
	return w.Set(ImportKey(pairing, serial), []byte(first.Event.Game.Id))
}

// ReadSecret gives the stored secret, or else a new one.
func ReadSecret(r Reader) (secret []byte, stored bool, err error) {
	secret = make([]byte, 32)
	_, _ = rand.Read(secret) // never fails
	err = r.Get(SecretKey, func(value []byte) error {
		secret, stored = slices.Clone(value), true
		return nil
	})
	return secret, stored, err
}

// ReadUptime gives the zero time if the store does not say when its uptime last ran.
func ReadUptime(r Reader) (reading time.Duration, lastRan time.Time, err error) {
	err = r.Get(UptimeKey, func(value []byte) error {
		if len(value) != 8 && len(value) != 16 {
			return damage.Errorf("the stored uptime")
		}
		reading = time.Duration(binary.BigEndian.Uint64(value))
		if len(value) == 16 {
			lastRan = time.Unix(0, int64(binary.BigEndian.Uint64(value[8:])))
		}
		return nil
	})
	return reading, lastRan, err
}
