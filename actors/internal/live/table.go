// Package live is a table of the things that are awake, which chooses the ones
// that must sleep: those that have been unused for longest, and never one that is busy.
// It knows no chess, takes no lock and reads no clock.
//
// The table only removes a sleeper and returns it. Its owner must guard the table,
// and must give a thing work under that same lock, so that an idle one stays idle until it is removed.
package live

import (
	"container/list"
	"slices"
	"time"
)

// Table has values by their ids, in the order of their last use.
type Table[V any] struct {
	idle   func(V) bool
	byID   map[string]*entry[V]
	byUse  list.List   // This lists the entries, the most recently used first.
	memory []*entry[V] // These are the entries that have reserved memory.
}

type entry[V any] struct {
	id       string
	value    V
	place    *list.Element
	lastUsed time.Time
	reserved int64
}

// NewTable returns an empty table. A value may sleep only while idle is true of it.
func NewTable[V any](idle func(V) bool) *Table[V] {
	return &Table[V]{idle: idle, byID: map[string]*entry[V]{}}
}

// Len returns the number of values.
func (t *Table[V]) Len() int { return len(t.byID) }

// Find returns the value with an id, or the zero value if there is none.
func (t *Table[V]) Find(id string) (value V) {
	e := t.byID[id]
	if e == nil {
		return value
	}
	return e.value
}

// Add adds a value that is used now. Its id must not be in the table.
func (t *Table[V]) Add(id string, value V, now time.Time) {
	e := &entry[V]{id: id, value: value, lastUsed: now}
	e.place = t.byUse.PushFront(e)
	t.byID[id] = e
}

// Use is Find, and also notes that the value is used now.
func (t *Table[V]) Use(id string, now time.Time) (value V) {
	e := t.byID[id]
	if e == nil {
		return value
	}
	e.lastUsed = now
	t.byUse.MoveToFront(e.place)
	return e.value
}

// Remove removes a value that is in the table, even a busy one, and frees its memory.
func (t *Table[V]) Remove(id string) {
	e := t.byID[id]
	delete(t.byID, id)
	t.byUse.Remove(e.place)
	t.setReserved(e, 0)
}

// RemoveOldest removes the idle value that has been unused for longest, if any is idle.
func (t *Table[V]) RemoveOldest() (sleeper V, found bool) {
	for place := t.byUse.Back(); place != nil; place = place.Prev() {
		e := place.Value.(*entry[V])
		if t.idle(e.value) {
			t.Remove(e.id)
			return e.value, true
		}
	}
	return sleeper, false
}

// RemoveUnusedSince removes the idle values that have not been used after some time.
func (t *Table[V]) RemoveUnusedSince(cutoff time.Time) (sleepers []V) {
	for place := t.byUse.Back(); place != nil; {
		e := place.Value.(*entry[V])
		if e.lastUsed.After(cutoff) {
			break
		}
		place = place.Prev()
		if t.idle(e.value) {
			t.Remove(e.id)
			sleepers = append(sleepers, e.value)
		}
	}
	return sleepers
}

// RemoveAll empties the table, and returns its values, the most recently used first.
func (t *Table[V]) RemoveAll() (all []V) {
	for t.byUse.Len() > 0 {
		e := t.byUse.Front().Value.(*entry[V])
		t.Remove(e.id)
		all = append(all, e.value)
	}
	return all
}

// ReserveMemory sets how many bytes a value in the table holds, and removes other
// idle holders until all fit in the room. If they still do not fit, it refuses
// more than the value had before, unless it is forced.
//
// A value counts for at most half of the room. So one of any size can get in,
// and no one value keeps all the others out.
func (t *Table[V]) ReserveMemory(id string, bytes, room int64, force bool) (sleepers []V, granted bool) {
	own := t.byID[id]
	counted := func(bytes int64) int64 { return min(bytes, max(room/2, 1)) }
	others := slices.DeleteFunc(slices.Clone(t.memory), func(e *entry[V]) bool { return e == own })
	held := counted(bytes)
	for _, other := range others {
		held += counted(other.reserved)
	}
	if held > room {
		slices.SortFunc(others, func(a, b *entry[V]) int { return a.lastUsed.Compare(b.lastUsed) })
	}
	for _, other := range others {
		if held > room && t.idle(other.value) {
			held -= counted(other.reserved)
			t.Remove(other.id)
			sleepers = append(sleepers, other.value)
		}
	}
	granted = force || bytes <= own.reserved || held <= room
	if granted {
		t.setReserved(own, bytes)
	}
	return sleepers, granted
}

func (t *Table[V]) setReserved(e *entry[V], bytes int64) {
	switch {
	case e.reserved == 0 && bytes != 0:
		t.memory = append(t.memory, e)
	case e.reserved != 0 && bytes == 0:
		t.memory = slices.DeleteFunc(t.memory, func(other *entry[V]) bool { return other == e })
	}
	e.reserved = bytes
}
