package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// tombstoneLife is how long the creation and deletion of a deleted game can be sent again.
const tombstoneLife = 24 * time.Hour

// Delete implements [actors.Journal]. It works on a full disk, being the way to make room.
func (s *Store) Delete(d actors.Deletion, done func(bool, error)) {
	gone := true
	s.submit(&request{
		write: func(w Writer) error {
			head, missing := layout.GetHead(w, d.GameID)
			earlier := &journalv1.Entry{}
			switch repeat, err := getTombstone(w, d.GameID, d.RequestID, earlier); {
			case err != nil:
				return err
			case repeat && !bytes.Equal(earlier.Fingerprint, d.Fingerprint):
				return actors.ErrExists
			case repeat:
				gone = errors.Is(missing, actors.ErrNotFound)
				return nil
			case damage.Is(missing) && d.Version == nil:
				if head, err = guessHead(w, d.GameID, missing); err != nil {
					return err
				}
				return s.erase(w, d, head)
			case missing != nil:
				return missing
			case d.Version != nil && *d.Version != head.Version:
				return actors.ErrFenced
			default:
				return s.erase(w, d, head)
			}
		},
		done: func(err error) { done(gone, err) },
	})
}

// guessHead finds what to erase of a game whose head is damaged.
func guessHead(r Reader, id string, cause error) (*journalv1.Head, error) {
	head := &journalv1.Head{}
	_, entriesErr := layout.ScanAround(r, layout.EntryKey(id, 0), layout.EntryKey(id, math.MaxUint64), func(key, _ []byte) error {
		head.Version = binary.BigEndian.Uint64(key[len(key)-8:])
		return nil
	})
	_, flagsErr := layout.ScanKind(r, 'f', func(key, _ []byte) error {
		if string(key[9:]) == id {
			head.FlagNanos = int64(binary.BigEndian.Uint64(key[1:]))
		}
		return nil
	})
	whole, err := layout.ScanKind(r, 'l', func(key, listed []byte) error {
		if layout.ListedID(listed) == id {
			head.Serial = layout.SerialOf(key)
			return layout.ErrEnough
		}
		return nil
	})
	switch err := errors.Join(entriesErr, flagsErr, layout.UnlessEnough(err)); {
	case err != nil || head.Version != 0 || head.Serial != 0:
		return head, err
	case whole:
		return nil, actors.ErrNotFound
	default:
		return nil, cause
	}
}

func (s *Store) erase(w Writer, d actors.Deletion, head *journalv1.Head) error {
	creation := &journalv1.Entry{}
	if _, err := layout.Get(w, layout.EntryKey(d.GameID, 1), creation); err != nil && !errors.Is(err, actors.ErrDamaged) {
		return err
	}
	last := &journalv1.Entry{}
	if _, err := layout.Get(w, layout.EntryKey(d.GameID, head.Version), last); err != nil && !errors.Is(err, actors.ErrDamaged) {
		return err
	}
	if d.RequestID != "" && d.RequestID == creation.RequestId {
		return actors.ErrExists
	}
	// Each deletion clears away more old tombstones than it adds.
	doomed, err := s.expired(w, 4)
	if err != nil {
		return err
	}
	err = count(w, func(totals *journalv1.Totals) error {
		totals.Games--
		return nil
	})
	if err != nil {
		return err
	}
	delete(s.heads, d.GameID)
	// Key by key: range deletions slow every read until they are compacted away.
	doomed = append(doomed, layout.HeadKey(d.GameID), layout.ListKey(head.Serial), layout.FlagKey(head.FlagNanos, d.GameID))
	if pairing, known := actors.StoredPairing(creation); known {
		doomed = append(doomed, layout.ImportKey(pairing, head.Serial))
	}
	for version := range head.Version {
		doomed = append(doomed, layout.EntryKey(d.GameID, version+1))
	}
	err = errors.Join(deleteAll(w, doomed), s.note(w, actors.Deleted(d.GameID, creation, last, s.options.Now())))
	// Pebble reads on past a deleted key, but not past an empty one.
	if _, missing := layout.GetHead(w, d.GameID); damage.Is(missing) {
		err = errors.Join(err, w.Set(layout.HeadKey(d.GameID), nil))
	}
	for _, entry := range []*journalv1.Entry{actors.Tombstone(creation), {RequestId: d.RequestID, Fingerprint: d.Fingerprint}} {
		if key := layout.TombstoneKey(d.GameID, entry.RequestId); entry.RequestId != "" {
			err = errors.Join(err, layout.Put(w, key, entry), w.Set(layout.ExpiryKey(s.options.Now().UnixNano(), key), nil))
		}
	}
	return err
}

// expired gives the keys of up to so many tombstones that have had their day.
func (s *Store) expired(r Reader, limit int) (keys [][]byte, err error) {
	err = r.Scan(layout.ExpiryKey(0, nil), layout.ExpiryKey(s.options.Now().Add(-tombstoneLife).UnixNano(), nil), limit, func(key, _ []byte) error {
		key = slices.Clone(key)
		keys = append(keys, key, key[layout.ExpiryPrefix:])
		return nil
	})
	if damage.Is(err) {
		err = nil // they only take space
	}
	return keys, err
}

func deleteAll(w Writer, keys [][]byte) (err error) {
	for _, key := range keys {
		err = errors.Join(err, w.Delete(key))
	}
	return err
}
