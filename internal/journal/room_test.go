package journal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/internal/testkit/disktest"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func (c client) entries(id string) ([]*journalv1.Entry, error) {
	return await(func(done func([]*journalv1.Entry, error)) { c.Read(id, 1, layout.NoLimit, done) })
}

func (c client) check() error {
	return errOf(await(func(done func(any, error)) { c.Journal.(*Store).Check(func(err error) { done(nil, err) }) }))
}

func longID(n int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n))) }

// createLarge stores a game of 16 KiB that does not compress.
func (c client) createLarge(n int) error {
	first := entry(longID(n), 1, "made")
	text := make([]byte, 16<<10)
	random := rand.New(rand.NewPCG(uint64(n), 0))
	for i := range text {
		text[i] = byte(random.IntN(128))
	}
	first.Score = string(text)
	return errOf(await(func(done func(*journalv1.Entry, error)) { c.Create(first, done) }))
}

func TestDeletingGamesFreesAFullDisk(t *testing.T) {
	skipUnderRace(t)
	synctest.Test(t, func(t *testing.T) {
		disk := disktest.NewSmallDisk(t, vfs.NewMem())
		c, games := client{onPebble(t, disk)}, 0
		fill := func() {
			for c.check() == nil {
				if err := c.createLarge(games); err == nil {
					games++
				} else {
					is(t, err, actors.ErrFull)
					synctest.Wait() // for the compactions, which hold space while they run
				}
				synctest.Wait()
			}
		}
		probe := func() (err error) {
			for range 3 { // as the health check does, which may find a compaction under way
				time.Sleep(time.Second)
				err = c.check()
			}
			return err
		}
		remove := func(from, to int) {
			for n := from; n < to; n++ {
				must(c.delete(longID(n), "unmade", nil))(t)
			}
		}
		if fill(); games < 900 {
			t.Fatalf("only %d games fit", games)
		}

		// A backup that stalls keeps every table that it began with on the disk.
		stalled, end := context.WithCancel(t.Context())
		go func() {
			_ = c.Journal.(*Store).View(func(r Reader) error {
				return r.Scan(nil, layout.LastKey, layout.NoLimit, func(_, _ []byte) error { <-stalled.Done(); return layout.ErrEnough })
			})
		}()
		synctest.Wait()
		remove(0, 50)
		_ = probe()
		end()
		is(t, probe(), nil)

		fill()
		remove(50, games)
		if is(t, probe(), nil); disk.Used() > disktest.SmallDiskSize/10 {
			t.Errorf("%d bytes are still used", disk.Used())
		}
	})
}

func TestCompactionsWaitForReplacedTablesToGo(t *testing.T) {
	testkit.OnlyLong(t, "fills a disk, as the test of deletions does")
	skipUnderRace(t)
	synctest.Test(t, func(t *testing.T) {
		disk := disktest.NewSmallDisk(t, vfs.NewMem())
		var slow atomic.Bool
		c, games := client{onPebble(t, errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if op.Kind == errorfs.OpRemove && strings.HasSuffix(op.Path, ".sst") && slow.Load() {
				time.Sleep(10 * time.Millisecond)
			}
			return nil
		})))}, 0
		for ; c.createLarge(games) == nil; games++ {
			synctest.Wait()
		}
		slow.Store(true)
		for n := 0; n < games; n += 5 { // so that most of each table is written again
			must(c.delete(longID(n), "unmade", nil))(t)
		}
		for range 2 { // a check sets about what was deleted since the last compactions began
			_ = c.check()
			time.Sleep(time.Minute)
		}
		is(t, c.check(), nil)
		slow.Store(false)
	})
}

func TestADiskThatOthersHaveFilledIsStillRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := disktest.NewSmallDisk(t, vfs.NewMem())
		c := client{onPebble(t, disk)}
		is(t, c.createLarge(0), nil)
		disk.Others.Store(disktest.SmallDiskSize - disk.Used())
		is(t, c.check(), actors.ErrFull)
		synctest.Wait()
		must(c.entries(longID(0)))(t)
		disk.Others.Store(0)
		is(t, c.check(), nil)
	})
}

func TestAFullDiskIsNotWrittenToByReadersOrClocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &fullDisk{}
		store := newStore(t, disk)
		c := client{store}
		must(c.create("g", ""))(t)
		must(c.create("gone", "made"))(t)
		must(c.delete("gone", "unmade", nil))(t)
		first, _, _ := c.open("g")
		timed := entry("g", 2, "")
		timed.FlagNanos = int64(time.Hour)
		must(await(func(done func(any, error)) { c.Append(first, timed, func(err error) { done(nil, err) }) }))(t)
		look := func() {
			time.Sleep(time.Second)
			is(t, c.check(), actors.ErrFull)
			must(await(func(done func(any, error)) { c.Flags(func(_ []string, _ time.Duration, err error) { done(nil, err) }) }))(t)
		}
		disk.full = true
		look()
		disk.updates = 0
		second, _, _ := c.open("g")
		third, _, _ := c.open("g")
		if look(); disk.updates != 0 {
			t.Errorf("%d writes", disk.updates)
		}
		time.Sleep(tombstoneLife)
		if look(); disk.updates != 1 {
			t.Error("the old tombstones are still there")
		}

		// The epochs fence all the same, also once they are forgotten.
		disk.full = false
		is(t, c.append("g", first, 3), actors.ErrFenced)
		is(t, c.append("g", second, 3), actors.ErrFenced)
		store.forgetHeads()
		is(t, c.append("g", first, 3), actors.ErrFenced)
		fourth, _, _ := c.open("g")
		is(t, c.append("g", third, 3), actors.ErrFenced)
		is(t, c.append("g", fourth, 3), nil)
	})
}

// fullDisk counts the updates that write.
type fullDisk struct {
	Memory
	full    bool
	updates int
}

func (d *fullDisk) Room() error {
	if d.full {
		return actors.ErrFull
	}
	return nil
}

func (d *fullDisk) Update(change func(Writer) error) error {
	return d.Memory.Update(func(w Writer) error {
		watched := &watchedWriter{Writer: w}
		err := change(watched)
		if watched.written {
			d.updates++
		}
		return err
	})
}

func TestABatchCannotJumpIntoTheReserve(t *testing.T) {
	var serve func()
	disk := &fullDisk{}
	store, stored := must(New(disk, Options{Go: func(f func()) { serve = f }}))(t), 0
	for n := range 10 {
		first := entry(fmt.Sprint(n), 1, "")
		first.Score = strings.Repeat("x", maxBatchBytes/2)
		store.Create(first, func(_ *journalv1.Entry, err error) {
			if disk.full = true; !errors.Is(err, actors.ErrFull) {
				stored++
			}
		})
	}
	if serve(); stored != 2 {
		t.Errorf("%d games were stored", stored)
	}
}
