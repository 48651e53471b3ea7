package journal

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
)

// pebbleReader is a [Reader] whose errors wrap actors.ErrDamaged where a file is.
type pebbleReader struct {
	pebble.Reader
	files vfs.FS
}

func (r pebbleReader) Get(key []byte, found func([]byte) error) error {
	value, closer, err := r.Reader.Get(key)
	switch {
	case err == nil:
		return cmp.Or(found(value), closer.Close())
	case errors.Is(err, pebble.ErrNotFound):
		return nil
	case !pebble.IsCorruptionError(err):
		return err
	}
	// The table's filter may show that the damaged block never held the key.
	// If the filter is what is damaged, the block can be read without it.
	for _, seek := range []func(*pebble.Iterator, []byte) bool{(*pebble.Iterator).SeekPrefixGE, (*pebble.Iterator).SeekGE} {
		keys, failure := r.NewIter(&pebble.IterOptions{UseL6Filters: true, UpperBound: layout.Successor(key)})
		if failure != nil {
			return failure
		}
		if seek(keys, key) && bytes.Equal(keys.Key(), key) {
			if value, failure := keys.ValueAndErr(); failure == nil {
				return cmp.Or(found(value), keys.Close())
			}
		}
		if keys.Close() == nil {
			return nil
		}
	}
	return damage.FromPebble(r.files, err)
}

func (r pebbleReader) Scan(from, to []byte, limit int, visit func(key, value []byte) error) error {
	keys, err := r.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: to})
	if err != nil {
		return err
	}
	// No step is taken past the last key wanted, since it could meet another game's damage.
	for step := keys.First; limit > 0 && err == nil && step(); step, limit = keys.Next, limit-1 {
		if value, failure := keys.ValueAndErr(); failure == nil {
			err = visit(keys.Key(), value)
		}
	}
	return cmp.Or(err, damage.FromPebble(r.files, keys.Close()))
}

type pebbleWriter struct {
	pebbleReader
	batch *pebble.Batch
	db    *Database
}

func (w pebbleWriter) Set(key, value []byte) error { return w.batch.Set(key, value, nil) }

func (w pebbleWriter) Delete(key []byte) error {
	w.db.deleted = w.db.deleted || key[0] != 'f' // every timed move deletes a flag
	return w.batch.Delete(key, nil)
}

type pebbleSnapshot struct {
	pebbleReader
	db *Database
}

func (s pebbleSnapshot) Close() error {
	defer s.db.readers.Done()
	defer s.db.snapshots.Add(-1)
	return s.Reader.Close()
}
