// Package damage finds damage in Pebble's files, and tells it from the marks of
// a crash. It reads logs and tables itself where Pebble would pass over a loss,
// and knows nothing of the records in them.
package damage

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/actors"
)

// Is reports whether an error says that stored data is damaged.
func Is(err error) bool { return errors.Is(err, actors.ErrDamaged) }

// Errorf returns an error that wraps actors.ErrDamaged.
func Errorf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", actors.ErrDamaged, fmt.Sprintf(format, args...))
}

// Gap is a read that met a damaged block of a table.
type Gap struct {
	files vfs.FS
	*pebble.DataCorruptionInfo
}

// FromPebble turns Pebble's report of corruption into an error that wraps actors.ErrDamaged.
func FromPebble(files vfs.FS, err error) error {
	if err == nil || !pebble.IsCorruptionError(err) {
		return err
	}
	if info := pebble.ExtractDataCorruptionInfo(err); info != nil {
		return &Gap{files, info}
	}
	return Errorf("%v", err)
}

func (g *Gap) Error() string {
	return fmt.Sprintf("%v in the file %s", actors.ErrDamaged, g.files.PathBase(g.Path))
}

func (*Gap) Unwrap() error { return actors.ErrDamaged }

// After gives the key at which to try again a scan that got as far as another.
func (g *Gap) After(key []byte) []byte {
	t, err := OpenTable(g.files, g.Path)
	if err == nil {
		defer t.Close() //nolint:errcheck // the table is only read
		if next := t.NextBlock(key); next != nil {
			return next
		}
	}
	last := slices.MaxFunc([][]byte{key, g.Bounds.End.Key}, bytes.Compare)
	return append(slices.Clip(last), 0)
}
