package damage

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

// Table is one of Pebble's .sst files, read without the database.
type Table struct{ *sstable.Reader }

// OpenTable opens a table, whose end must be whole.
func OpenTable(files vfs.FS, path string) (Table, error) {
	file, err := files.Open(path)
	if err != nil {
		return Table{}, err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return Table{}, errors.Join(err, file.Close())
	}
	reader, err := sstable.NewReader(context.Background(), readable, pebble.DefaultOptions().MakeReaderOptions())
	if err != nil {
		return Table{}, errors.Join(err, readable.Close())
	}
	return Table{reader}, nil
}

// NextBlock gives the first key after the block in which a key belongs, or nil
// if the index is damaged or has no such block.
func (t Table) NextBlock(key []byte) []byte {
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
		_ = index.Close() // Close releases data, and never fails
		if next != nil {
			return next
		}
	}
	return nil
}

// BlockSizes gives the sizes of a table's blocks of writes by their offsets, or none if its index cannot be read.
func BlockSizes(files vfs.FS, path string) map[int]int {
	t, err := OpenTable(files, path)
	if err != nil {
		return nil
	}
	defer t.Close() //nolint:errcheck // the table is only read
	sizes := map[int]int{}
	if layout, err := t.Layout(); err == nil {
		for _, handle := range layout.Data {
			sizes[int(handle.Offset)] = int(handle.Length) + block.TrailerLen
		}
	}
	return sizes
}

// CheckTable reads every block of a table, also those that no game needs.
func CheckTable(files vfs.FS, path string) error {
	t, err := OpenTable(files, path)
	if err != nil {
		return err
	}
	return errors.Join(t.ValidateBlockChecksums(), t.Close())
}
