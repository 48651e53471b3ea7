package rescue

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/internal/testkit/disktest"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var damageRounds = flag.Int("damage-rounds", 1, "how often to harm each file of a store in each way")

// library is the games of a store: their entries, by id.
type library map[string][]*journalv1.Entry

// play makes real games, from one number to another, and moves in some earlier ones.
func play(t *testing.T, store *journal.Store, from, to int) {
	games := actors.New(actors.DefaultConfig(store))
	call := func(request proto.Message) { must(actors.Call[proto.Message](t.Context(), games, request))(t) }
	for n := from; n < to; n++ {
		call(&boarddv1.CreateGameRequest{GameId: longID(n), RequestId: "made"})
		call(&boarddv1.MakeMoveRequest{GameId: longID(n), Move: "e4"})
		if n%10 == 0 && from > 0 {
			call(&boarddv1.MakeMoveRequest{GameId: longID(n - from), Move: "c5"})
			call(&boarddv1.DeleteGameRequest{GameId: longID(n - from + 1), RequestId: "unmade"})
		}
	}
	is(t, games.Close(t.Context()), nil)
}

func (c client) entries(id string) ([]*journalv1.Entry, error) {
	return await(func(done func([]*journalv1.Entry, error)) { c.Read(id, 1, layout.NoLimit, done) })
}

func (c client) ids() (ids []string, err error) {
	for cursor, first := uint64(0), true; err == nil && (first || cursor != 0); first = false {
		cursor, err = await(func(done func(uint64, error)) {
			c.List(cursor, 50, filter{}, func(games []*boarddv1.Game, next uint64, err error) {
				for _, game := range games {
					ids = append(ids, game.Id)
				}
				done(next, err)
			})
		})
	}
	return ids, err
}

func libraryOf(t *testing.T, store *journal.Store) library {
	l := library{}
	for _, id := range must(client{store}.ids())(t) {
		l[id] = must(client{store}.entries(id))(t)
	}
	return l
}

func sameEntries(a, b []*journalv1.Entry) bool {
	return slices.EqualFunc(a, b, func(a, b *journalv1.Entry) bool { return proto.Equal(a, b) })
}

// damagedIn gives the games that answer as damaged. All others must be whole.
func (l library) damagedIn(t *testing.T, store *journal.Store) (damaged []string) {
	t.Helper()
	for _, id := range slices.Sorted(maps.Keys(l)) {
		if entries, err := (client{store}).entries(id); damage.Is(err) {
			damaged = append(damaged, id)
		} else if err != nil || !sameEntries(entries, l[id]) {
			t.Fatalf("%s has %d of %d entries: %v", id, len(entries), len(l[id]), err)
		}
	}
	return damaged
}

func openAt(t *testing.T, files vfs.FS, folder string) *journal.Store {
	return newStore(t, must(journal.OpenPebble(files, folder, quiet))(t))
}

// samples is one set of games, stored in every way.
type samples struct {
	games                                  library
	stopped, backup, oldStopped, oldBackup disktest.Image
}

var (
	sampling sync.Once
	sample   samples
)

func sampled(t *testing.T) samples {
	sampling.Do(func() {
		files := vfs.NewMem()
		store := onPebble(t, files)
		play(t, store, 0, 90)
		is(t, store.Close(), nil)
		store = newStore(t, openUnsettled(t, files, disktest.Data))
		play(t, store, 90, 150)
		sample.games = libraryOf(t, store)
		must(WriteBackup(t.Context(), files, "/backup", dumpOf(store)))(t)
		old := &batcher{disk: openUnsettled(t, files, "/old")}
		is(t, errors.Join(Dump(store, old.set), old.flush(), old.disk.Close(), store.Close()), nil)
		sample.backup, sample.oldBackup, sample.oldStopped = disktest.ImageOf(t, files, "/backup"), disktest.ImageOf(t, files, "/old"), disktest.ImageOf(t, files, disktest.Data)

		files = sample.oldStopped.Mount(t)
		is(t, onPebble(t, files).Close(), nil)
		sample.stopped = disktest.ImageOf(t, files, disktest.Data)
	})
	return sample
}

