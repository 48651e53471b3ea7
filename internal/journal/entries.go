package journal

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

var _ actors.Journal = (*Store)(nil)

func getHead(r Reader, id string) (*journalv1.Head, error) {
	head := &journalv1.Head{}
	found, err := get(r, headKey(id), head)
	if err == nil && !found {
		err = actors.ErrNotFound
	}
	return head, err
}

// maxHeads bounds the heads that a store remembers.
const maxHeads = 100_000

// head is getHead for the writing goroutine, which remembers what it has read.
// Whoever changes the head that it returns must store it too.
func (s *Store) head(w Writer, id string) (*journalv1.Head, error) {
	if head := s.heads[id]; head != nil {
		return head, nil
	}
	head, err := getHead(w, id)
	if err == nil {
		if s.heads == nil || len(s.heads) >= maxHeads {
			s.heads = map[string]*journalv1.Head{}
		}
		s.heads[id] = head
	}
	return head, err
}

// count changes the store's totals.
func count(w Writer, change func(*journalv1.Totals) error) error {
	totals := &journalv1.Totals{}
	if _, err := get(w, totalsKey, totals); err != nil {
		return err
	}
	if err := change(totals); err != nil {
		return err
	}
	return put(w, totalsKey, totals)
}

// Open implements [actors.Journal].
func (s *Store) Open(id string, done func(uint64, []*journalv1.Entry, error)) {
	var epoch uint64
	var entries []*journalv1.Entry
	s.submit(&request{
		write: func(w Writer) error {
			head, err := s.head(w, id)
			if err != nil {
				return err
			}
			// Counted for the whole store, so that the owner of a deleted game
			// cannot append to a new one that has its id.
			return count(w, func(totals *journalv1.Totals) error {
				totals.Counter++
				epoch, head.Epoch = totals.Counter, totals.Counter
				return put(w, headKey(id), head)
			})
		},
		read: func(r Reader) (err error) {
			entries, err = readEntries(r, id, 1, math.MaxInt)
			return err
		},
		done: func(err error) { done(epoch, entries, err) },
	})
}

// Append implements [actors.Journal].
func (s *Store) Append(epoch uint64, entry *journalv1.Entry, done func(error)) {
	value, err := proto.Marshal(entry) // here, in parallel, and not on the one writing goroutine
	if err != nil {
		done(err)
		return
	}
	s.submit(&request{done: done, write: func(w Writer) error {
		game := entry.GetEvent().GetGame()
		head, err := s.head(w, game.GetId())
		if err != nil {
			return err
		}
		if head.Epoch != epoch || head.Version+1 != game.GetVersion() {
			return actors.ErrFenced
		}
		// An entry that no caller asked for is the clock's, and every call waits for it: it may use the reserve.
		if s.full != nil && entry.Fingerprint != nil {
			return s.full
		}
		head.Version++
		if err := s.moveFlag(w, game.GetId(), head, entry.FlagNanos); err != nil {
			return err
		}
		return errors.Join(w.Set(entryKey(game.Id, head.Version), value), put(w, headKey(game.Id), head))
	}})
}

// Read implements [actors.Journal].
func (s *Store) Read(id string, from uint64, limit int, done func([]*journalv1.Entry, error)) {
	var entries []*journalv1.Entry
	s.submit(&request{
		read: func(r Reader) (err error) {
			entries, err = readEntries(r, id, from, limit)
			return err
		},
		done: func(err error) { done(entries, err) },
	})
}

func readEntries(r Reader, id string, from uint64, limit int) (entries []*journalv1.Entry, err error) {
	head, err := getHead(r, id)
	if err != nil {
		return nil, err
	}
	err = r.Scan(entryKey(id, from), entryKey(id, math.MaxUint64), limit, func(key, value []byte) error {
		entry := &journalv1.Entry{}
		entries = append(entries, entry)
		return decode(key, value, entry)
	})
	if want := min(head.Version+1-min(max(from, 1), head.Version+1), uint64(limit)); err == nil && uint64(len(entries)) != want {
		err = fmt.Errorf("%w: %d entries from version %d, where there should be %d", actors.ErrDamaged, len(entries), from, want)
	}
	return entries, err
}
