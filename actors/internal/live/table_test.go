package live

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// newTable has a, b, c and d, which were last used at the seconds 4, 1, 2 and 3.
func newTable(busy string) *Table[string] {
	table := NewTable(func(name string) bool { return !strings.Contains(busy, name) })
	for i, name := range []string{"a", "b", "c", "d"} {
		table.Add(name, name, time.Unix(int64(i), 0))
	}
	table.Use("a", time.Unix(4, 0))
	return table
}

func TestTheOldestIdleValueSleepsFirst(t *testing.T) {
	for busy, want := range map[string]string{"": "b", "b": "c", "bcd": "a", "abcd": ""} {
		table := newTable(busy)
		got, found := table.RemoveOldest()
		if got != want || found != (want != "") || table.Find(got) != "" {
			t.Errorf("with %q busy, %q sleeps, want %q", busy, got, want)
		}
	}
}

func TestASweepSparesTheBusyAndTheRecent(t *testing.T) {
	table := newTable("c")
	got := fmt.Sprint(table.RemoveUnusedSince(time.Unix(3, 0)), table.RemoveAll(), table.Len())
	if got != "[b d] [a c] 0" {
		t.Errorf("the sleepers, the rest and the length are %s", got)
	}
}

func TestReserveMemory(t *testing.T) {
	const room = 100
	for _, test := range []struct {
		name, busy, id string
		bytes          int64
		force          bool
		want           string // This gives the sleepers, the grant, and what the value then holds.
	}{
		{"it fits exactly", "", "d", 10, false, "[] true 10"},
		{"the oldest holder makes room", "", "d", 11, false, "[b] true 11"},
		{"a busy holder stays", "b", "d", 11, false, "[c] true 11"},
		{"a huge value counts as half", "", "d", 1000, false, "[b c] true 1000"},
		{"there is no room", "abc", "d", 11, false, "[] false 0"},
		{"it is forced", "abc", "d", 11, true, "[] true 11"},
		{"its own memory counts once", "", "b", 40, false, "[] true 40"},
	} {
		table := newTable(test.busy)
		for _, holder := range []string{"a", "b", "c"} {
			table.ReserveMemory(holder, 30, room, false)
		}
		sleepers, granted := table.ReserveMemory(test.id, test.bytes, room, test.force)
		got := fmt.Sprint(sleepers, granted, table.byID[test.id].reserved)
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAFullTableLetsAValueShrinkAndFreesWhatIsRemoved(t *testing.T) {
	table := newTable("abcd")
	for _, holder := range []string{"a", "b", "c"} {
		table.ReserveMemory(holder, 50, 100, true)
	}
	_, shrinks := table.ReserveMemory("a", 40, 100, false)
	table.Remove("b")
	_, fits := table.ReserveMemory("d", 10, 100, false)
	if !shrinks || !fits {
		t.Errorf("shrinking is granted: %t; the freed memory is granted: %t", shrinks, fits)
	}
}
