package damage

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// A .log file holds batches of writes, in chunks that do not cross a block:
//
//	CHECKSUM(4) LENGTH(2) KIND(1) LOG-NUMBER(4) [SYNCED-OFFSET(8)] DATA
const (
	logBlock    = 32 << 10
	kindAt      = 6
	firstKind   = 5
	lastKind    = 12
	shortHeader = 11 // of kinds 5 to 8: whole, first, middle and last
	longHeader  = 19 // of kinds 9 to 12, likewise
)

type chunk struct {
	data        []byte
	size        int
	first, last bool
}

func logNumber(b []byte) uint32 { return binary.LittleEndian.Uint32(b[kindAt+1:]) }

func isOfLog(b []byte, number uint32) bool {
	return len(b) >= shortHeader && b[kindAt] >= firstKind && b[kindAt] <= lastKind && logNumber(b) == number
}

// isEndMark reports whether some bytes begin with the mark that closes a log. It bears the log's number plus one.
func isEndMark(b []byte) bool {
	return len(b) >= shortHeader && isZero(b[:kindAt]) && b[kindAt] == firstKind
}

func headerSize(b []byte) int {
	if b[kindAt] > 8 {
		return longHeader
	}
	return shortHeader
}

func statedSize(b []byte) int { return headerSize(b) + int(binary.LittleEndian.Uint16(b[4:])) }

// hasSize reports whether a chunk's checksum is right for a size. The checksum does not cover the stated length.
func hasSize(b []byte, size int) bool {
	return size >= headerSize(b) && size <= len(b) && isChecksum(b, crc32.Checksum(b[kindAt:size], castagnoli))
}

func parseChunk(b []byte, number uint32) (c chunk, ok bool) {
	if !isOfLog(b, number) || !hasSize(b, statedSize(b)) {
		return c, false
	}
	size, place := statedSize(b), (b[kindAt]-firstKind)%4
	return chunk{data: b[headerSize(b):size], size: size, first: place <= 1, last: place%3 == 0}, true
}

// badChunkSize gives the size of the bad chunk with which the rest of a block
// begins, or all of that rest if it cannot be known. The chunk may go on with a batch.
func badChunkSize(rest, batch []byte, number uint32) int {
	if len(rest) < longHeader || isZero(rest[:4]) {
		return len(rest) // the header never reached the disk, though the data may have
	}
	// If the damage is in the header, the checksum confirms what that should be.
	mended := slices.Clone(rest)
	binary.LittleEndian.PutUint32(mended[kindAt+1:], number)
	for kind := byte(firstKind); kind <= lastKind; kind++ {
		mended[kindAt] = kind
		header := headerSize(mended)
		endOfBatch := header + batchSize(slices.Concat(batch, mended[header:])) - len(batch)
		for _, size := range []int{statedSize(mended), endOfBatch, len(rest)} {
			if hasSize(mended, size) {
				return size
			}
		}
	}
	if isOfLog(rest, number) {
		return min(statedSize(rest), len(rest))
	}
	return len(rest)
}
