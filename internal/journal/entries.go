package journal

import (
	"errors"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

var _ actors.Journal = (*Store)(nil)

// maxHeads bounds the heads that a store remembers.
const maxHeads = 100_000

// head is layout.GetHead for the writing goroutine, which remembers what it has read.
// Whoever changes the head that it returns must store it too.
func (s *Store) head(w Writer, id string) (*journalv1.Head, error) {
	if head := s.heads[id]; head != nil {
		return head, nil
	}
	head, err := layout.GetHead(w, id)
	if err == nil {
		if s.heads == nil || len(s.heads) >= maxHeads {
			s.forgetHeads()
			s.heads = map[string]*journalv1.Head{}
		}
		s.heads[id] = head
	}
	return head, err
}

// epochs lets games wake on a full disk without writing to it. An epoch fences
// only owners in this process, so it can be kept with the remembered head.
type epochs struct {
	last     uint64 // given out
	unstored uint64 // the last that was only remembered
	void     uint64 // up to this one they may have been forgotten, and are refused
}

func (s *Store) forgetHeads() { s.heads, s.epochs.void = nil, s.epochs.unstored }

// count changes the store's totals.
func count(w Writer, change func(*journalv1.Totals) error) error {
	totals := &journalv1.Totals{}
	if _, err := layout.Get(w, layout.TotalsKey, totals); err != nil {
		return err
	}
	if err := change(totals); err != nil {
		return err
	}
	return layout.Put(w, layout.TotalsKey, totals)
}

// Open implements [actors.Journal].
func (s *Store) Open(id string, done func(uint64, []*journalv1.Entry, error)) {
	var epoch uint64
	var entries []*journalv1.Entry
	var open *request
	open = &request{
		write: func(w Writer) error {
			head, err := s.head(w, id)
			if err != nil {
				return err
			}
			open.long = head.Version > longGame
			// Counted for the whole store, so that the owner of a deleted game
			// cannot append to a new one that has its id.
			totals := &journalv1.Totals{}
			if _, err := layout.Get(w, layout.TotalsKey, totals); err != nil {
				return err
			}
			epoch = max(totals.Counter, s.epochs.last) + 1
			head.Epoch, totals.Counter, s.epochs.last = epoch, epoch, epoch
			if s.full != nil {
				s.epochs.unstored = epoch
				return nil
			}
			return errors.Join(layout.Put(w, layout.HeadKey(id), head), layout.Put(w, layout.TotalsKey, totals))
		},
		read: func(r Reader) (err error) {
			entries, err = readEntries(r, id, 1, math.MaxInt)
			return err
		},
		done: func(err error) { done(epoch, entries, err) },
	}
	s.submit(open)
}

// Append implements [actors.Journal].
func (s *Store) Append(epoch uint64, entry *journalv1.Entry, done func(error)) {
	value, err := proto.Marshal(entry) // here, in parallel, and not on the one writing goroutine
	if err != nil {
		done(err)
		return
	}
	s.submit(&request{done: done, size: len(value), write: func(w Writer) error {
		game := entry.GetEvent().GetGame()
		head, err := s.head(w, game.GetId())
		if err != nil {
			return err
		}
		if head.Epoch != epoch || epoch <= s.epochs.void || head.Version+1 != game.GetVersion() {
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
		// A crash must not set the uptime back to before a refund, even if no clock runs yet.
		if entry.RefundedNanos != 0 && entry.FlagNanos == 0 {
			if err := s.storeUptime(w); err != nil {
				return err
			}
		}
		if len(entry.Summary) > 0 {
			if err := w.Set(layout.ListKey(head.Serial), layout.ListValue(game.Id, entry.Summary)); err != nil {
				return err
			}
		}
		change := &journalv1.Change{GameId: game.Id, Serial: head.Serial, Version: head.Version}
		err = errors.Join(w.Set(layout.EntryKey(game.Id, head.Version), value), layout.Put(w, layout.HeadKey(game.Id), head), s.note(w, change))
		if err == nil && len(value) <= maxTailEntryBytes {
			s.tail.add(change, entry.Event)
		}
		return err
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

func readEntries(r Reader, id string, from uint64, limit int) ([]*journalv1.Entry, error) {
	head, err := layout.GetHead(r, id)
	if from = max(from, 1); err != nil || from > head.Version {
		return nil, err
	}
	return layout.ReadVersions(r, id, from, min(head.Version+1-from, uint64(limit)))
}
