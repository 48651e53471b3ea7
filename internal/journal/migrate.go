package journal

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/retention"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// The entries of every format stay as they are, so the store is sound at every step of a migration.

// migration brings some records from the format before it, a batch at a time.
type migration struct {
	format   int
	progress []byte // the key of the record that says where it goes on
	from     []byte
	batch    func(w Writer, from []byte) (next []byte, err error) // gives nil at the end
}

var migrations = []migration{
	{2, layout.MigratingKey, layout.ListKey(incomplete), summarizeBatch},
	{3, layout.AnonymizingKey, []byte{'c'}, anonymizeBatch},
	{3, layout.PairingKey, layout.ListKey(incomplete), indexBatch},
}

// markFormat gives a store the present format, and returns the migrations that it has yet to finish.
func markFormat(w Writer) (pending []migration, _ error) {
	stored := layout.Format // of an empty store
	err := w.Get(layout.FormatKey, func(value []byte) (err error) {
		stored, err = strconv.Atoi(string(value))
		return err
	})
	for _, m := range migrations {
		if err == nil && stored < m.format {
			err = w.Set(m.progress, m.from)
		}
		if err == nil {
			err = w.Get(m.progress, func(value []byte) error {
				m.from = slices.Clone(value)
				pending = append(pending, m)
				return nil
			})
		}
	}
	return pending, errors.Join(err, w.Set(layout.FormatKey, []byte(strconv.Itoa(layout.Format))))
}

// run works a batch at a time. After a crash, or on a full disk, the next start goes on.
func (m migration) run(disk Disk) (err error) {
	for err == nil && m.from != nil && disk.Room() == nil {
		err = disk.Update(func(w Writer) (err error) {
			m.from, err = m.batch(w, m.from)
			if err != nil || m.from == nil {
				return cmp.Or(err, w.Delete(m.progress))
			}
			return w.Set(m.progress, m.from)
		})
	}
	return err
}

// anonymizeBatch goes through the ring of changes, and then through the tombstones.
func anonymizeBatch(w Writer, from []byte) (next []byte, err error) {
	anonymize := retention.AnonymousTombstone
	if from[0] == 'c' {
		anonymize, next = retention.AnonymousPage, []byte{'t'}
	}
	var changed []record
	var seen int
	err = w.Scan(from, []byte{from[0] + 1}, maxBatch, func(key, value []byte) error {
		if anonymous := anonymize(value); !bytes.Equal(anonymous, value) {
			changed = append(changed, record{slices.Clone(key), anonymous})
		}
		seen++
		if seen == maxBatch {
			next = layout.Successor(key)
		}
		return nil
	})
	if damage.Is(err) {
		err = nil // a backup leaves out the ring, and makes its tombstones anew
	}
	for _, r := range changed {
		err = errors.Join(err, w.Set(r.key, r.value))
	}
	return next, err
}

// summarizeBatch gives the list of games its summaries. A game without one is only slower to search.
func summarizeBatch(w Writer, from []byte) (next []byte, _ error) {
	return eachListed(w, from, func(p place) error {
		first, last := &journalv1.Entry{}, &journalv1.Entry{}
		head, err := layout.GetHead(w, p.id)
		if err == nil {
			_, err = layout.Get(w, layout.EntryKey(p.id, 1), first)
		}
		if err == nil {
			_, err = layout.Get(w, layout.EntryKey(p.id, head.Version), last)
		}
		if err != nil {
			return err
		}
		return w.Set(layout.ListKey(p.serial), layout.ListValue(p.id, actors.Summarize(first, last)))
	})
}

// indexBatch lets the imports be found by their pairings.
func indexBatch(w Writer, from []byte) (next []byte, _ error) {
	return eachListed(w, from, func(p place) error {
		first := &journalv1.Entry{}
		if _, err := layout.Get(w, layout.EntryKey(p.id, 1), first); err != nil {
			return err
		}
		return layout.IndexImport(w, first, p.serial)
	})
}

// eachListed visits a batch of the list of games, and passes over those that are damaged.
func eachListed(w Writer, from []byte, visit func(place) error) (next []byte, _ error) {
	var places []place
	err := w.Scan(from, layout.ListKey(0), maxBatch, func(key, value []byte) error {
		places = append(places, place{layout.SerialOf(key), layout.ListedID(value)})
		return nil
	})
	if err != nil && !damage.Is(err) { // a backup does the same for the games that damage hides here
		return nil, err
	}
	for _, p := range places {
		if err := visit(p); err != nil && !layout.IsRefusal(err) {
			return nil, err
		}
	}
	if len(places) < maxBatch {
		return nil, nil
	}
	return layout.ListKey(places[len(places)-1].serial - 1), nil
}
