package journal

import (
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/internal/testkit/disktest"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

var crashRounds = flag.Int("crash-rounds", 1, "how often to go through the starts and stops in which the power fails")

func skipUnderRace(t *testing.T) {
	if testkit.Race {
		t.Skip("too slow under the race detector, and shorter tests run the same code")
	}
}

// closeUnsettled closes a store as earlier releases did, with its last changes in the log.
func closeUnsettled(t *testing.T, disk *Pebble) {
	is(t, errors.Join(disk.open.Close(), disk.lock.Close()), nil)
	disk.open, disk.lock = nil, io.NopCloser(nil)
}

// The power fails at each write of starts and stops, and of enough changes to
// reuse logs and compact tables. No such store may be taken for damaged.
func TestNoCrashLooksLikeDamage(t *testing.T) {
	skipUnderRace(t)
	files, random := disktest.NewCrashable(), rand.New(rand.NewPCG(5, 0))
	var mu sync.Mutex
	var acknowledged, reusedLogs atomic.Uint64
	crash := func(op errorfs.Op) error {
		mu.Lock()
		defer mu.Unlock()
		if op.Kind.ReadOrWrite() != errorfs.OpIsWrite || (op.Kind == errorfs.OpFileWrite && strings.HasSuffix(op.Path, ".sst")) {
			return nil
		}
		if op.Kind == errorfs.OpReuseForWrite {
			reusedLogs.Add(1)
		}
		want := acknowledged.Load()
		survivor := files.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * random.IntN(3), RNG: random})
		totals := &journalv1.Totals{}
		opened, err := OpenReadOnly(survivor, disktest.StoreDir)
		if err == nil {
			_, err = layout.Get(opened.DB.Reader(), layout.TotalsKey, totals)
			err = errors.Join(err, opened.DB.Close())
		}
		if totals.Games < want || damage.Is(err) {
			t.Errorf("before %v of %s: %d of %d games are left: %v", op.Kind, op.Path, totals.Games, want, err)
		}
		return nil
	}
	disk := disktest.NewSmallDisk(t, files)
	disk.FS = errorfs.Wrap(files, errorfs.InjectorFunc(crash))
	for round := range 3 * *crashRounds {
		store := onPebble(t, disk)
		for range 20 * (round % 3) {
			is(t, client{store}.createLarge(int(acknowledged.Load())), nil)
			acknowledged.Add(1)
		}
		if round%2 == 1 {
			closeUnsettled(t, store.disk.(*Pebble))
		} else {
			is(t, store.Close(), nil)
		}
	}
	if reusedLogs.Load() == 0 {
		t.Error("no log was reused, so no crash met the remains of one")
	}
}
