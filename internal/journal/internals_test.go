package journal

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/testkit/disktest"
)

// These tests pin what the store assumes of Pebble, and Pebble does not promise.

// creations is a file system that notes each file that is made on it, and the category of its writes.
type creations struct {
	vfs.FS
	mu    sync.Mutex
	files map[string]vfs.DiskWriteCategory
}

func (c *creations) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files[c.PathBase(name)] = category
	return c.FS.Create(name, category)
}

func TestPebbleNamesItsManifestAndItsCompactionsAsWeExpect(t *testing.T) {
	files := &creations{FS: vfs.NewMem(), files: map[string]vfs.DiskWriteCategory{}}
	db := must(OpenDatabase(files, disktest.StoreDir, quiet))(t)
	for range 2 { // A single table would be moved, and not written again.
		is(t, db.Update(func(w Writer) error { return w.Set([]byte("z"), nil) }), nil)
		is(t, db.Flush(), nil)
	}
	is(t, db.Compact(t.Context(), nil, layout.LastKey, false), nil)
	is(t, db.Close(), nil)

	manifest := must(pebble.Peek(disktest.StoreDir, files))(t).ManifestFilename
	if _, created := files.files[files.PathBase(manifest)]; !created || !strings.HasPrefix(files.PathBase(manifest), manifestPrefix) {
		t.Errorf("the latch would not see the making of %s", manifest)
	}
	if !slices.Contains(slices.Collect(maps.Values(files.files)), compactionCategory) {
		t.Errorf("the throttle would see no compaction in %v", files.files)
	}
}

// A large batch ends its log, and so shares its sync with the log's end mark. The reader of logs
// assumes that a batch of under a quarter of the smallest memory table never does.
func TestPebbleEndsALogOnlyAfterALargeBatch(t *testing.T) {
	for size, wantLogs := range map[int]int{damage.LeastMemTable / 4: 1, damage.LeastMemTable: 2} {
		files := &creations{FS: vfs.NewMem(), files: map[string]vfs.DiskWriteCategory{}}
		db := must(OpenDatabase(files, disktest.StoreDir, quiet, func(o *pebble.Options) { o.MemTableSize = damage.LeastMemTable }))(t)
		is(t, db.Update(func(w Writer) error { return w.Set([]byte("z"), make([]byte, size)) }), nil)
		is(t, db.Close(), nil)
		if logs := damage.Listing(slices.Collect(maps.Keys(files.files))).Named(".log"); len(logs) != wantLogs {
			t.Errorf("a batch of %d bytes leaves the logs %q", size, logs)
		}
	}
}
