package state

import (
	"strconv"
	"testing"
)

func TestVersionsLeaveTheirOriginalAsItWas(t *testing.T) {
	const keys = 200
	all := []Versions{{}}
	for i := range keys {
		all = append(all, all[i].With(strconv.Itoa(i), uint64(i+1)))
	}
	changed := all[keys].With("7", 1000)
	if changed.Get("7") != 1000 || changed.Get("8") != 9 {
		t.Errorf("after one key is set again, two have %d and %d", changed.Get("7"), changed.Get("8"))
	}
	for size, versions := range all {
		for i := range keys {
			var want uint64
			if i < size {
				want = uint64(i + 1)
			}
			got := versions.Get(strconv.Itoa(i))
			if got != want {
				t.Fatalf("among %d keys, key %d has version %d, want %d", size, i, got, want)
			}
		}
	}
}
