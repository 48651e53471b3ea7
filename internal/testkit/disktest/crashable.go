package disktest

import (
	"io"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Crashable is a file system in memory whose power can be cut while it is in use.
//
// Pebble's own takes its read lock twice in Link, Lock and ReuseForWrite. A
// CrashClone that asks for the write lock in between waits for ever, and so does
// every later write. So here those three never run beside a CrashClone.
type Crashable struct {
	*vfs.MemFS
	mu sync.Mutex
}

func NewCrashable() *Crashable { return &Crashable{MemFS: vfs.NewCrashableMem()} }

// CrashClone returns what a loss of power would leave.
func (c *Crashable) CrashClone(config vfs.CrashCloneCfg) *Crashable {
	c.mu.Lock()
	defer c.mu.Unlock()
	return &Crashable{MemFS: c.MemFS.CrashClone(config)}
}

func (c *Crashable) Link(oldName, newName string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.MemFS.Link(oldName, newName)
}

func (c *Crashable) Lock(name string) (io.Closer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.MemFS.Lock(name)
}

func (c *Crashable) ReuseForWrite(oldName, newName string, category vfs.DiskWriteCategory) (vfs.File, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.MemFS.ReuseForWrite(oldName, newName, category)
}