func despiteDamage(store *journal.Store) func(func(key, value []byte) error) error {
	return func(set func(key, value []byte) error) error {
		if err := Dump(store, set); !damage.Is(err) {
			return err
		}
		return nil
	}
}

// judge holds a harmed store to the promise, and says which way it was kept.
func (l library) judge(t *testing.T, harmed disktest.Image) string {
	t.Helper()
	files := harmed.Mount(t)
	report := must(Save(t.Context(), files, disktest.Data, "/saved"))(t)
	saved := libraryOf(t, openAt(t, files, "/saved"))
	disk, err := journal.OpenPebble(files, disktest.Data, quiet)
	if (err != nil) != (report.Refusal != "") {
		t.Fatalf("the server says %v, and verify %q", err, report.Refusal)
	}
	if err != nil {
		is(t, err, actors.ErrDamaged)
		if !maps.EqualFunc(disktest.ImageOf(t, files, disktest.Data), harmed, bytes.Equal) {
			t.Fatal("the refused store was changed")
		}
		for id, entries := range saved {
			if all := l[id]; all != nil && !sameEntries(entries, all[:len(entries)]) {
				t.Fatalf("%s was saved with moves that it never had", id)
			}
		}
		if maps.EqualFunc(saved, l, sameEntries) {
			return "refused, and all saved"
		}
		return "refused"
	}

	store := newStore(t, disk)
	damaged := l.damagedIn(t, store)
	var named []string
	for _, game := range report.Damaged {
		if named = append(named, game.ID); !slices.Contains(damaged, game.ID) {
			t.Fatalf("verify names a game that is served: %v", game)
		}
	}
	if len(named) != len(damaged) && len(report.Records) == 0 {
		t.Fatalf("verify names %d of %d damaged games", len(named), len(damaged))
	}
	listed, err := client{store}.ids()
	if (err == nil && len(listed) != len(l)) || (err != nil && !damage.Is(err)) {
		t.Fatalf("%d of %d games are listed: %v", len(listed), len(l), err)
	}
	must(WriteBackup(t.Context(), files, "/backup", despiteDamage(store)))(t)
	backup := client{openAt(t, files, "/backup")}
	for id, want := range l {
		healthy := !slices.Contains(damaged, id)
		if (healthy || saved[id] != nil) && !sameEntries(saved[id], want) {
			t.Fatalf("%s was saved with %d of %d entries", id, len(saved[id]), len(want))
		}
		if got, err := backup.entries(id); (healthy || err == nil) && !sameEntries(got, want) {
			t.Fatalf("the backup has %d of %d entries of %s: %v", len(got), len(want), id, err)
		}
	}
	if len(damaged) > 0 {
		return "some games damaged"
	}
	return "whole"
}

func TestHarmToAnyFileIsHarmlessOrRefusedOrNamed(t *testing.T) {
	skipUnderRace(t)
	s, outcomes := sampled(t), map[string]int{}
	images := map[string]disktest.Image{"stopped": s.stopped}
	if testkit.Long() {
		images["backup"], images["old stopped"], images["old backup"] = s.backup, s.oldStopped, s.oldBackup
	}
	for kind, m := range images {
		random := rand.New(rand.NewPCG(13, uint64(len(kind))))
		for _, name := range slices.Sorted(maps.Keys(m)) {
			harms := map[string]disktest.Image{"removed": m.Without(name)}
			for range min(len(m[name]), *damageRounds) {
				at := random.IntN(len(m[name]))
				harms[fmt.Sprint("flipped at ", at)] = m.Flipped(name, at)
				// Only this cannot be told from a crash.
				if kind != "old stopped" || name != m.Newest(".log") {
					harms[fmt.Sprint("cut at ", at)] = m.Cut(name, at)
				}
			}
			for harm, harmed := range harms {
				t.Run(fmt.Sprint(kind, "/", name, "/", harm), func(t *testing.T) {
					outcome := s.games.judge(t, harmed)
					if outcomes[outcome]++; outcome == "refused" && !strings.HasSuffix(name, ".sst") && !strings.HasSuffix(name, ".log") {
						t.Error("not all was saved, though the file holds no game")
					}
				})
			}
		}
	}
	t.Log(outcomes)
}

