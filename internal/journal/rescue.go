package journal

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// rescue surveys a store that does not open. It gathers the newest write of
// each key from all tables and logs, in a scratch store.
func rescue(ctx context.Context, files vfs.FS, dir, scratch string, report *Report, set func(key, value []byte) error) (err error) {
	names, err := files.List(dir)
	if err != nil {
		return err
	}
	db, err := openDB(files, scratch, slog.New(slog.DiscardHandler), func(o *pebble.Options) { o.DisableWAL = true })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.close(), files.RemoveAll(scratch)) }()
	gathered := db.reader(db.DB)
	keep := func(w write) error {
		newest := true
		err := gathered.Get(w.key, func(kept []byte) error {
			newest = w.sequence >= binary.BigEndian.Uint64(kept)
			return nil
		})
		if err == nil && newest {
			err = db.Set(w.key, append(append(binary.BigEndian.AppendUint64(nil, w.sequence), byte(w.kind)), w.value...), pebble.NoSync)
		}
		return errors.Join(err, db.fuse.err(), ctx.Err())
	}
	for _, name := range listing(names).named(".sst") {
		path := files.PathJoin(dir, name)
		if err := readTable(files, path, blockSizes(files, path), keep); err != nil {
			return err
		}
	}
	for _, name := range listing(names).named(".log") {
		if state, err := readLog(files, files.PathJoin(dir, name), keep); err != nil {
			return err
		} else if state != logWhole {
			report.Files = append(report.Files, name)
		}
	}
	if _, err := checkFormat(newestWrites{gathered}); err != nil && !errors.Is(err, errNoFormat) {
		return err
	}
	return replayAll(ctx, newestWrites{gathered}, report, set)
}

// newestWrites reads what rescue has gathered: a sequence number, a kind of write and a value.
type newestWrites struct{ Reader }

func isSetting(kept []byte) bool {
	return slices.Contains([]pebble.InternalKeyKind{pebble.InternalKeyKindSet, pebble.InternalKeyKindSetWithDelete}, pebble.InternalKeyKind(kept[8]))
}

func (n newestWrites) Get(key []byte, found func([]byte) error) error {
	return n.Reader.Get(key, func(kept []byte) error {
		if !isSetting(kept) {
			return nil
		}
		return found(kept[9:])
	})
}

func (n newestWrites) Scan(from, to []byte, limit int, visit func(key, value []byte) error) error {
	return unlessEnough(n.Reader.Scan(from, to, noLimit, func(key, kept []byte) error {
		if !isSetting(kept) {
			return nil
		} else if limit--; limit < 0 {
			return errEnough
		}
		return visit(key, kept[9:])
	}))
}
