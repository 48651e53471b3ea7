package journal

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/internal/testkit/disktest"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Real games are played while the power is cut again and again. Each copy of
// the disk must hold every move acknowledged before it was taken, and when the
// move in doubt is sent again, hold that once.
func TestPowerLoss(t *testing.T) {
	const games = 8
	system, random := actors.NewSystem(), rand.New(rand.NewPCG(3, 0))
	step := func(gs *actors.Games, game int, version uint64) (uint64, error) {
		id, requestID := fmt.Sprint("g", game), fmt.Sprint("r", version)
		var request proto.Message = &boarddv1.CreateGameRequest{GameId: id, RequestId: requestID, PlayOn: true}
		if version > 1 {
			request = &boarddv1.MakeMoveRequest{GameId: id, RequestId: requestID, Move: []string{"Ng1", "Ng8", "Nf3", "Nf6"}[version%4]}
		}
		response, err := actors.Call[proto.Message](context.Background(), gs, request)
		if err != nil {
			return 0, err
		}
		return response.(interface{ GetGame() *boarddv1.Game }).GetGame().Version, nil
	}

	files := disktest.NewCrashable()
	var acknowledged [games]uint64
	for round := range testkit.Size(9, 30) {
		store := onPebble(t, files)
		config := actors.DefaultConfig(store)
		config.System = system
		gs := actors.New(config)
		for game, want := range acknowledged {
			if _, stored, _ := (client{store}).open(fmt.Sprint("g", game)); stored < want {
				t.Fatalf("round %d: game %d is at version %d, after %d was acknowledged", round, game, stored, want)
			}
		}

		var players sync.WaitGroup
		var progress [games]atomic.Uint64
		var stop atomic.Bool
		moved := make(chan struct{}, 1)
		for game := range games {
			progress[game].Store(acknowledged[game])
			players.Go(func() {
				for version := progress[game].Load() + 1; !stop.Load(); version++ {
					if got, err := step(gs, game, version); err != nil || got != version {
						t.Errorf("round %d: game %d gave version %d for %d: %v", round, game, got, version, err)
					}
					progress[game].Store(version)
					select {
					case moved <- struct{}{}:
					default:
					}
				}
			})
		}
		for range 1 + random.IntN(60) {
			<-moved
		}
		for game := range games {
			acknowledged[game] = progress[game].Load()
		}
		survivor := files.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * (round % 3), RNG: random})
		stop.Store(true)
		players.Wait()
		is(t, gs.Close(t.Context()), nil)
		is(t, store.Close(), nil)
		files = survivor
	}
	if acknowledged == [games]uint64{} {
		t.Error("nothing was played")
	}
}

// failing is a file system whose writes fail from the n-th on.
type failing struct{ left atomic.Int64 }

func (f *failing) String() string { return "failing" }

func (f *failing) MaybeError(op errorfs.Op) error {
	if op.Kind.ReadOrWrite() == errorfs.OpIsWrite && op.Kind != errorfs.OpFileClose && f.left.Add(-1) < 0 {
		return syscall.ENOSPC
	}
	return nil
}

// The disk fails at each write of a run long enough to roll the log and flush a
// table. The process must live, the store must come back by itself, and what
// it acknowledged must then survive a loss of power too.
func TestAFailingDiskLosesNothing(t *testing.T) {
	large := make([]byte, 40<<10)
	for writes := int64(0); writes < 120; writes += testkit.Size[int64](7, 1) {
		files, trouble := disktest.NewCrashable(), &failing{}
		trouble.left.Store(1 << 30)
		store := onPebble(t, errorfs.Wrap(files, trouble))
		store.disk.(*Pebble).reopenEvery = 0
		c := client{store}
		is(t, errOf(c.create("g", "")), nil)
		epoch, acknowledged, err := c.open("g")

		for trouble.left.Store(writes); err == nil; {
			next := entry("g", acknowledged+1, "")
			next.Fingerprint = large
			if _, err = await(func(done func(any, error)) { c.Append(epoch, next, func(err error) { done(nil, err) }) }); err == nil {
				acknowledged++
			}
		}
		is(t, err, syscall.ENOSPC)
		is(t, errOf(await(func(done func(any, error)) { store.Check(func(err error) { done(nil, err) }) })), syscall.ENOSPC)

		trouble.left.Store(1 << 30)
		epoch, stored, err := c.open("g")
		if err != nil || stored < acknowledged || stored > acknowledged+1 {
			t.Fatalf("after %d writes: version %d is stored, and %d acknowledged: %v", writes, stored, acknowledged, err)
		}
		is(t, c.append("g", epoch, stored+1), nil)
		survivor := onPebble(t, files.CrashClone(vfs.CrashCloneCfg{}))
		if _, version, err := (client{survivor}).open("g"); version != stored+1 {
			t.Fatalf("after %d writes and a loss of power: version %d, not %d: %v", writes, version, stored+1, err)
		}
		is(t, errors.Join(store.Close(), survivor.Close()), nil)
	}
}

func TestAFullDiskRefusesChangesAndTakesDeletions(t *testing.T) {
	files := vfs.NewMem()
	c := client{onPebble(t, files)}
	is(t, errOf(c.create("g", "made")), nil)
	files.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: reserve - 1, TotalBytes: 100 * reserve})
	epoch, _, err := c.open("g")
	is(t, err, nil)
	is(t, c.append("g", epoch, 2), actors.ErrFull)
	is(t, errOf(c.create("h", "")), actors.ErrFull)
	is(t, errOf(c.create("g", "made")), actors.ErrExists)
	is(t, errOf(c.delete("g", "", nil)), nil)
	files.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: reserve - 1, TotalBytes: 2 * reserve}) // a small disk, half empty
	is(t, errOf(c.create("h", "")), nil)
}

// BenchmarkStart shows that the time to start does not grow with the games stored.
func BenchmarkStart(b *testing.B) {
	for _, games := range []int{100, 200_000} {
		folder := b.TempDir()
		open := func() *Store {
			disk, err := OpenPebble(vfs.Default, folder, quiet)
			if err != nil {
				b.Fatal(err)
			}
			store, err := New(disk, Options{})
			if err != nil {
				b.Fatal(err)
			}
			return store
		}
		store := open()
		var fillers sync.WaitGroup
		for filler := range 100 {
			fillers.Go(func() {
				for i := range games / 100 {
					_, _ = client{store}.create(fmt.Sprint(filler, "-", i), "")
				}
			})
		}
		fillers.Wait()
		b.Run(fmt.Sprint(games, " games"), func(b *testing.B) {
			for b.Loop() {
				_ = store.Close()
				store = open()
			}
		})
		_ = store.Close()
	}
}