func TestHarmAnywhereInTheManifestLosesNothing(t *testing.T) {
	skipUnderRace(t)
	s := sampled(t)
	for _, m := range []disktest.Image{s.stopped, s.oldStopped} {
		name := m.Newest("MANIFEST-")
		for at := range m[name] {
			for _, harmed := range []disktest.Image{m.Flipped(name, at), m.Cut(name, at)} {
				if disk, err := journal.OpenPebble(harmed.Mount(t), disktest.Data, quiet); err != nil {
					is(t, err, actors.ErrDamaged)
				} else if store := newStore(t, disk); len(s.games.damagedIn(t, store)) > 0 || store.Close() != nil {
					t.Fatalf("harm at byte %d damages games", at)
				}
			}
		}
	}
}

func TestACrashMayTearOnlyTheLastBatch(t *testing.T) {
	s := sampled(t)
	log := s.oldStopped.Newest(".log")
	const endMark = 11 // bytes
	size := len(s.oldStopped[log]) - endMark
	crashed := s.oldStopped.Cut(log, size)
	for _, harmed := range []disktest.Image{crashed.Flipped(log, 30), crashed.Flipped(log, size-2000), s.oldStopped.Flipped(log, size-5)} {
		if _, err := journal.OpenPebble(harmed.Mount(t), disktest.Data, quiet); !damage.Is(err) || !strings.Contains(err.Error(), log) {
			t.Errorf("got %v", err)
		}
	}
	if games := libraryOf(t, onPebble(t, crashed.Cut(log, size-5).Mount(t))); len(games) != len(s.games) {
		t.Errorf("%d of %d games are left", len(games), len(s.games))
	}
	for want, files := range map[string]disktest.Image{log: crashed.Cut(log, size-5), "": s.backup} {
		if report := must(Verify(t.Context(), files.Mount(t), disktest.Data))(t); !report.Whole() || report.Unfinished != want {
			t.Errorf("%+v", report)
		}
	}
}

func TestADamagedBlockStaysSmall(t *testing.T) {
	testkit.RaceOnlyLong(t, "reads every game of several damaged stores")
	s := sampled(t)
	id := slices.Sorted(maps.Keys(s.games))[len(s.games)/2]
	for name, c := range map[string]struct {
		key         []byte
		least, most int // games that are damaged
	}{
		"entries": {layout.EntryKey(id, 2), 1, 10}, "heads": {layout.HeadKey(id), 1, 70}, "list": {layout.ListKey(200), 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			if name != "heads" {
				testkit.OnlyLong(t, "repeats the steps of the case for heads")
				skipUnderRace(t)
			}
			harmed := s.backup.WithBadBlock(t, c.key)
			s.games.judge(t, harmed)
			files := harmed.Mount(t)
			report := must(Save(t.Context(), files, disktest.Data, "/saved"))(t)
			if saved := libraryOf(t, openAt(t, files, "/saved")); len(report.Files) != 1 || (name != "entries" && len(saved) != len(s.games)) {
				t.Errorf("%d games were saved, and the damaged files are %q", len(saved), report.Files)
			}

			store := onPebble(t, files)
			j, damaged := client{store}, s.games.damagedIn(t, store)
			if len(damaged) < c.least || len(damaged) > c.most || len(must(j.ids())(t)) != len(s.games) {
				t.Fatalf("%d games are damaged, and %d listed", len(damaged), len(must(j.ids())(t)))
			}
			var all sync.WaitGroup
			for id := range s.games {
				all.Go(func() { // so that healthy and damaged games share batches
					epoch, version, err := j.open(id)
					if err == nil {
						next := &journalv1.Entry{Event: &boarddv1.GameEvent{Game: proto.CloneOf(s.games[id][version-1].Event.Game)}}
						next.Event.Game.Version++
						_, err = await(func(done func(any, error)) { j.Append(epoch, next, func(err error) { done(nil, err) }) })
					}
					if damage.Is(err) != slices.Contains(damaged, id) || (err != nil && !damage.Is(err)) {
						t.Errorf("%s: %v", id, err)
					}
				})
			}
			all.Wait()
			for _, id := range damaged {
				must(j.delete(id, "", nil))(t)
				is(t, errOf(j.entries(id)), actors.ErrNotFound)
			}
			if left := len(s.games) - len(damaged); len(must(j.ids())(t)) != left || must(await(j.Count))(t) != uint64(left) {
				t.Errorf("%d games are listed, and not %d", len(must(j.ids())(t)), left)
			}
			if after := must(WriteBackup(t.Context(), files, "/after", despiteDamage(store)))(t); !after.Whole() {
				t.Errorf("a backup still has damage: %+v", after)
			}
			must(j.create(id+"0", ""))(t)
			for _, id := range damaged {
				must(j.create(id, ""))(t)
				must(j.entries(id))(t)
			}
		})
	}
}

