package journal

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var quiet = slog.New(slog.DiscardHandler)

// client calls a journal and waits for its answers.
type client struct{ actors.Journal }

func await[T any](start func(done func(T, error))) (value T, err error) {
	finished := make(chan struct{})
	start(func(v T, e error) {
		value, err = v, e
		close(finished)
	})
	<-finished
	return value, err
}

func entry(id string, version uint64, requestID string) *journalv1.Entry {
	game := &boarddv1.Game{Id: id, Version: version, Fen: strings.Repeat("x", 200)}
	return &journalv1.Entry{Event: &boarddv1.GameEvent{Game: game}, RequestId: requestID, Fingerprint: []byte("of " + requestID)}
}

func (c client) create(id, requestID string) (*journalv1.Entry, error) {
	return await(func(done func(*journalv1.Entry, error)) { c.Create(entry(id, 1, requestID), done) })
}

func (c client) open(id string) (epoch, version uint64, err error) {
	epoch, err = await(func(done func(uint64, error)) {
		c.Open(id, func(epoch uint64, entries []*journalv1.Entry, err error) {
			version = uint64(len(entries))
			done(epoch, err)
		})
	})
	return epoch, version, err
}

func (c client) append(id string, epoch, version uint64) error {
	_, err := await(func(done func(any, error)) {
		c.Append(epoch, entry(id, version, ""), func(err error) { done(nil, err) })
	})
	return err
}

// read gives the versions of entries of the game "a".
func (c client) read(from uint64, limit int) (versions []uint64, err error) {
	entries, err := await(func(done func([]*journalv1.Entry, error)) { c.Read("a", from, limit, done) })
	for _, e := range entries {
		versions = append(versions, e.Event.Game.Version)
	}
	return versions, err
}

func (c client) delete(id, requestID string, version *uint64) (bool, error) {
	return await(func(done func(bool, error)) {
		c.Delete(actors.Deletion{GameID: id, RequestID: requestID, Version: version, Fingerprint: fmt.Append(nil, version != nil)}, done)
	})
}

// after gives the changes that follow a page of them.
func (c client) after(t *testing.T, page *journalv1.Changes, limit int) *journalv1.Changes {
	t.Helper()
	mark := actors.Bookmark{Position: page.GetNext(), Nonce: page.GetNextNonce()}
	return must(await(func(done func(*journalv1.Changes, error)) { c.Changes(mark, limit, done) }))(t)
}

// filter passes every game at a step for which it has no function.
type filter struct {
	likely  func([]byte) bool
	matches func(tags []*boarddv1.Tag) bool
}

func (f filter) Likely(summary []byte) bool { return f.likely == nil || f.likely(summary) }
func (f filter) Matches(_ *boarddv1.Game, tags func() []*boarddv1.Tag) bool {
	return f.matches == nil || f.matches(tags())
}

// list returns all pages, such as "c@1 b@2 | a@1 |".
func (c client) list(limit int) string { return c.pages(limit, filter{}) }

func (c client) pages(limit int, keep actors.Filter) (text string) {
	for cursor := uint64(0); text == "" || cursor != 0; text += "| " {
		cursor, _ = await(func(done func(uint64, error)) {
			c.List(cursor, limit, keep, func(games []*boarddv1.Game, next uint64, err error) {
				for _, game := range games {
					text += fmt.Sprintf("%s@%d ", game.Id, game.Version)
				}
				done(next, err)
			})
		})
	}
	return strings.TrimSpace(text)
}

// store makes a game, given as its id and each entry's summary, or "-" for none.
func (c client) store(t *testing.T, game []string) {
	var epoch uint64
	for version := 1; version < max(len(game), 2); version++ {
		e := entry(game[0], uint64(version), "")
		if version < len(game) && game[version] != "-" {
			e.Summary = []byte(game[version])
		}
		if version == 1 {
			must(await(func(done func(*journalv1.Entry, error)) { c.Create(e, done) }))(t)
			epoch, _, _ = c.open(game[0])
		} else {
			must(await(func(done func(any, error)) { c.Append(epoch, e, func(err error) { done(nil, err) }) }))(t)
		}
	}
}

