// Package disktest has the disks on which the embedded store is tested: one
// that loses power, one that is small, and a copy of a store's files to harm.
package disktest

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
)

// Data is the data folder on these disks, and StoreDir is the store's folder in it.
const Data, StoreDir = "/data/boardd", "/data/boardd/journal"

// Image is the files of a store.
type Image map[string][]byte

func ImageOf(t *testing.T, files vfs.FS, folder string) Image {
	m := Image{}
	for _, name := range must(files.List(files.PathJoin(folder, "journal")))(t) {
		file := must(files.Open(files.PathJoin(folder, "journal", name)))(t)
		m[name] = must(io.ReadAll(file))(t)
		check(t, file.Close())
	}
	return m
}

func (m Image) Mount(t *testing.T) *vfs.MemFS {
	files := vfs.NewMem()
	check(t, files.MkdirAll(StoreDir, 0o700))
	for name, content := range m {
		file := must(files.Create(files.PathJoin(StoreDir, name), vfs.WriteCategoryUnspecified))(t)
		must(file.Write(slices.Clone(content)))(t)
		check(t, file.Close())
	}
	return files
}

func (m Image) Newest(text string) string {
	names := damage.Listing(slices.Collect(maps.Keys(m))).Named(text)
	return names[len(names)-1]
}

func (m Image) Flipped(name string, at int) Image {
	m = maps.Clone(m)
	m[name] = slices.Clone(m[name])
	m[name][at] ^= 1 << (at % 8)
	return m
}

func (m Image) Cut(name string, size int) Image {
	m = maps.Clone(m)
	m[name] = m[name][:size]
	return m
}

func (m Image) Without(name string) Image {
	m = maps.Clone(m)
	delete(m, name)
	return m
}

// WithBadBlock damages the block of the newest table in which a key is.
func (m Image) WithBadBlock(t *testing.T, key []byte) Image {
	name := m.Newest(".sst")
	file := must(damage.OpenTable(m.Mount(t), StoreDir+"/"+name))(t)
	defer file.Close() //nolint:errcheck // only read from
	blocks, from := must(file.Layout())(t).Data, file.NextBlock(nil)
	for ; bytes.Compare(from, key) <= 0; from = file.NextBlock(from) {
		blocks = blocks[1:]
	}
	return m.Flipped(name, int(blocks[0].Offset)+9)
}

func (m Image) With(name string, parts ...[]byte) Image {
	m = maps.Clone(m)
	m[name] = slices.Concat(parts...)
	return m
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}
