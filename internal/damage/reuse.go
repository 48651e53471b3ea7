package damage

import (
	"errors"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// CleanLogs is a file system on which Pebble never reads the remains of an older log.
//
// Pebble writes a new log over an old one, since a file that does not grow is
// faster to sync. After a crash it reads on from the last batch into whatever
// the file held before, and would replay a caller's text that imitates a chunk.
type CleanLogs struct{ vfs.FS }

// ReuseForWrite erases the old log before it takes the new name.
func (c CleanLogs) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	info, err := c.Stat(old)
	if err != nil {
		return nil, err
	}
	file, err := c.OpenReadWrite(old, category)
	if err != nil {
		return nil, err
	}
	_, err = file.WriteAt(make([]byte, info.Size()), 0)
	err = errors.Join(err, file.SyncData(), file.Close())
	if err != nil {
		return nil, err
	}
	return c.FS.ReuseForWrite(old, name, category)
}

// Open makes Pebble stop after the last batch of a log that an earlier release did not erase.
func (c CleanLogs) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	if !strings.HasSuffix(name, ".log") {
		return c.FS.Open(name, options...)
	}
	log, err := loadLog(c.FS, name)
	if err != nil {
		return nil, err
	}
	if log.hasRemains() {
		_, end, err := log.scan(func(Write) error { return nil })
		if err != nil {
			return nil, err
		}
		if end+kindAt < len(log.content) {
			log.content[end+kindAt] = 0xff // no kind of chunk has this number
		}
	}
	return vfs.NewMemFile(log.content), nil
}