// search returns all pages of the likely games, such as "c b | a |".
func (c client) search(limit int, likely func([]byte) bool) (text string) {
	for cursor := uint64(0); text == "" || cursor != 0; text += "| " {
		cursor, _ = await(func(done func(uint64, error)) {
			c.List(cursor, limit, filter{likely: likely}, func(games []*boarddv1.Game, next uint64, err error) {
				for _, game := range games {
					text += game.Id + " "
				}
				done(next, err)
			})
		})
	}
	return strings.TrimSpace(text)
}

func newStore(t *testing.T, disk Disk) *Store {
	t.Helper()
	store, err := New(disk, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() }) // some tests leave the disk broken
	return store
}

func onPebble(t *testing.T, files vfs.FS) *Store {
	t.Helper()
	disk, err := OpenPebble(files, "/data/boardd", quiet)
	if err != nil {
		t.Fatal(err)
	}
	return newStore(t, disk)
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		is(t, err, nil)
		return value
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestContract(t *testing.T) {
	for name, disk := range map[string]func() (Disk, error){
		"memory": func() (Disk, error) { return &Memory{}, nil },
		"pebble": func() (Disk, error) { return OpenPebble(vfs.NewMem(), "/data/boardd", quiet) },
	} {
		t.Run(name, func(t *testing.T) {
			Contract(t, func(t *testing.T, maxGames int) actors.Journal {
				d, err := disk()
				is(t, err, nil)
				store := newStore(t, d)
				store.options.MaxGames = maxGames
				return store
			})
		})
	}
}

// Contract is what every journal must do. postgres_test.go runs it too.
func Contract(t *testing.T, open func(t *testing.T, maxGames int) actors.Journal) {
	t.Run("a search goes by each game's last summary", func(t *testing.T) {
		c := client{open(t, 0)}
		for _, game := range []string{"a yes", "b no", "c", "d no yes", "e yes - -", "f yes no", "g no -"} {
			c.store(t, strings.Fields(game))
		}
		if got := c.search(2, func(summary []byte) bool { return string(summary) == "yes" }); got != "e d | c a |" {
			t.Errorf("got %s", got)
		}
	})
	t.Run("changes come in order, and a deleted game's go with it", func(t *testing.T) {
		c := client{open(t, 0)}
		start := c.after(t, nil, 1)
		c.store(t, []string{"a", "-", "-"})
		c.store(t, []string{"b", "-", "-"})
		is(t, errOf(c.delete("a", "", nil)), nil)
		c.store(t, []string{"a", "-", "-"})
		first := c.after(t, start, 3)
		rest, got := c.after(t, first, 100), ""
		latest := must(await(func(done func([]*journalv1.Change, error)) { c.Latest([]string{"b", "absent"}, done) }))(t)
		for _, changes := range [][]*journalv1.Change{first.Changes, rest.Changes, latest} {
			for _, change := range changes {
				got += fmt.Sprintf("%s@%d ", change.Event.Game.Id, change.Event.Game.Version)
			}
			got += "| "
		}
		if got != "b@1 | b@2 a@3 a@1 a@2 | b@2 | " || rest.Next != first.Last || rest.Lost || !start.Lost || c.after(t, rest, 1).Lost {
			t.Errorf("got %s, and at last %v", got, rest)
		}
		// Another history has gone further, or has another change at a position.
		for _, other := range []*journalv1.Changes{{Next: rest.Last + 1}, {Next: rest.Next, NextNonce: rest.NextNonce + 1}, {Next: first.Next}} {
			if page := c.after(t, other, 1); !page.Lost || page.Next != rest.Next || page.NextNonce != rest.NextNonce {
				t.Errorf("after %v: %v", other, page)
			}
		}
	})
	t.Run("a flag is postponed at its version, and never brought forward", func(t *testing.T) {
		c, timed := client{open(t, 0)}, entry("a", 1, "")
		timed.FlagNanos = int64(time.Hour)
		must(await(func(done func(*journalv1.Entry, error)) { c.Create(timed, done) }))(t)
		for _, step := range []struct {
			version     uint64
			until, want time.Duration
		}{{2, 3 * time.Hour, time.Hour}, {1, 2 * time.Hour, 2 * time.Hour}, {1, time.Hour, 2 * time.Hour}} {
			must(await(func(done func(any, error)) {
				c.Postpone("a", step.version, step.until, func(err error) { done(nil, err) })
			}))(t)
			next := must(await(func(done func(time.Duration, error)) {
				c.Flags(func(_ []string, next time.Duration, err error) { done(next, err) })
			}))(t)
			if next != step.want {
				t.Errorf("after %+v the flag is at %v", step, next)
			}
		}
	})
	t.Run("a game's latest change has its flag", func(t *testing.T) {
		c, timed := client{open(t, 0)}, entry("a", 1, "")
		timed.FlagNanos = int64(time.Hour)
		must(await(func(done func(*journalv1.Entry, error)) { c.Create(timed, done) }))(t)
		latest := must(await(func(done func([]*journalv1.Change, error)) { c.Latest([]string{"a"}, done) }))(t)
		if len(latest) != 1 || latest[0].Entry.GetFlagNanos() != timed.FlagNanos {
			t.Error(latest)
		}
	})
	t.Run("an append names its epoch and version", func(t *testing.T) {
		c := client{open(t, 0)}
		is(t, c.append("a", 0, 2), actors.ErrNotFound)
		is(t, errOf(c.create("a", "")), nil)
		is(t, errOf(c.create("ab", "")), nil)
		old, _, _ := c.open("a")
		is(t, c.append("a", old, 2), nil)
		is(t, c.append("a", old, 2), actors.ErrFenced)
		is(t, c.append("a", old, 4), actors.ErrFenced)
		epoch, version, _ := c.open("a")
		is(t, c.append("a", old, 3), actors.ErrFenced)
		is(t, c.append("a", epoch, version+1), nil)
		all, _ := c.read(1, math.MaxInt)
		one, _ := c.read(2, 1)
		none, err := c.read(9, 1)
		if got := fmt.Sprint(all, one, none, err, c.list(1)); got != "[1 2 3] [2] [] <nil>ab@1 | a@3 |" {
			t.Error(got)
		}
	})
	t.Run("a deleted game takes no more appends", func(t *testing.T) {
		c := client{open(t, 0)}
		is(t, errOf(c.create("a", "made")), nil)
		epoch, _, _ := c.open("a")
		is(t, errOf(c.delete("a", "", new(uint64(2)))), actors.ErrFenced)
		is(t, errOf(c.delete("a", "unmade", nil)), nil)
		is(t, c.append("a", epoch, 2), actors.ErrNotFound)
		is(t, errOf(c.read(1, 1)), actors.ErrNotFound)
		is(t, errOf(c.delete("a", "other", nil)), actors.ErrNotFound)
		is(t, errOf(c.delete("a", "unmade", new(uint64(1)))), actors.ErrExists)
		if first, err := c.create("a", "made"); !errors.Is(err, actors.ErrExists) || first.RequestId != "made" || c.list(5) != "|" {
			t.Errorf("a repeated creation gives %v, %v", first, err)
		}

		is(t, errOf(c.create("a", "made anew")), nil)
		_, _, _ = c.open("a")
		is(t, c.append("a", epoch, 2), actors.ErrFenced)
		if gone, err := c.delete("a", "unmade", nil); gone || err != nil || c.list(5) != "a@1 |" {
			t.Errorf("a repeated deletion gives %v, %v", gone, err)
		}
	})
	t.Run("of appends that race, one wins", func(t *testing.T) {
		c := client{open(t, 0)}
		is(t, errOf(c.create("a", "")), nil)
		epoch, _, _ := c.open("a")
		for version := uint64(2); version < 12; version++ {
			outcomes := make(chan error, 20)
			for range cap(outcomes) {
				c.Append(epoch, entry("a", version, ""), func(err error) { outcomes <- err })
			}
			count := map[error]int{}
			for range cap(outcomes) {
				count[<-outcomes]++
			}
			if count[nil] != 1 || count[actors.ErrFenced] != cap(outcomes)-1 {
				t.Fatal(count)
			}
		}
	})
	t.Run("creations keep their order, their ids and the limit", func(t *testing.T) {
		c := client{open(t, 3)}
		outcomes := make([]error, 6)
		var all sync.WaitGroup
		for i, id := range []string{"z", "a", "z", "m", "over", "a"} {
			all.Add(1)
			c.Create(entry(id, 1, fmt.Sprint("nul\x00", i)), func(_ *journalv1.Entry, err error) {
				outcomes[i] = err
				all.Done()
			})
		}
		all.Wait()
		for i, want := range []error{nil, nil, actors.ErrExists, nil, actors.ErrFull, actors.ErrExists} {
			is(t, outcomes[i], want)
		}
		is(t, errOf(c.delete("a", "", nil)), nil)
		is(t, errOf(c.create("over", "")), nil)
		if count, err := await(c.Count); count != 3 || err != nil || c.list(2) != "over@1 m@1 | z@1 |" {
			t.Error(count, err, c.list(2))
		}
	})
	t.Run("a filter sees the latest entry and the first one's tags", func(t *testing.T) {
		c := client{open(t, 0)}
		for i := range 9 {
			first := entry(fmt.Sprint("g", i), 1, "")
			first.Tags = []*boarddv1.Tag{{Name: "Round", Value: fmt.Sprint(i % 3)}}
			is(t, errOf(await(func(done func(*journalv1.Entry, error)) { c.Create(first, done) })), nil)
		}
		epoch, _, _ := c.open("g3")
		is(t, c.append("g3", epoch, 2), nil)
		got := c.pages(2, filter{matches: func(tags []*boarddv1.Tag) bool { return tags[0].Value == "0" }})
		if got != "g6@1 g3@2 | g0@1 |" {
			t.Error(got)
		}
	})
	t.Run("flags follow each game's last entry", func(t *testing.T) {
		c := client{open(t, 0)}
		for id, flags := range map[string][]time.Duration{"fallen": {time.Hour, 1}, "running": {1, 2 * time.Hour}, "over": {1, 0}, "deleted": {1}} {
			is(t, errOf(c.create(id, "")), nil)
			epoch, _, _ := c.open(id)
			for i, flag := range flags {
				e := entry(id, uint64(i+2), "")
				e.FlagNanos = int64(flag)
				is(t, errOf(await(func(done func(any, error)) { c.Append(epoch, e, func(err error) { done(nil, err) }) })), nil)
			}
		}
		is(t, errOf(c.delete("deleted", "", nil)), nil)
		got, err := await(func(done func(string, error)) {
			c.Flags(func(fallen []string, next time.Duration, err error) { done(fmt.Sprint(fallen, next), err) })
		})
		if got != "[fallen] 2h0m0s" || err != nil {
			t.Error(got, err)
		}
	})
}

func TestTombstonesAreClearedAwayAfterADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &Memory{}
		c := client{newStore(t, disk)}
		cycle := func(id, requestID string) {
			is(t, errOf(c.create(id, requestID)), nil)
			is(t, errOf(c.delete(id, strings.ToUpper(requestID), nil)), nil)
		}
		cycle("a", "a")
		time.Sleep(tombstoneLife - time.Minute)
		cycle("b", "")
		is(t, errOf(c.delete("a", "A", nil)), nil)
		time.Sleep(2 * time.Minute)
		cycle("c", "")
		if keys := len(disk.durable.records); keys != 5 {
			t.Errorf("%d keys are left, and not just the format, the secret, the totals, the position and a page of changes", keys)
		}
	})
}

// slowDisk takes a second to sync.
type slowDisk struct{ Memory }

func (d *slowDisk) Update(change func(Writer) error) error {
	time.Sleep(time.Second)
	return d.Memory.Update(change)
}

func TestGamesShareASync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := client{newStore(t, &slowDisk{})}
		began := time.Now()
		var games sync.WaitGroup
		for i := range 500 {
			games.Go(func() { _, _ = c.create(fmt.Sprint(i), "") })
		}
		games.Wait()
		if syncs := time.Since(began) / time.Second; syncs > 2 || strings.Count(c.list(1000), "@") != 500 {
			t.Errorf("%d syncs", syncs)
		}
	})
}

func TestOtherFormatsAreRefused(t *testing.T) {
	for key, want := range map[string]string{"#format": "the data has format 4, and this boardd reads only up to 3", "other": "not a boardd journal"} {
		disk := &Memory{}
		is(t, disk.Update(func(w Writer) error { return w.Set([]byte(key), []byte("4")) }), nil)
		if _, err := New(disk, Options{}); err == nil || !strings.Contains(err.Error(), want) || len(disk.durable.records) != 1 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
