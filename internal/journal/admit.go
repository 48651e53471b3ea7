package journal

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// ReadOnlyOpen is a store that is open for reading only.
type ReadOnlyOpen = damage.ReadOnlyOpen[*Database]

// OpenReadOnly opens the store in dir, and changes no file. Its error wraps
// actors.ErrDamaged if the store has lost a write, or a record that every game needs.
func OpenReadOnly(files vfs.FS, dir string) (*ReadOnlyOpen, error) {
	opened, err := damage.OpenReadOnly(files, dir, func(files vfs.FS) (*Database, error) {
		return OpenDatabase(files, dir, slog.New(slog.DiscardHandler), func(o *pebble.Options) { o.ReadOnly = true })
	})
	if err != nil {
		return nil, err
	}
	err = checkRecords(opened)
	if err != nil {
		return nil, errors.Join(err, opened.DB.Close())
	}
	return opened, nil
}

// checkRecords reads what every game depends on.
func checkRecords(opened *ReadOnlyOpen) error {
	r, totals := opened.DB.Reader(), &journalv1.Totals{}
	empty, err := layout.CheckFormat(r)
	if errors.Is(err, layout.ErrNoFormat) {
		return damage.Errorf("%v, or has lost the file with its first records", err)
	} else if err != nil {
		return err
	}
	if empty {
		return opened.CheckUnused()
	}
	_, err = layout.Get(r, layout.TotalsKey, totals)
	for _, key := range [][]byte{layout.SecretKey, layout.UptimeKey} {
		err = cmp.Or(err, r.Get(key, func([]byte) error { return nil }))
	}
	if err != nil || !opened.Torn {
		return err
	}
	// A crash leaves every game in the list. A backup whose log was cut short does not.
	listed := uint64(0)
	whole, err := layout.ScanKind(r, 'l', func(_, _ []byte) error { listed++; return nil })
	if err == nil && whole && listed != totals.Games {
		err = damage.Errorf("%s is cut short, and only %d of %d games are left", opened.DB.files.PathBase(opened.Logs[len(opened.Logs)-1]), listed, totals.Games)
	}
	return err
}

// admit refuses a store that a server should not write to.
func admit(files vfs.FS, dir string, logger *slog.Logger) error {
	opened, err := OpenReadOnly(files, dir)
	switch {
	case errors.Is(err, damage.ErrNoStore):
		return nil
	case damage.Is(err):
		return fmt.Errorf("%w; nothing was changed, and \"boardd verify %s --save NEW-FOLDER\" saves what can be read", err, files.PathDir(dir))
	case err != nil:
		return err
	case opened.Torn:
		logger.Warn("the log ends in an unfinished write, as after a crash, and that is dropped", "file", opened.Logs[len(opened.Logs)-1])
	}
	return opened.DB.Close()
}
