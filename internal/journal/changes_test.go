package journal

import (
	"testing"
	"time"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func TestACursorIsLostOnceTheRingHasComeRoundOrInABackup(t *testing.T) {
	now := time.Unix(1e9, 0)
	options := Options{Changes: 3, Now: func() time.Time { return now }}
	store := must(New(&Memory{}, options))(t)
	after := func(s *Store, position uint64) *journalv1.Changes {
		return must(await(func(done func(*journalv1.Changes, error)) { s.Changes(position, 10, done) }))(t)
	}
	start := after(store, 0).Last
	client{store}.store(t, []string{"a", "-", "-", "-", "-"})
	if lost, kept := after(store, start), after(store, start+1); !lost.Lost || lost.Next != start+4 || kept.Lost || len(kept.Changes) != 3 {
		t.Errorf("got %v and %v", lost, kept)
	}

	backup := &Memory{}
	is(t, backup.Update(func(w Writer) error { return store.Dump(w.Set) }), nil)
	now = now.Add(time.Second)
	restored := must(New(backup, options))(t)
	client{restored}.store(t, []string{"b", "-", "-"})
	if page := after(restored, start+5); !page.Lost {
		t.Errorf("a cursor from after the backup gets %v", page)
	}
}
