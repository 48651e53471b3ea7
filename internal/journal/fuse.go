package journal

import (
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// fuse is a file system that keeps write errors from Pebble, which answers
// them by ending the process, or by panicking with its locks held.
//
// The first error blows the fuse. From then on nothing more reaches the disk,
// just as if the process had been killed there, while Pebble is told that all
// is well and so can be closed. Whoever holds the fuse must disbelieve it, and
// open the files afresh.
type fuse struct {
	vfs.FS
	blown atomic.Pointer[error]
}

func (f *fuse) err() error {
	if err := f.blown.Load(); err != nil {
		return *err
	}
	return nil
}

// try does something to the disk unless the fuse has blown, and reports whether it worked.
func (f *fuse) try(operation func() error) bool {
	if f.err() != nil {
		return false
	}
	err := operation()
	if err != nil {
		f.blown.CompareAndSwap(nil, &err)
	}
	return err == nil
}

func (f *fuse) quietly(operation func() error) error {
	f.try(operation)
	return nil
}

func (f *fuse) open(open func() (vfs.File, error)) (vfs.File, error) {
	var file vfs.File
	if !f.try(func() (err error) { file, err = open(); return err }) {
		file = vfs.NewMemFile(nil)
	}
	return &fusedFile{file, f}, nil
}

func (f *fuse) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := f.open(func() (vfs.File, error) { return f.FS.Create(name, category) })
	// Pebble points its marker at a new MANIFEST before it syncs the folder, so a
	// loss of power could keep the marker alone.
	if strings.HasPrefix(f.PathBase(name), "MANIFEST-") {
		f.try(func() error { return syncDir(f.FS, f.PathDir(name)) })
	}
	return file, err
}

func (f *fuse) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return f.open(func() (vfs.File, error) { return f.FS.ReuseForWrite(old, name, category) })
}

func (f *fuse) OpenReadWrite(name string, category vfs.DiskWriteCategory, options ...vfs.OpenOption) (vfs.File, error) {
	return f.open(func() (vfs.File, error) { return f.FS.OpenReadWrite(name, category, options...) })
}

func (f *fuse) OpenDir(name string) (vfs.File, error) {
	return f.open(func() (vfs.File, error) { return f.FS.OpenDir(name) })
}

// Open fails once the fuse has blown, when a file may be half written.
func (f *fuse) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	if err := f.err(); err != nil {
		return nil, err
	}
	return f.FS.Open(name, options...)
}

func (f *fuse) Link(old, name string) error {
	return f.quietly(func() error { return f.FS.Link(old, name) })
}

func (f *fuse) Rename(old, name string) error {
	return f.quietly(func() error { return f.FS.Rename(old, name) })
}

// Remove passes its errors on: Pebble expects some, and survives the rest.
func (f *fuse) Remove(name string) error {
	if f.err() != nil {
		return nil
	}
	return f.FS.Remove(name)
}

func (f *fuse) RemoveAll(name string) error {
	return f.quietly(func() error { return f.FS.RemoveAll(name) })
}

func (f *fuse) MkdirAll(name string, perm os.FileMode) error {
	return f.quietly(func() error { return f.FS.MkdirAll(name, perm) })
}

// Lock does nothing, because the folder's lock must outlast each opening of it.
func (*fuse) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

type fusedFile struct {
	vfs.File
	fuse *fuse
}

func (f *fusedFile) Write(p []byte) (int, error) {
	return len(p), f.fuse.quietly(func() error { _, err := f.File.Write(p); return err })
}

func (f *fusedFile) WriteAt(p []byte, offset int64) (int, error) {
	return len(p), f.fuse.quietly(func() error { _, err := f.File.WriteAt(p, offset); return err })
}

func (f *fusedFile) Sync() error     { return f.fuse.quietly(f.File.Sync) }
func (f *fusedFile) SyncData() error { return f.fuse.quietly(f.File.SyncData) }

func (f *fusedFile) SyncTo(length int64) (full bool, _ error) {
	f.fuse.try(func() (err error) { full, err = f.File.SyncTo(length); return err })
	return full, nil
}

func (f *fusedFile) Close() error {
	err := f.File.Close()
	return f.fuse.quietly(func() error { return err })
}
