package journal

import (
	"cmp"
	"fmt"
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

func TestEveryKeptChangeIsFoundAcrossPagesAndRestarts(t *testing.T) {
	const kept = 40
	disk := &Memory{}
	var start uint64
	for n := range uint64(150) {
		store := must(New(disk, Options{Changes: kept}))(t)
		after := func(position uint64) *journalv1.Changes {
			return must(await(func(done func(*journalv1.Changes, error)) { store.Changes(position, 100, done) }))(t)
		}
		start = cmp.Or(start, after(0).Last)
		client{store}.store(t, []string{fmt.Sprint("g", n), "-"})
		oldest := max(n+1, kept) - kept
		page := after(start + oldest)
		if page.Lost || len(page.Changes) != int(n+1-oldest) || page.Changes[0].Event.Game.Id != fmt.Sprint("g", oldest) {
			t.Fatalf("after %d creations: %v", n+1, page)
		}
	}
}
