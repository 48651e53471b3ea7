package journal

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// From format 1 the entries stay as they are, and the list gains its summaries.
// A game without one is only slower to search, so the store is sound at every step.

// markFormat gives a store the present format. It returns the list key from
// which there are games to migrate, or nil.
func markFormat(w Writer, empty bool) (from []byte, err error) {
	present, marked := strconv.Itoa(Format), false
	switch err = w.Get(formatKey, func(value []byte) error { marked = string(value) == present; return nil }); {
	case err != nil:
		return nil, err
	case marked:
		err = w.Get(migratingKey, func(value []byte) error { from = slices.Clone(value); return nil })
		return from, err
	case !empty:
		from = listKey(incomplete)
		err = w.Set(migratingKey, from)
	}
	return from, errors.Join(err, w.Set(formatKey, []byte(present)))
}

// migrate works a batch at a time. After a crash, or on a full disk, the next start goes on.
func migrate(disk Disk, from []byte) (err error) {
	for err == nil && from != nil && disk.Room() == nil {
		err = disk.Update(func(w Writer) (err error) {
			if from, err = summarizeBatch(w, from); err != nil || from == nil {
				return cmp.Or(err, w.Delete(migratingKey))
			}
			return w.Set(migratingKey, from)
		})
	}
	return err
}

// summarizeBatch returns the list key to go on from, or nil at the end.
func summarizeBatch(w Writer, from []byte) (next []byte, _ error) {
	var places []place
	err := w.Scan(from, listKey(0), maxBatch, func(key, value []byte) error {
		places = append(places, place{serialOf(key), listedID(value)})
		return nil
	})
	if err != nil && !isDamage(err) { // a backup summarizes the games that damage hides here
		return nil, err
	}
	for _, p := range places {
		first, last := &journalv1.Entry{}, &journalv1.Entry{}
		head, err := getHead(w, p.id)
		if err == nil {
			_, err = get(w, entryKey(p.id, 1), first)
		}
		if err == nil {
			_, err = get(w, entryKey(p.id, head.Version), last)
		}
		if err == nil {
			err = w.Set(listKey(p.serial), listValue(p.id, actors.Summarize(first, last)))
		}
		if err != nil && !isRefusal(err) {
			return nil, err
		}
	}
	if len(places) < maxBatch {
		return nil, nil
	}
	return listKey(places[len(places)-1].serial - 1), nil
}
