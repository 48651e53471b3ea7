package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// Dump calls visit with every key and value of the store at one instant, and
// holds up no write meanwhile. The bytes are valid only inside visit.
//
// Of a damaged store it gives a copy that opens, with some keys twice, and then
// an error that wraps actors.ErrDamaged.
func (s *Store) Dump(visit func(key, value []byte) error) error {
	result := make(chan error, 1)
	s.submit(&request{
		read: func(r Reader) error {
			// The ring of changes is left out, since it has what is left of deleted games, and the copy needs none.
			damage := r.Scan(nil, lastKey, noLimit, func(key, value []byte) error {
				if key[0] == 'c' || bytes.Equal(key, positionKey) {
					return nil
				}
				return visit(key, value)
			})
			if !isDamage(damage) {
				return damage
			}
			report := &Report{}
			if err := (&survey{Reader: r, report: report, set: visit}).run(); err != nil {
				return err
			}
			return fmt.Errorf("%w%s", damage, strings.Join(append([]string{""}, report.Records...), "; "))
		},
		done: func(err error) { result <- err },
	})
	return <-result
}

// WriteBackup makes a data folder of the records that fill sets, and verifies
// it. The folder must be new or empty, and gets its store only when that is whole.
func WriteBackup(ctx context.Context, files vfs.FS, data string, fill func(set func(key, value []byte) error) error) (_ *Report, err error) {
	names, err := files.List(data)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err := checkFinished(files, data); err != nil && len(names) > 0 {
		return nil, fmt.Errorf("%w: remove its %s, unless that backup is still running", err, partialName)
	}
	if (err != nil && !isNew) || slices.ContainsFunc(names, func(name string) bool { return name != "lost+found" }) {
		return nil, errors.Join(fmt.Errorf("%s already exists: a backup needs a new or empty folder", data), err)
	}
	partial := files.PathJoin(data, partialName)
	disk, err := openStore(files, partial, slog.New(slog.DiscardHandler))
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
	if err = fill(batches.set); err == nil {
		err = batches.flush()
	}
	if closing := disk.Close(); err != nil {
		return nil, err
	} else if closing != nil {
		return nil, closing
	}
	report, err := examine(ctx, files, partial, discardRecord)
	if err != nil {
		return nil, err
	}
	if report.Refusal != "" || len(report.Files) > 0 {
		return nil, fmt.Errorf("%s does not give back what was written to it: %s", data, strings.Join(append(report.Files, report.Refusal), " "))
	}
	if err := files.Rename(partial, files.PathJoin(data, storeName)); err != nil {
		return nil, err
	}
	return report, syncDir(files, data)
}

// batcher writes records many at a time.
type batcher struct {
	disk    Disk
	records []record
	size    int
}

func (b *batcher) set(key, value []byte) error {
	b.records = append(b.records, record{slices.Clone(key), slices.Clone(value)})
	if b.size += len(key) + len(value); b.size < maxBatchBytes {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	records := b.records
	b.records, b.size = nil, 0
	return b.disk.Update(func(w Writer) (err error) {
		for _, r := range records {
			err = errors.Join(err, w.Set(r.key, r.value))
		}
		return err
	})
}
