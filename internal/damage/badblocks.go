package damage

import (
	"log/slog"
	"regexp"
	"strconv"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// maxBadBlocks bounds the damaged blocks that are remembered and logged.
const maxBadBlocks = 10_000

// BadBlocks is a file system that fails at once to read a block that has failed
// its checksum. Pebble would search it for a flipped bit each time, for
// milliseconds in which no game could be written.
type BadBlocks struct {
	vfs.FS
	logger *slog.Logger

	mu    sync.RWMutex
	known map[blockAt]error
}

type blockAt struct {
	path   string
	offset int64
}

// NewBadBlocks wraps a file system, and logs each damaged block once.
func NewBadBlocks(files vfs.FS, logger *slog.Logger) *BadBlocks {
	return &BadBlocks{FS: files, logger: logger, known: map[blockAt]error{}}
}

// blockInError finds a block's offset in the text of Pebble's error, which is the only place that has it.
var blockInError = regexp.MustCompile(`block (\d+)/\d+: `)

// Note remembers a block that Pebble has found to be damaged.
func (b *BadBlocks) Note(info pebble.DataCorruptionInfo) {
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

func (b *BadBlocks) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	file, err := b.FS.Open(name, options...)
	if err != nil {
		return nil, err
	}
	return &watchedFile{file, name, b}, nil
}

type watchedFile struct {
	vfs.File
	path string
	bad  *BadBlocks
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
