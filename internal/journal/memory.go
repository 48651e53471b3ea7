package journal

import (
	"bytes"
	"slices"
)

// Memory is a [Disk] that lasts as long as the process. Each update that
// writes copies its index, so it suits simulations and not servers.
type Memory struct{ durable table }

// Update implements [Disk].
func (m *Memory) Update(change func(Writer) error) error {
	draft := &table{records: m.durable.records}
	if err := change(draft); err != nil {
		return err
	}
	m.durable = table{records: draft.records}
	return nil
}

// Snapshot implements [Disk].
func (m *Memory) Snapshot() (Snapshot, error) { return &table{records: m.durable.records}, nil }

// Room implements [Disk].
func (*Memory) Room() error { return nil }

// Close implements [Disk]. The data stays, for another store to open.
func (*Memory) Close() error { return nil }

type record struct{ key, value []byte }

// table is records in order of key, shared until the first write.
type table struct {
	records []*record
	own     bool
}

func (t *table) search(key []byte) (int, bool) {
	return slices.BinarySearchFunc(t.records, key, func(r *record, key []byte) int { return bytes.Compare(r.key, key) })
}

func (t *table) Get(key []byte, found func([]byte) error) error {
	if i, ok := t.search(key); ok {
		return found(t.records[i].value)
	}
	return nil
}

func (t *table) Scan(from, to []byte, limit int, visit func(key, value []byte) error) error {
	for i, _ := t.search(from); i < len(t.records) && limit > 0 && bytes.Compare(t.records[i].key, to) < 0; i, limit = i+1, limit-1 {
		if err := visit(t.records[i].key, t.records[i].value); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) Set(key, value []byte) error {
	t.splice(key, &record{slices.Clone(key), slices.Clone(value)})
	return nil
}

func (t *table) Delete(key []byte) error {
	t.splice(key)
	return nil
}

func (t *table) splice(key []byte, with ...*record) {
	if !t.own {
		t.records, t.own = slices.Clone(t.records), true
	}
	start, found := t.search(key)
	end := start
	if found {
		end++
	}
	t.records = slices.Replace(t.records, start, end, with...)
}

func (*table) Close() error { return nil }
