package journal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// tombstoneLife is how long the creation and deletion of a deleted game can be sent again.
const tombstoneLife = 24 * time.Hour

// Create implements [actors.Journal].
func (s *Store) Create(first *journalv1.Entry, done func(*journalv1.Entry, error)) {
	id, stored := first.GetEvent().GetGame().GetId(), first
	s.submit(&request{
		write: func(w Writer) error {
			for _, key := range [][]byte{tombstoneKey(id, first.RequestId), entryKey(id, 1)} {
				earlier := &journalv1.Entry{}
				if found, err := get(w, key, earlier); found || err != nil {
					stored = earlier
					return cmp.Or(err, actors.ErrExists)
				}
			}
			// Only now, so that a repeat gets its answer from a full disk too.
			if s.full != nil {
				return s.full
			}
			return count(w, func(totals *journalv1.Totals) error {
				if limit := s.options.MaxGames; limit > 0 && totals.Games >= uint64(limit) {
					return fmt.Errorf("%w: the server keeps at most %d games", actors.ErrFull, limit)
				}
				totals.Games++
				totals.Counter++
				head := &journalv1.Head{Version: 1, Serial: totals.Counter, Epoch: totals.Counter}
				return errors.Join(w.Set(listKey(head.Serial), []byte(id)), put(w, entryKey(id, 1), first), put(w, headKey(id), head))
			})
		},
		done: func(err error) { done(stored, err) },
	})
}

// maxListed bounds the games that one page looks at.
const maxListed = 20_000

// List implements [actors.Journal].
func (s *Store) List(cursor uint64, limit int, keep actors.Filter, done func([]*boarddv1.Game, uint64, error)) {
	var games []*boarddv1.Game
	var next uint64
	seen := 0
	visit := func(r Reader, key []byte, id string) error {
		if seen++; len(games) == limit || seen > maxListed {
			next = serialOf(key)
			return errEnough
		}
		game, err := latest(r, id)
		tags := func() []*boarddv1.Tag {
			first := &journalv1.Entry{}
			if _, failure := get(r, entryKey(id, 1), first); !isRefusal(failure) {
				err = failure
			}
			return first.Tags
		}
		if err == nil && keep(game, tags) {
			games = append(games, game)
		}
		return err
	}
	s.submit(&request{
		read: func(r Reader) error {
			err := r.Scan(listKey(cmp.Or(cursor, math.MaxUint64)), listKey(0), math.MaxInt, func(key, id []byte) error { return visit(r, key, string(id)) })
			if errors.Is(err, errEnough) {
				return nil
			}
			return err
		},
		done: func(err error) { done(games, next, err) },
	})
}

// Count implements [actors.Journal].
func (s *Store) Count(done func(uint64, error)) {
	totals := &journalv1.Totals{}
	s.submit(&request{
		read: func(r Reader) error {
			_, err := get(r, totalsKey, totals)
			return err
		},
		done: func(err error) { done(totals.Games, err) },
	})
}

// latest gives a damaged game as its id alone, so that it does not hide the others.
func latest(r Reader, id string) (*boarddv1.Game, error) {
	entry := &journalv1.Entry{}
	head, err := getHead(r, id)
	if err == nil {
		_, err = get(r, entryKey(id, head.Version), entry)
	}
	if err != nil && !isRefusal(err) {
		return nil, err
	}
	if err != nil || entry.GetEvent().GetGame() == nil {
		return &boarddv1.Game{Id: id}, nil
	}
	return entry.Event.Game, nil
}

// Delete implements [actors.Journal]. It works on a full disk, being the way to make room.
func (s *Store) Delete(d actors.Deletion, done func(bool, error)) {
	gone := true
	s.submit(&request{
		write: func(w Writer) error {
			head, missing := getHead(w, d.GameID)
			earlier := &journalv1.Entry{}
			switch repeat, err := get(w, tombstoneKey(d.GameID, d.RequestID), earlier); {
			case err != nil:
				return err
			case repeat && !bytes.Equal(earlier.Fingerprint, d.Fingerprint):
				return actors.ErrExists
			case repeat:
				gone = errors.Is(missing, actors.ErrNotFound)
				return nil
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

func (s *Store) erase(w Writer, d actors.Deletion, head *journalv1.Head) error {
	creation := &journalv1.Entry{}
	if _, err := get(w, entryKey(d.GameID, 1), creation); err != nil && !errors.Is(err, actors.ErrDamaged) {
		return err
	}
	if d.RequestID != "" && d.RequestID == creation.RequestId {
		return actors.ErrExists
	}
	err := count(w, func(totals *journalv1.Totals) error {
		totals.Games--
		return nil
	})
	if err != nil {
		return err
	}
	delete(s.heads, d.GameID)
	// Key by key: range deletions slow every read until they are compacted away.
	doomed := [][]byte{headKey(d.GameID), listKey(head.Serial), flagKey(head.FlagNanos, d.GameID)}
	for version := range head.Version {
		doomed = append(doomed, entryKey(d.GameID, version+1))
	}
	// Each deletion clears away more old tombstones than it adds.
	now := s.options.Now()
	err = w.Scan(expiryKey(0, nil), expiryKey(now.Add(-tombstoneLife).UnixNano(), nil), 4, func(key, _ []byte) error {
		key = slices.Clone(key)
		doomed = append(doomed, key, key[expiryPrefix:])
		return nil
	})
	for _, key := range doomed {
		err = errors.Join(err, w.Delete(key))
	}
	creation.Tags = nil // a repeat's answer does not need them
	for _, entry := range []*journalv1.Entry{creation, {RequestId: d.RequestID, Fingerprint: d.Fingerprint}} {
		if key := tombstoneKey(d.GameID, entry.RequestId); entry.RequestId != "" {
			err = errors.Join(err, put(w, key, entry), w.Set(expiryKey(now.UnixNano(), key), nil))
		}
	}
	return err
}
