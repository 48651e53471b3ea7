package journal

import (
	"cmp"
	"slices"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// One page reads at most so many games, and passes over so many by their summaries.
const (
	maxListed  = 20_000
	maxSkipped = 1_000_000
)

// incomplete marks the cursors of a listing from which damage hides games. It
// goes on, and after its last games comes a page that fails.
const incomplete = 1 << 63

// List implements [actors.Journal].
func (s *Store) List(cursor uint64, limit int, filter actors.Filter, done func([]*boarddv1.Game, uint64, error)) {
	var games []*boarddv1.Game
	next, seen, skipped := cursor&incomplete, 0, 0
	visit := func(r Reader, p place) error {
		if seen++; len(games) == limit || seen > maxListed || skipped == maxSkipped {
			next |= p.serial
			return layout.ErrEnough
		}
		game, err := latest(r, p.id)
		tags := func() []*boarddv1.Tag {
			first := &journalv1.Entry{}
			if _, failure := layout.Get(r, layout.EntryKey(p.id, 1), first); !layout.IsRefusal(failure) {
				err = failure
			}
			return first.Tags
		}
		if err == nil && filter.Matches(game, tags) {
			games = append(games, game)
		}
		return err
	}
	s.submit(&request{
		read: func(r Reader) error {
			if cursor == incomplete {
				return damage.Errorf("some games may be missing from the list; boardd backup makes it anew")
			}
			newest := cmp.Or(cursor&^incomplete, incomplete-1)
			err := r.Scan(layout.ListKey(newest), layout.ListKey(0), layout.NoLimit, func(key, value []byte) error {
				newest = layout.SerialOf(key) - 1
				id, summary := layout.CutListValue(value)
				if len(summary) > 0 && skipped < maxSkipped && !filter.Likely(summary) {
					skipped++
					return nil
				}
				return visit(r, place{layout.SerialOf(key), string(id)})
			})
			if !damage.Is(err) {
				return layout.UnlessEnough(err)
			}
			places, whole, err := findPlaces(r, newest)
			if !whole {
				next |= incomplete
			}
			for i := 0; i < len(places) && err == nil; i++ {
				err = visit(r, places[i])
			}
			return layout.UnlessEnough(err)
		},
		done: func(err error) { done(games, next, err) },
	})
}

// place is a game's place in the list.
type place struct {
	serial uint64
	id     string
}

// findPlaces gives more than a page's worth of a damaged list, from a serial
// down. The heads fill its gaps, unless they have gaps too.
func findPlaces(r Reader, newest uint64) (places []place, whole bool, err error) {
	trim := func() {
		slices.SortFunc(places, func(a, b place) int { return cmp.Compare(b.serial, a.serial) })
		places = slices.Compact(places)
		places = places[:min(len(places), maxListed+1)]
	}
	add := func(serial uint64, id string) {
		if serial <= newest && serial != 0 {
			places = append(places, place{serial, id})
		}
		if len(places) > 4*maxListed {
			trim()
		}
	}
	whole, err = layout.ScanKind(r, 'h', func(key, value []byte) error {
		head := &journalv1.Head{}
		if err := layout.Decode(key, value, head); err != nil {
			return err
		}
		add(head.Serial, string(key[1:]))
		return nil
	})
	if err == nil && !whole {
		_, err = layout.ScanKind(r, 'l', func(key, value []byte) error { add(layout.SerialOf(key), layout.ListedID(value)); return nil })
	}
	trim()
	return places, whole, err
}

// latest gives a damaged game as its id alone, so that it does not hide the others.
func latest(r Reader, id string) (*boarddv1.Game, error) {
	entry := &journalv1.Entry{}
	head, err := layout.GetHead(r, id)
	if err == nil {
		_, err = layout.Get(r, layout.EntryKey(id, head.Version), entry)
	}
	if err != nil && !layout.IsRefusal(err) {
		return nil, err
	}
	if err != nil || entry.GetEvent().GetGame() == nil {
		return &boarddv1.Game{Id: id}, nil
	}
	return entry.Event.Game, nil
}
