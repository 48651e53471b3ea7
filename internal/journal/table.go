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

// blockSizes gives the sizes of a table's blocks of writes by their offsets, or none if its index cannot be read.
func blockSizes(files vfs.FS, path string) map[int]int {
	t, err := openTable(files, path)
	if err != nil {
		return nil
	}
	defer t.Close() //nolint:errcheck // only read from
	sizes := map[int]int{}
	if layout, err := t.Layout(); err == nil {
		for _, handle := range layout.Data {
			sizes[int(handle.Offset)] = int(handle.Length) + block.TrailerLen
		}
	}
	return sizes
}

// checkTable reads every block of a table, also those that no game needs.
func checkTable(files vfs.FS, path string) error {
	t, err := openTable(files, path)
	if err != nil {
		return err
	}
	return errors.Join(t.ValidateBlockChecksums(), t.Close())
}
