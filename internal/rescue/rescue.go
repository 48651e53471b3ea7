package rescue

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/journal/layout"
)

// rescue surveys a store that does not open. It gathers the newest write of
// each key from all tables and logs, in a scratch store.
func rescue(ctx context.Context, files vfs.FS, dir, scratch string, report *Report, set func(key, value []byte) error) (err error) {
	names, err := files.List(dir)
	if err != nil {
		return err
	}
	db, err := journal.OpenDatabase(files, scratch, slog.New(slog.DiscardHandler), func(o *pebble.Options) { o.DisableWAL = true })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close(), files.RemoveAll(scratch)) }()
	gathered := db.Reader()
	keep := func(w damage.Write) error {
		newest := true
		err := gathered.Get(w.Key, func(kept []byte) error {
			newest = w.Sequence >= binary.BigEndian.Uint64(kept)
			return nil
		})
		if err == nil && newest {
			err = db.Set(w.Key, append(append(binary.BigEndian.AppendUint64(nil, w.Sequence), byte(w.Kind)), w.Value...), pebble.NoSync)
		}
		return errors.Join(err, db.Err(), ctx.Err())
	}
	for _, name := range damage.Listing(names).Named(".sst") {
		path := files.PathJoin(dir, name)
		err := damage.ReadTable(files, path, damage.BlockSizes(files, path), keep)
		if err != nil {
			return err
		}
	}
	for _, name := range damage.Listing(names).Named(".log") {
		state, err := damage.ReadLog(files, files.PathJoin(dir, name), keep)
		if err != nil {
			return err
		}
		if state != damage.LogWhole {
			report.Files = append(report.Files, name)
		}
	}
	if _, err := layout.CheckFormat(newestWrites{gathered}); err != nil && !errors.Is(err, layout.ErrNoFormat) {
		return err
	}
	return replayAll(ctx, newestWrites{gathered}, report, set)
}

// newestWrites reads what rescue has gathered: a sequence number, a kind of write and a value.
type newestWrites struct{ layout.Reader }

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
	return layout.UnlessEnough(n.Reader.Scan(from, to, layout.NoLimit, func(key, kept []byte) error {
		if !isSetting(kept) {
			return nil
		}
		limit--
		if limit < 0 {
			return layout.ErrEnough
		}
		return visit(key, kept[9:])
	}))
}
