package journal

import (
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// errorLatch is a file system that keeps write errors from Pebble, which answers
// them by ending the process, or by panicking with its locks held.
//
// The first error sets the latch. From then on nothing more reaches the disk,
// just as if the process had been killed there, while Pebble is told that all
// is well and so can be closed. Whoever holds the latch must ask it for the
// error, and then open the files afresh.
type errorLatch struct {
	vfs.FS
	first atomic.Pointer[error]
}

func (l *errorLatch) err() error {
	if err := l.first.Load(); err != nil {
		return *err
	}
	return nil
}

// try does something to the disk unless the latch is set, and reports whether it worked.
func (l *errorLatch) try(operation func() error) bool {
	if l.err() != nil {
		return false
	}
	err := operation()
	if err != nil {
		l.first.CompareAndSwap(nil, &err)
	}
	return err == nil
}

func (l *errorLatch) quietly(operation func() error) error {
	l.try(operation)
	return nil
}

func (l *errorLatch) open(open func() (vfs.File, error)) (vfs.File, error) {
	var file vfs.File
	opened := l.try(func() (err error) {
		file, err = open()
		return err
	})
	if !opened {
		file = vfs.NewMemFile(nil)
	}
	return &latchedFile{file, l}, nil
}

const manifestPrefix = "MANIFEST-"

func (l *errorLatch) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := l.open(func() (vfs.File, error) { return l.FS.Create(name, category) })
	// Pebble points its marker at a new MANIFEST before it syncs the folder, so a
	// loss of power could keep the marker alone.
	if strings.HasPrefix(l.PathBase(name), manifestPrefix) {
		l.try(func() error { return SyncDir(l.FS, l.PathDir(name)) })
	}
	return file, err
}

func (l *errorLatch) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return l.open(func() (vfs.File, error) { return l.FS.ReuseForWrite(old, name, category) })
}

func (l *errorLatch) OpenReadWrite(name string, category vfs.DiskWriteCategory, options ...vfs.OpenOption) (vfs.File, error) {
	return l.open(func() (vfs.File, error) { return l.FS.OpenReadWrite(name, category, options...) })
}

func (l *errorLatch) OpenDir(name string) (vfs.File, error) {
	return l.open(func() (vfs.File, error) { return l.FS.OpenDir(name) })
}

// Open fails once the latch is set, when a file may be half written.
func (l *errorLatch) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	if err := l.err(); err != nil {
		return nil, err
	}
	return l.FS.Open(name, options...)
}

func (l *errorLatch) Link(old, name string) error {
	return l.quietly(func() error { return l.FS.Link(old, name) })
}

func (l *errorLatch) Rename(old, name string) error {
	return l.quietly(func() error { return l.FS.Rename(old, name) })
}

// Remove passes its errors on: Pebble expects some, and survives the rest.
func (l *errorLatch) Remove(name string) error {
	if l.err() != nil {
		return nil
	}
	return l.FS.Remove(name)
}

func (l *errorLatch) RemoveAll(name string) error {
	return l.quietly(func() error { return l.FS.RemoveAll(name) })
}

func (l *errorLatch) MkdirAll(name string, perm os.FileMode) error {
	return l.quietly(func() error { return l.FS.MkdirAll(name, perm) })
}

// Lock does nothing, because the folder's lock must outlast each opening of it.
func (*errorLatch) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

type latchedFile struct {
	vfs.File
	latch *errorLatch
}

func (f *latchedFile) Write(p []byte) (int, error) {
	return len(p), f.latch.quietly(func() error { _, err := f.File.Write(p); return err })
}

func (f *latchedFile) WriteAt(p []byte, offset int64) (int, error) {
	return len(p), f.latch.quietly(func() error { _, err := f.File.WriteAt(p, offset); return err })
}

func (f *latchedFile) Sync() error     { return f.latch.quietly(f.File.Sync) }
func (f *latchedFile) SyncData() error { return f.latch.quietly(f.File.SyncData) }

func (f *latchedFile) SyncTo(length int64) (full bool, _ error) {
	f.latch.try(func() (err error) { full, err = f.File.SyncTo(length); return err })
	return full, nil
}

func (f *latchedFile) Close() error {
	err := f.File.Close()
	return f.latch.quietly(func() error { return err })
}
