package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// A data folder has the store in a folder of its own, which a backup names only once it is whole.
const (
	StoreName   = "journal"
	PartialName = "journal.partial"
	lockName    = "LOCK"
)

func exists(files vfs.FS, path ...string) bool {
	_, err := files.Stat(files.PathJoin(path...))
	return !errors.Is(err, fs.ErrNotExist)
}

// CheckFinished refuses a data folder that holds only a backup that was cut off.
func CheckFinished(files vfs.FS, data string) error {
	if exists(files, data, PartialName) && !exists(files, data, StoreName) {
		return fmt.Errorf("%s holds a backup that was never finished", data)
	}
	return nil
}

var errReadOnly = errors.New("cannot use the data folder")

func lockStore(files vfs.FS, dir string) (io.Closer, error) {
	lock, err := files.Lock(files.PathJoin(dir, lockName))
	if (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) && errors.As(err, new(*fs.PathError)) {
		return nil, fmt.Errorf("%w: %w", errReadOnly, err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock the data folder %s: is another boardd using it? (%w)", files.PathDir(dir), err)
	}
	return lock, nil
}

// WhileStopped keeps servers from a data folder while its store is read, and writes nothing there.
func WhileStopped(files vfs.FS, data string, read func(dir string) error) error {
	dir := files.PathJoin(data, StoreName)
	if err := CheckFinished(files, data); err != nil {
		return err
	}
	if _, err := files.Stat(dir); err != nil {
		return fmt.Errorf("%s is not a data folder of boardd: %w", data, err)
	}
	if !exists(files, dir, lockName) {
		return read(dir) // a server would have made it
	}
	lock, err := lockStore(files, dir)
	if errors.Is(err, errReadOnly) {
		return read(dir)
	} else if err != nil {
		return err
	}
	return errors.Join(read(dir), lock.Close())
}

// makeDurably makes a folder whose name survives a loss of power.
func makeDurably(files vfs.FS, dir string) error {
	parent := files.PathDir(dir)
	if _, err := files.Stat(dir); err == nil || parent == dir {
		return nil
	}
	if err := makeDurably(files, parent); err != nil {
		return err
	}
	if err := files.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return SyncDir(files, parent)
}

// SyncDir makes the names in a folder survive a loss of power.
func SyncDir(files vfs.FS, dir string) error {
	file, err := files.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