func TestATableThatLostItsEndKeepsItsGames(t *testing.T) {
	s := sampled(t)
	name := s.backup.Newest(".sst")
	if got := s.games.judge(t, s.backup.Cut(name, len(s.backup[name])-100)); got != "refused, and all saved" {
		t.Error(got)
	}
}

func TestAListThatMayLackGamesEndsInAnError(t *testing.T) {
	skipUnderRace(t)
	s := sampled(t)
	harmed := s.backup.WithBadBlock(t, layout.ListKey(200))
	name := harmed.Newest(".sst")
	for at, b := range s.backup.WithBadBlock(t, layout.HeadKey("8"))[name] {
		harmed[name][at] ^= b ^ s.backup[name][at]
	}
	s.games.judge(t, harmed)
	if ids, err := (client{onPebble(t, harmed.Mount(t))}).ids(); !damage.Is(err) || len(ids) < len(s.games)/2 {
		t.Errorf("%d games, and then %v", len(ids), err)
	}
}

func TestADamagedBlockIsReadOnce(t *testing.T) {
	var reads atomic.Int64
	counting := errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileReadAt {
			reads.Add(1)
		}
		return nil
	})
	s := sampled(t)
	id := slices.Max(slices.Collect(maps.Keys(s.games)))
	c := client{onPebble(t, errorfs.Wrap(s.backup.WithBadBlock(t, layout.HeadKey(id)).Mount(t), counting))}
	for reads.Store(0); reads.Load() == 0; {
		is(t, errOf(c.entries(id)), actors.ErrDamaged)
	}
	for range 200 {
		is(t, errOf(c.entries(id)), actors.ErrDamaged)
	}
	if reads.Load() > 50 {
		t.Errorf("%d reads", reads.Load())
	}
}

func TestVerifyReplays(t *testing.T) {
	s := sampled(t)
	files, id := s.backup.Mount(t), longID(2)
	disk := must(journal.OpenPebble(files, disktest.Data, quiet))(t)
	illegal := proto.CloneOf(s.games[id][1])
	illegal.Event.Move.ToSquare = "e5"
	is(t, disk.Update(func(w journal.Writer) error { return layout.Put(w, layout.EntryKey(id, 2), illegal) }), nil)
	if _, err := Verify(t.Context(), files, disktest.Data); err == nil || !strings.Contains(err.Error(), "another boardd") {
		t.Errorf("verifying a store in use gives %v", err)
	}
	is(t, disk.Close(), nil)
	if report := must(Verify(t.Context(), files, disktest.Data))(t); len(report.Damaged) != 1 || report.Damaged[0].ID != id || report.Healthy != len(s.games)-1 {
		t.Errorf("%+v", report)
	}
}

