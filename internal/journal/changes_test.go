package journal

import (
	"fmt"
	"testing"
	"time"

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
