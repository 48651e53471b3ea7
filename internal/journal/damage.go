package journal

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/actors"
)

func isDamage(err error) bool { return errors.Is(err, actors.ErrDamaged) }

func damagef(format string, args ...any) error {
	return fmt.Errorf("%w: %s", actors.ErrDamaged, fmt.Sprintf(format, args...))
}

// gap is a read that met a damaged block of a table.
type gap struct {
	files vfs.FS
	*pebble.DataCorruptionInfo
}

// asDamage turns Pebble's word of corruption into the journal's.
func asDamage(files vfs.FS, err error) error {
	if err == nil || !pebble.IsCorruptionError(err) {
		return err
	}
	if info := pebble.ExtractDataCorruptionInfo(err); info != nil {
		return &gap{files, info}
	}
	return damagef("%v", err)
}

func (g *gap) Error() string {
	return fmt.Sprintf("%v in the file %s", actors.ErrDamaged, g.files.PathBase(g.Path))
}

func (*gap) Unwrap() error { return actors.ErrDamaged }

// after gives the key at which to try again a scan that got as far as another.
func (g *gap) after(key []byte) []byte {
	if t, err := openTable(g.files, g.Path); err == nil {
		defer t.Close() //nolint:errcheck // only read from
		if next := t.nextBlock(key); next != nil {
			return next
		}
	}
	return successor(slices.MaxFunc([][]byte{key, g.Bounds.End.Key}, bytes.Compare))
}

func successor(key []byte) []byte { return append(slices.Clip(key), 0) }

// scanAround is a scan that steps over damage, and reports whether there was none.
func scanAround(r Reader, from, to []byte, visit func(key, value []byte) error) (whole bool, err error) {
	for whole = true; bytes.Compare(from, to) < 0; whole = false {
		reached := slices.Clone(from)
		failure := r.Scan(from, to, noLimit, func(key, value []byte) error {
			reached = append(append(reached[:0], key...), 0)
			err = visit(key, value)
			return err
		})
		var g *gap
		if err != nil || !errors.As(failure, &g) {
			return whole, failure
		}
		from = g.after(reached)
	}
	return whole, nil
}

// scanKind is scanAround for the keys that begin with a letter.
func scanKind(r Reader, letter byte, visit func(key, value []byte) error) (whole bool, err error) {
	return scanAround(r, []byte{letter}, []byte{letter + 1}, visit)
}

// maxBadBlocks bounds the damaged blocks that are remembered and logged.
const maxBadBlocks = 10_000

// badBlocks is a file system that fails at once to read a block that has failed
// its checksum. Pebble would search it for a flipped bit each time, for
// milliseconds in which no game could be written.
type badBlocks struct {
	vfs.FS
	logger *slog.Logger

	mu    sync.RWMutex
	known map[blockAt]error
}

type blockAt struct {
	path   string
	offset int64
}

var blockInError = regexp.MustCompile(`block (\d+)/\d+: `)

func (b *badBlocks) note(info pebble.DataCorruptionInfo) {
	at := blockAt{info.Path, -1}
	if match := blockInError.FindStringSubmatch(info.Details.Error()); match != nil {
		at.offset, _ = strconv.ParseInt(match[1], 10, 64)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.known[at] == nil && len(b.known) < maxBadBlocks {
		b.known[at] = info.Details
		b.logger.Error("a file is damaged; boardd backup names the games that are hit, and copies the others", "file", info.Path, "error", info.Details.Error())
	}
}

func (b *badBlocks) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	file, err := b.FS.Open(name, options...)
	if err != nil {
		return nil, err
	}
	return &watchedFile{file, name, b}, nil
}

type watchedFile struct {
	vfs.File
	path string
	bad  *badBlocks
}

func (f *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.bad.mu.RLock()
	err := f.bad.known[blockAt{f.path, offset}]
	f.bad.mu.RUnlock()
	if err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}
