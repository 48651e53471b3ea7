package rescue

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/journal/layout"
)

// Dump calls visit with every key and value of the store at one instant, and
// holds up no write meanwhile. The bytes are valid only inside visit.
//
// Of a damaged store Dump gives a copy that opens, with some keys twice, and then
// an error that wraps actors.ErrDamaged.
func Dump(store *journal.Store, visit func(key, value []byte) error) error {
	return store.View(func(r layout.Reader) error {
		// The ring of changes is left out, since it has what is left of deleted games, and the copy needs none.
		failure := r.Scan(nil, layout.LastKey, layout.NoLimit, func(key, value []byte) error {
			if key[0] == 'c' || bytes.Equal(key, layout.PositionKey) {
				return nil
			}
			return visit(key, value)
		})
		if !damage.Is(failure) {
			return failure
		}
		report := &Report{}
		err := (&survey{Reader: r, report: report, set: visit}).run()
		if err != nil {
			return err
		}
		return fmt.Errorf("%w%s", failure, strings.Join(append([]string{""}, report.Records...), "; "))
	})
}

// WriteBackup makes a data folder of the records that fill sets, and verifies
// it. The folder must be new or empty, and gets its store only when that is whole.
func WriteBackup(ctx context.Context, files vfs.FS, data string, fill func(set func(key, value []byte) error) error) (_ *Report, err error) {
	names, err := files.List(data)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err := journal.CheckFinished(files, data); err != nil && len(names) > 0 {
		return nil, fmt.Errorf("%w: remove its %s, unless that backup is still running", err, journal.PartialName)
	}
	if (err != nil && !isNew) || slices.ContainsFunc(names, func(name string) bool { return name != "lost+found" }) {
		return nil, errors.Join(fmt.Errorf("%s already exists: a backup needs a new or empty folder", data), err)
	}
	partial := files.PathJoin(data, journal.PartialName)
	disk, err := journal.OpenStore(files, partial, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = files.RemoveAll(partial) // the first error is the one that matters
			if isNew {
				_ = files.Remove(data)
			}
		}
	}()
	batches := &batcher{disk: disk}
	err = fill(batches.set)
	if err == nil {
		err = batches.flush()
	}
	err = cmp.Or(err, disk.Close())
	if err != nil {
		return nil, err
	}
	report, err := examine(ctx, files, partial, discardRecord)
	if err != nil {
		return nil, err
	}
	if report.Refusal != "" || len(report.Files) > 0 {
		return nil, fmt.Errorf("%s does not give back what was written to it: %s", data, strings.Join(append(report.Files, report.Refusal), " "))
	}
	err = files.Rename(partial, files.PathJoin(data, journal.StoreName))
	if err != nil {
		return nil, err
	}
	return report, journal.SyncDir(files, data)
}

// batchBytes is the size at which a batcher writes what it has gathered.
const batchBytes = 512 << 10

type record struct{ key, value []byte }

// batcher writes records many at a time.
type batcher struct {
	disk    journal.Disk
	records []record
	size    int
}

func (b *batcher) set(key, value []byte) error {
	b.records = append(b.records, record{slices.Clone(key), slices.Clone(value)})
	b.size += len(key) + len(value)
	if b.size < batchBytes {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	records := b.records
	b.records, b.size = nil, 0
	return b.disk.Update(func(w journal.Writer) (err error) {
		for _, r := range records {
			err = errors.Join(err, w.Set(r.key, r.value))
		}
		return err
	})
}