func TestANewerFormatIsLeftAsItWas(t *testing.T) {
	files := vfs.NewMem()
	disk := must(journal.OpenPebble(files, disktest.Data, quiet))(t)
	is(t, errors.Join(disk.Update(func(w journal.Writer) error { return w.Set(layout.FormatKey, fmt.Append(nil, layout.Format+1)) }), disk.Close()), nil)
	before := disktest.ImageOf(t, files, disktest.Data)
	for _, err := range []error{errOf(journal.OpenPebble(files, disktest.Data, quiet)), errOf(Save(t.Context(), files, disktest.Data, "/saved"))} {
		if !strings.Contains(fmt.Sprint(err), "use a newer boardd") || !maps.EqualFunc(disktest.ImageOf(t, files, disktest.Data), before, bytes.Equal) {
			t.Errorf("got %v", err)
		}
	}
}

func TestABackupIsWholeOrNothing(t *testing.T) {
	files := disktest.NewCrashable()
	var interrupted *disktest.Crashable
	_, err := WriteBackup(t.Context(), files, disktest.Data, func(func(key, value []byte) error) error {
		interrupted = files.CrashClone(vfs.CrashCloneCfg{})
		return io.ErrUnexpectedEOF
	})
	if is(t, err, io.ErrUnexpectedEOF); exists(files) {
		t.Error("the folder is left")
	}
	if _, err := journal.OpenPebble(interrupted, disktest.Data, quiet); !strings.Contains(fmt.Sprint(err), "never finished") {
		t.Errorf("got %v", err)
	}
	_, err = WriteBackup(t.Context(), forgetful{files}, disktest.Data, dumpOf(onPebble(t, sampled(t).backup.Mount(t))))
	if !strings.Contains(fmt.Sprint(err), "does not give back") || exists(files) {
		t.Errorf("got %v", err)
	}
}

// forgetful is a file system that spoils a byte in the middle of each table.
type forgetful struct{ vfs.FS }

type forgetfulFile struct {
	vfs.File
	writes int
}

func (f forgetful) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := f.FS.Create(name, category)
	if err != nil || !strings.HasSuffix(name, ".sst") {
		return file, err
	}
	return &forgetfulFile{File: file}, nil
}

func (f *forgetfulFile) Write(p []byte) (int, error) {
	if f.writes++; f.writes == 3 {
		p[0] ^= 1
	}
	return f.File.Write(p)
}

func exists(files vfs.FS) bool {
	_, err := files.Stat(disktest.Data)
	return !errors.Is(err, fs.ErrNotExist)
}

func TestADamagedTableDoesNotStopTheWriting(t *testing.T) {
	s := sampled(t)
	files := s.backup.WithBadBlock(t, layout.HeadKey("8")).Mount(t)
	c := client{onPebble(t, disktest.NewSmallDisk(t, files))}
	for n := range 400 { // some 60 tables, each of which overlaps the damaged one
		if err := c.createLarge(1000 + n); !damage.Is(err) {
			is(t, err, nil)
		}
	}
	if _, err := files.Stat(files.PathJoin(disktest.StoreDir, s.backup.Newest(".sst"))); err != nil {
		t.Error("the damage was compacted away")
	}
}

func TestACursorIsLostInABackup(t *testing.T) {
	options := journal.Options{Now: func() time.Time { return time.Unix(1e9, 0) }}
	create := func(c client, prefix string, games int) {
		for n := range games {
			must(c.create(fmt.Sprint(prefix, n), ""))(t)
		}
	}
	store := must(journal.New(&journal.Memory{}, options))(t)
	c := client{store}
	start := c.after(t, nil, 10)
	create(c, "a", 4)
	kept := c.after(t, start, 10)

	backup := &journal.Memory{}
	is(t, backup.Update(func(w journal.Writer) error { return Dump(store, w.Set) }), nil)
	restored := client{must(journal.New(backup, options))(t)} // with its clock set back, too
	create(restored, "b", 4)
	if page := restored.after(t, kept, 10); kept.Lost || !page.Lost || page.Next != kept.Next {
		t.Errorf("a cursor from before the backup gets %v", page)
	}
}
