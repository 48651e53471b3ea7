package rescue

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/testkit"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var quiet = slog.New(slog.DiscardHandler)

func skipUnderRace(t *testing.T) {
	if testkit.Race {
		t.Skip("too slow under the race detector, and shorter tests run the same code")
	}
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

func newStore(t *testing.T, disk journal.Disk) *journal.Store {
	t.Helper()
	store, err := journal.New(disk, journal.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() }) // some tests leave the disk broken
	return store
}

func onPebble(t *testing.T, files vfs.FS) *journal.Store {
	t.Helper()
	disk, err := journal.OpenPebble(files, "/data/boardd", quiet)
	if err != nil {
		t.Fatal(err)
	}
	return newStore(t, disk)
}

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

// longID makes the heads, and the list, fill several blocks.
func longID(n int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n))) }

// filter passes every game.
type filter struct{}

func (filter) Likely([]byte) bool                                  { return true }
func (filter) Matches(*boarddv1.Game, func() []*boarddv1.Tag) bool { return true }

// unsettled is a disk that closes as earlier releases did, with its last changes in the log.
type unsettled struct{ *journal.Database }

func (unsettled) Room() error { return nil }

func openUnsettled(t *testing.T, files vfs.FS, folder string) unsettled {
	dir := files.PathJoin(folder, journal.StoreName)
	db := must(journal.OpenDatabase(files, dir, quiet))(t)
	is(t, must(files.Lock(files.PathJoin(dir, "LOCK")))(t).Close(), nil) // a server leaves this file
	return unsettled{db}
}

func dumpOf(store *journal.Store) func(func(key, value []byte) error) error {
	return func(set func(key, value []byte) error) error { return Dump(store, set) }
}
