package journal

import (
	"context"
	"fmt"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
)

const (
	// reserve is the free space kept for deleting games, and for the compactions
	// that give their space back. A small disk keeps an eighth.
	reserve = 128 << 20
	// Deleted games are compacted away at once for this long after space was short.
	shortageLasts = 10 * time.Minute
)

// space gives a disk's free bytes and its reserve. A file system that cannot
// tell is left to fail its writes.
func space(files vfs.FS, dir string) (free, kept uint64) {
	usage, err := files.GetDiskUsage(dir)
	if err != nil {
		return 2 * reserve, reserve
	}
	return usage.AvailBytes, min(reserve, usage.TotalBytes/8)
}

// fitReserve sizes Pebble's files so that its logs and any one compaction fit
// in the reserve. A compaction rewrites the first level, or some ten tables.
func fitReserve(options *pebble.Options, kept uint64) {
	unit, memTable := int64(kept/32), max(kept/32, damage.LeastMemTable)
	options.MemTableSize, options.MaxManifestFileSize, options.LBaseMaxBytes = memTable, int64(memTable), 8*unit
	for level := range options.TargetFileSizes {
		options.TargetFileSizes[level] = min(unit/2<<level, unit)
	}
}

// Room implements [Disk]. Where space is short, it also sets about regaining that of deleted games.
func (p *Pebble) Room() error {
	free, kept := space(p.fs, p.dir)
	if free < 2*kept {
		p.shortAt = time.Now()
	}
	if db := p.open; db != nil && db.deleted && time.Since(p.shortAt) < shortageLasts && db.reclaiming.CompareAndSwap(false, true) {
		ctx, cancel := context.WithCancel(context.Background())
		db.deleted, db.stopReclaiming = false, cancel
		db.readers.Go(func() {
			defer db.reclaiming.Store(false)
			defer cancel()
			if err := db.reclaim(ctx, p.dir); err != nil && ctx.Err() == nil && db.latch.err() == nil {
				p.logger.Warn("cannot regain all the space of deleted games", "error", err.Error())
			}
		})
	}
	if free < kept {
		return fmt.Errorf("%w: the disk is full, with %d KiB left", actors.ErrFull, free>>10)
	}
	return nil
}

// reclaim carries the deletions down to what they delete, which Pebble does
// only as more is written. It goes table by table, to need little space itself.
func (db *Database) reclaim(ctx context.Context, dir string) (err error) {
	levels, err := db.SSTables()
	if err != nil {
		return err
	}
	var ends [][]byte
	for _, table := range levels[len(levels)-1] {
		ends = append(ends, layout.Successor(table.Largest.UserKey))
	}
	var from []byte
	for _, to := range append(ends, layout.LastKey) {
		if db.awaitRoom(ctx, dir); ctx.Err() != nil {
			break
		}
		// A damaged table cannot be compacted, but the others can.
		if failure := db.Compact(ctx, from, to, false); failure != nil {
			err = failure
		}
		from = to
	}
	return err
}

// awaitRoom waits until a compaction, and the flush that it begins with, are likely
// to fit. Other programs may have taken the reserve, and a long read, such as a
// backup, keeps on the disk every table that a compaction replaces.
func (db *Database) awaitRoom(ctx context.Context, dir string) {
	poll(ctx.Done(), func() bool {
		free, kept := space(db.files, dir)
		return free >= kept/4*3 || (free >= kept/4 && db.snapshots.Load() == 0)
	})
}

// throttle is a file system on which compactions leave the last quarter of the
// reserve alone, since a write that fails stops the reads too. They can outrun
// the removal of the tables they replace, and other programs may take space.
type throttle struct {
	vfs.FS
	closing <-chan struct{} // a database that closes waits for its compactions
}

// compactionCategory is the name that Pebble gives to the writes of a compaction, and does not export.
const compactionCategory vfs.DiskWriteCategory = "pebble-compaction"

func (t throttle) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if category == compactionCategory {
		poll(t.closing, func() bool {
			free, kept := space(t.FS, t.PathDir(name))
			return free >= kept/4
		})
	}
	return t.FS.Create(name, category)
}

func poll(stop <-chan struct{}, ready func() bool) {
	for !ready() {
		select {
		case <-stop:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}
