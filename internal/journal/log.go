package journal

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/cockroachdb/pebble/v2/batchrepr"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A .log file holds batches of writes, in chunks that do not cross a block:
//
//	CHECKSUM(4) LENGTH(2) KIND(1) LOG-NUMBER(4) [SYNCED-OFFSET(8)] DATA
//
// Pebble takes a bad chunk for the end of the log, unless a later block proves
// otherwise. Here each batch is synced before the next is written, so any later
// batch is proof. This reader looks for one.
const (
	logBlock    = 32 << 10
	shortHeader = 11 // of kinds 5 to 8: whole, first, middle and last
	longHeader  = 19 // of kinds 9 to 12, likewise
)

// logState says how a log ends.
type logState int

const (
	logWhole logState = iota
	logTorn           // in an unfinished batch, as a crash may leave it
	logHoled          // a batch is lost that was acknowledged
)

type chunk struct {
	data        []byte
	size        int
	first, last bool
}

func isOfLog(b []byte, number uint32) bool {
	return len(b) >= shortHeader && b[6] >= 5 && b[6] <= 12 && binary.LittleEndian.Uint32(b[7:]) == number
}

func parseChunk(b []byte, number uint32) (c chunk, ok bool) {
	if !isOfLog(b, number) {
		return c, false
	}
	header, place := shortHeader, (b[6]-5)%4
	if b[6] > 8 {
		header = longHeader
	}
	if c.size = header + int(binary.LittleEndian.Uint16(b[4:])); c.size > len(b) {
		return c, false
	}
	c.data, c.first, c.last = b[header:c.size], place <= 1, place%3 == 0
	return c, isChecksum(b, crc32.Checksum(b[6:c.size], castagnoli))
}

// readLog visits the writes of every batch that can be read. A file may have
// been an older log before, whose remains are passed over.
func readLog(files vfs.FS, path string, visit func(write) error) (logState, error) {
	content, err := readFile(files, path)
	if err != nil {
		return 0, err
	}
	number := uint32(fileNumber(files.PathBase(path)))
	var batch []byte
	state, good, skipped := logWhole, 0, false // good is the end of the last batch read
	for at := 0; at < len(content); {
		rest := content[at:min(len(content), (at/logBlock+1)*logBlock)]
		c, ok := parseChunk(rest, number)
		switch {
		case ok:
			if c.first && skipped {
				state = logHoled
			}
			if c.first {
				batch, skipped = []byte{}, false
			}
			if at += c.size; batch != nil {
				batch = append(batch, c.data...)
			}
			if c.last && batch != nil {
				if err := readBatch(batch, visit); err != nil {
					return 0, err
				}
				batch, good = nil, at
			}
		case isOfLog(rest, number+1) && isZero(rest[:6]):
			// The mark of a closed log. Only a large batch shares its sync.
			if skipped && at-good < leastMemTable/4 {
				return logHoled, nil
			} else if skipped {
				state = max(state, logTorn)
			}
			return state, nil
		case len(rest) < longHeader && isZero(rest):
			at += len(rest)
		default:
			if batch != nil || isOfLog(rest, number) || (!skipped && len(rest) < shortHeader) {
				state = max(state, logTorn)
			}
			at, batch, skipped = at+1, nil, true
		}
	}
	if batch != nil {
		state = max(state, logTorn)
	}
	return state, nil
}

func isZero(b []byte) bool { return !slices.ContainsFunc(b, func(c byte) bool { return c != 0 }) }

func readBatch(batch []byte, visit func(write) error) error {
	header, _ := batchrepr.ReadHeader(batch)
	writes := batchrepr.Read(batch)
	for sequence := uint64(header.SeqNum); ; sequence++ {
		kind, key, value, more, err := writes.Next()
		if !more {
			return err
		}
		if err := visit(write{sequence, kind, key, value}); err != nil {
			return err
		}
	}
}
