package journal

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func TestACursorIsLostOnceTheRingHasComeRound(t *testing.T) {
	now := time.Unix(1e9, 0)
	options := Options{Changes: 3, Now: func() time.Time { return now }}
	store := must(New(&Memory{}, options))(t)
	c := client{store}
	start := c.after(t, nil, 10)
	c.store(t, []string{"first", "-"})
	second := c.after(t, start, 10)
	c.store(t, []string{"a", "-", "-", "-"})
	lost, kept := c.after(t, start, 10), c.after(t, second, 10)
	if !lost.Lost || lost.Next != start.Next+4 || kept.Lost || len(kept.Changes) != 3 {
		t.Errorf("got %v and %v", lost, kept)
	}
}

func TestEveryKeptChangeIsFoundAcrossPagesAndRestarts(t *testing.T) {
	const kept = 40
	disk := &Memory{}
	var before []*journalv1.Changes // each creation
	for n := range 150 {
		c := client{must(New(disk, Options{Changes: kept}))(t)}
		before = append(before, c.after(t, nil, 1))
		c.store(t, []string{fmt.Sprint("g", n), "-"})
		oldest := max(n+1, kept) - kept
		page := c.after(t, before[oldest], 100)
		if page.Lost || len(page.Changes) != n+1-oldest || page.Changes[0].Event.Game.Id != fmt.Sprint("g", oldest) {
			t.Fatalf("after %d creations: %v", n+1, page)
		}
	}
}

func TestTheLatestSmallEventsComeFromMemoryAndTheRestFromTheDisk(t *testing.T) {
	c := client{must(New(&Memory{}, Options{}))(t)}
	c.store(t, []string{"g", "-"})
	epoch, _, _ := c.open("g")
	at := c.after(t, nil, 1)
	const appends, large = tailEvents + 10, 500
	var appended []*journalv1.Entry
	for n := range appends {
		e := entry("g", uint64(n+2), "")
		if n == large {
			e.Score = strings.Repeat("x", maxTailEntryBytes)
		}
		must(await(func(done func(any, error)) { c.Append(epoch, e, func(err error) { done(nil, err) }) }))(t)
		appended = append(appended, e)
	}
	changes := c.after(t, at, appends).Changes
	if len(changes) != appends {
		t.Fatalf("got %d changes", len(changes))
	}
	for n, change := range changes {
		fromMemory := n >= appends-tailEvents && n != large
		if !proto.Equal(change.Event, appended[n].Event) || (change.Event == appended[n].Event) != fromMemory {
			t.Fatalf("change %d is %v, and should come from memory: %v", n, change, fromMemory)
		}
	}
	must(c.delete("g", "", nil))(t)
	if left := c.after(t, at, 2*appends).Changes; len(left) != 1 {
		t.Errorf("%d changes are left of a deleted game, and not only its deletion", len(left))
	}
}

func TestTheEventOfAFailedBatchIsNotTakenForItsSuccessor(t *testing.T) {
	var kept tail
	kept.add(&journalv1.Change{Position: 7, Nonce: 1}, entry("g", 2, "").Event)
	if found := kept.find(&journalv1.Change{Position: 7, Nonce: 2}); found != nil {
		t.Errorf("got %v", found)
	}
}
