package journal

import (
	"cmp"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// Create implements [actors.Journal].
func (s *Store) Create(first *journalv1.Entry, done func(*journalv1.Entry, error)) {
	id, stored := first.GetEvent().GetGame().GetId(), first
	s.submit(&request{
		size: proto.Size(first),
		write: func(w Writer) error {
			earlier := &journalv1.Entry{}
			found, err := getTombstone(w, id, first.RequestId, earlier)
			if !found && err == nil {
				found, err = getCreation(w, id, earlier)
			}
			if found || err != nil {
				stored = earlier
				return cmp.Or(err, actors.ErrExists)
			}
			// Only now, so that a repeat gets its answer from a full disk too.
			if s.full != nil {
				return s.full
			}
			if err := checkPairing(w, first); err != nil {
				return err
			}
			return count(w, func(totals *journalv1.Totals) error {
				if limit := s.options.MaxGames; limit > 0 && totals.Games >= uint64(limit) {
					return fmt.Errorf("%w: the server keeps at most %d games", actors.ErrFull, limit)
				}
				totals.Games++
				totals.Counter++
				head := &journalv1.Head{Version: 1, Serial: totals.Counter, Epoch: totals.Counter}
				return errors.Join(s.moveFlag(w, id, head, first.FlagNanos), s.note(w, &journalv1.Change{GameId: id, Serial: head.Serial, Version: 1}),
					w.Set(layout.ListKey(head.Serial), layout.ListValue(id, first.Summary)), layout.Put(w, layout.EntryKey(id, 1), first), layout.Put(w, layout.HeadKey(id), head),
					layout.IndexImport(w, first, head.Serial))
			})
		},
		done: func(err error) { done(stored, err) },
	})
}

func getTombstone(r Reader, id, requestID string, entry *journalv1.Entry) (bool, error) {
	if requestID == "" {
		return false, nil
	}
	return layout.Get(r, layout.TombstoneKey(id, requestID), entry)
}

// getCreation passes over damage where the heads show that there is no such game.
func getCreation(r Reader, id string, entry *journalv1.Entry) (bool, error) {
	found, err := layout.Get(r, layout.EntryKey(id, 1), entry)
	if damage.Is(err) {
		if _, missing := layout.GetHead(r, id); errors.Is(missing, actors.ErrNotFound) {
			return false, nil
		}
	}
	return found, err
}

// Count implements [actors.Journal].
func (s *Store) Count(done func(uint64, error)) {
	totals := &journalv1.Totals{}
	s.submit(&request{
		read: func(r Reader) error {
			_, err := layout.Get(r, layout.TotalsKey, totals)
			return err
		},
		done: func(err error) { done(totals.Games, err) },
	})
}
