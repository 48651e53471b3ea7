package damage

import (
	"slices"

	"github.com/cockroachdb/pebble/v2/batchrepr"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Pebble takes a bad chunk for the end of the log, unless a later block proves
// otherwise. Here each batch is synced before the next is written, so any later
// batch is proof. This reader looks for one.
//
// The data holds callers' text, which can imitate a chunk, checksum and all. So a
// chunk is looked for only at the start of a block and at the end of another chunk.

// LeastMemTable is the smallest memory table that a store is opened with. Pebble
// treats a batch as large by comparing it with that table's size.
const LeastMemTable = 128 << 10

// LogState says how a log ends.
type LogState int

const (
	LogWhole LogState = iota
	LogTorn           // the log ends in an unfinished batch, as a crash may leave it
	LogHoled          // a batch is lost that was acknowledged
)

// logFile is the content of a log.
type logFile struct {
	content []byte
	number  uint32
}

func loadLog(files vfs.FS, path string) (logFile, error) {
	content, err := readFile(files, path)
	return logFile{content, uint32(fileNumber(files.PathBase(path)))}, err
}

// hasRemains reports whether the log was written over an older one that had not
// been erased, as earlier releases did. The file then ends in an older end mark,
// or in one and the last bytes of another.
func (l logFile) hasRemains() bool {
	for at := max(0, len(l.content)-2*shortHeader); at < len(l.content); at++ {
		if isEndMark(l.content[at:]) && logNumber(l.content[at:]) <= l.number {
			return true
		}
	}
	return false
}

// ReadLog visits the writes of every batch that can be read.
func ReadLog(files vfs.FS, path string, visit func(Write) error) (LogState, error) {
	log, err := loadLog(files, path)
	if err != nil {
		return 0, err
	}
	state, _, err := log.scan(visit)
	return state, err
}

// scan does the work of ReadLog. It also gives the end of the last batch, or of the file if the log was closed.
func (l logFile) scan(visit func(Write) error) (state LogState, end int, err error) {
	var batch []byte
	var next uint64 // the sequence number that follows the last batch
	remains, skipped := l.hasRemains(), false
	for at := 0; at < len(l.content); {
		rest := l.content[at:min(len(l.content), (at/logBlock+1)*logBlock)]
		c, ok := parseChunk(rest, l.number)
		if ok && remains && !skipped && at%logBlock != 0 {
			// The remains begin anywhere, even at an imitation of a chunk.
			ok = beginsBatch(c, len(rest), next)
		}
		switch {
		case ok:
			if c.first && skipped {
				state = LogHoled
			}
			if c.first {
				batch, skipped = []byte{}, false
			}
			at += c.size
			if batch == nil {
				state = max(state, LogTorn)
				continue
			}
			batch = append(batch, c.data...)
			if c.last {
				next, err = readBatch(batch, visit)
				if err != nil {
					return 0, 0, err
				}
				batch, end = nil, at
			}
		case isEndMark(rest) && logNumber(rest) == l.number+1:
			// Only a large batch shares its sync with the mark.
			if skipped && at-end < LeastMemTable/4 {
				state = LogHoled
			} else if skipped {
				state = max(state, LogTorn)
			}
			return state, len(l.content), nil
		case len(rest) < longHeader && isZero(rest):
			at += len(rest)
		case remains:
			if batch != nil || (isOfLog(rest, l.number) && !isEndMark(rest)) {
				state = max(state, LogTorn)
			}
			at, batch, skipped = at+len(rest), nil, true
		default:
			if batch != nil || !isZero(rest) {
				state = max(state, LogTorn)
			}
			size := badChunkSize(rest, batch, l.number)
			at, batch, skipped = at+size, nil, true
			// A chunk that ends within its block ends its batch. A crash leaves at most an end mark after that.
			if size < len(rest) && !isZero(l.content[min(at+shortHeader, len(l.content)):]) {
				state = LogHoled
			}
		}
	}
	if batch != nil {
		state = max(state, LogTorn)
	}
	return state, end, nil
}

// beginsBatch reports whether a chunk can begin the batch with a sequence number, given the room left in its block.
func beginsBatch(c chunk, room int, sequence uint64) bool {
	if !c.last {
		return c.first && c.size == room
	}
	header, _ := batchrepr.ReadHeader(c.data)
	return c.first && uint64(header.SeqNum) == sequence && batchSize(c.data) == len(c.data)
}

func isZero(b []byte) bool { return !slices.ContainsFunc(b, func(c byte) bool { return c != 0 }) }

// batchSize gives the size of the batch with which some bytes begin, or -1 if they hold no whole one.
func batchSize(b []byte) (size int) {
	defer func() {
		if recover() != nil { // Pebble's reader indexes past the end of a batch that is cut short
			size = -1
		}
	}()
	header, ok := batchrepr.ReadHeader(b)
	writes := batchrepr.Read(b)
	for n := uint32(0); ok && n < header.Count; n++ {
		_, _, _, ok, _ = writes.Next()
	}
	if !ok {
		return -1
	}
	return len(b) - len(writes)
}

// readBatch visits the writes of a batch, and gives the sequence number that follows it.
func readBatch(batch []byte, visit func(Write) error) (uint64, error) {
	header, _ := batchrepr.ReadHeader(batch)
	writes := batchrepr.Read(batch)
	for sequence := uint64(header.SeqNum); ; sequence++ {
		kind, key, value, more, err := writes.Next()
		if !more {
			return sequence, err
		}
		err = visit(Write{sequence, kind, key, value})
		if err != nil {
			return 0, err
		}
	}
}
