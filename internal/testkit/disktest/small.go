package disktest

import (
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

// SmallDisk is a file system of a fixed size, on which a test fails if it runs out.
type SmallDisk struct {
	vfs.FS
	files  vfs.FS
	Others atomic.Uint64 // the bytes of other programs
}

const SmallDiskSize = 20 << 20

// NewSmallDisk gives a file system the size SmallDiskSize.
func NewSmallDisk(t *testing.T, files vfs.FS) *SmallDisk {
	d := &SmallDisk{files: files}
	d.FS = errorfs.Wrap(files, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if (op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData) && d.Used() > SmallDiskSize {
			t.Error("the reserve is spent")
		}
		return nil
	}))
	return d
}

func (d *SmallDisk) Used() (bytes uint64) {
	names, _ := d.files.List(StoreDir)
	for _, name := range names {
		if info, err := d.files.Stat(StoreDir + "/" + name); err == nil {
			bytes += uint64(info.Size())
		}
	}
	return bytes + d.Others.Load()
}

func (d *SmallDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	return vfs.DiskUsage{TotalBytes: SmallDiskSize, AvailBytes: SmallDiskSize - min(d.Used(), SmallDiskSize)}, nil
}
