package journal

import (
	"bytes"
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/sstable/block/blockkind"
	"github.com/cockroachdb/pebble/v2/sstable/colblk"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// tableFile is one of Pebble's .sst files, read without the database.
type tableFile struct{ *sstable.Reader }

// write is a key's setting or deletion. Pebble numbers them all in sequence.
type write struct {
	sequence   uint64
	kind       pebble.InternalKeyKind
	key, value []byte
}

func openTable(files vfs.FS, path string) (tableFile, error) {
	file, err := files.Open(path)
	if err != nil {
		return tableFile{}, err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return tableFile{}, errors.Join(err, file.Close())
	}
	reader, err := sstable.NewReader(context.Background(), readable, pebble.DefaultOptions().MakeReaderOptions())
	if err != nil {
		return tableFile{}, errors.Join(err, readable.Close())
	}
	return tableFile{reader}, nil
}

// nextBlock gives the first key after the block in which a key belongs, or nil
// if the index is damaged or has no such block.
func (t tableFile) nextBlock(key []byte) []byte {
	layout, err := t.Layout()
	if err != nil {
		return nil
	}
	for _, handle := range layout.Index {
		data, err := t.BlockReader().Read(context.Background(), block.NoReadEnv, nil, handle, blockkind.Index, colblk.InitIndexBlockMetadata)
		if err != nil {
			return nil
		}
		var index colblk.IndexIter
		var next []byte
		if index.InitHandle(t.Comparer, data, sstable.NoTransforms) == nil && index.SeekGE(key) {
			next = append(bytes.Clone(index.Separator()), 0)
		}
		_ = index.Close() // releases data, and never fails
		if next != nil {
			return next
		}
	}
	return nil
}

// readTable visits the writes that can be read of a table, and reports whether those are all.
func readTable(files vfs.FS, path string, visit func(write) error) (whole bool, err error) {
	t, err := openTable(files, path)
	if err != nil {
		return false, unlessCorrupt(err)
	}
	defer t.Close() //nolint:errcheck // only read from
	whole = true
	for from := []byte{}; from != nil; from, whole = t.nextBlock(from), false {
		if err = t.scan(&from, visit); !pebble.IsCorruptionError(err) {
			return whole, err
		}
	}
	return false, nil
}

// scan visits the writes from a key on, and moves the key along.
func (t tableFile) scan(from *[]byte, visit func(write) error) error {
	writes, err := t.NewIter(sstable.NoTransforms, nil, nil, sstable.AssertNoBlobHandles)
	if err != nil {
		return err
	}
	defer writes.Close() //nolint:errcheck // it repeats Error
	for w := writes.SeekGE(*from, 0); w != nil; w = writes.Next() {
		*from = append((*from)[:0], w.K.UserKey...)
		value, _, err := w.Value(nil)
		if err == nil {
			err = visit(write{uint64(w.SeqNum()), w.Kind(), w.K.UserKey, value})
		}
		if err != nil {
			return err
		}
	}
	return writes.Error()
}

func unlessCorrupt(err error) error {
	if pebble.IsCorruptionError(err) {
		return nil
	}
	return err
}

// checkTable reads every block of a table, also those that no game needs.
func checkTable(files vfs.FS, path string) error {
	t, err := openTable(files, path)
	if err != nil {
		return err
	}
	return errors.Join(t.ValidateBlockChecksums(), t.Close())
}
