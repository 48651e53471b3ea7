package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Dump calls visit with every key and value of the store at one instant, and
// holds up no write meanwhile. The bytes are valid only inside visit.
func (s *Store) Dump(visit func(key, value []byte) error) error {
	result := make(chan error, 1)
	s.submit(&request{
		read: func(r Reader) error { return r.Scan(nil, lastKey, math.MaxInt, visit) },
		done: func(err error) { result <- err },
	})
	return <-result
}

// WriteBackup makes a new data folder from a dump, which fill writes part by
// part. The folder gets its name only when it is whole.
func WriteBackup(data string, fill func(update func(func(Writer) error) error) error) error {
	data = filepath.Clean(data)
	if files, err := os.ReadDir(data); len(files) > 0 || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return fmt.Errorf("%s already exists: a backup needs a new or empty folder", data)
	}
	parent := filepath.Dir(data)
	if err := makeDurably(vfs.Default, parent); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(parent, filepath.Base(data)+".partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }() // gone already, if all went well
	disk, err := OpenPebble(vfs.Default, partial, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	if err := errors.Join(fill(disk.Update), disk.Close()); err != nil {
		return err
	}
	if err := os.Remove(data); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(partial, data); err != nil {
		return err
	}
	return syncDir(vfs.Default, parent)
}
