package damage

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/sstable/colblk"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A table begins with its blocks of writes, each followed by a byte that names
// its compression, and a checksum. So the blocks can be found even if the index, at
// the table's end, is lost.

// Write is a key's setting or deletion. Pebble numbers them all in sequence.
type Write struct {
	Sequence   uint64
	Kind       pebble.InternalKeyKind
	Key, Value []byte
}

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	keySchema  = colblk.DefaultKeySchema(pebble.DefaultComparer, 16)
)

// isChecksum reports whether some bytes begin with a CRC, as Pebble stores it.
func isChecksum(b []byte, crc uint32) bool {
	return (crc>>15|crc<<17)+0xa282ead8 == binary.LittleEndian.Uint32(b)
}

func readFile(files vfs.FS, path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(file)
	return content, errors.Join(err, file.Close())
}

// ReadTable visits the writes in a table's blocks, from the first on. It steps over
// a bad block whose size it is given, by offset, and stops at any other.
func ReadTable(files vfs.FS, path string, sizes map[int]int, visit func(Write) error) error {
	content, err := readFile(files, path)
	for at := 0; at < len(content) && err == nil; {
		var size int
		size, err = readBlock(content[at:], visit)
		size = cmp.Or(size, sizes[at])
		if size <= 0 {
			break
		}
		at += min(size, len(content))
	}
	return err
}

// readBlock gives the size of the block of writes with which some bytes begin, or 0 if there is none.
func readBlock(b []byte, visit func(Write) error) (size int, err error) {
	var crc uint32
	for end := 0; end+block.TrailerLen <= len(b); end++ {
		crc = crc32.Update(crc, castagnoli, b[end:end+1])
		if !isChecksum(b[end+1:], crc) {
			continue
		}
		// A caller's text can hold the checksum of what comes before it, so that alone does not end a block.
		data, ok := unpack(block.CompressionIndicator(b[end]), b[:end])
		if ok {
			return end + block.TrailerLen, readWrites(data, visit)
		}
	}
	return 0, nil
}

// unpack decompresses a block. It also checks that a block has all the columns of writes, since Pebble's decoder trusts it.
func unpack(compression block.CompressionIndicator, packed []byte) ([]byte, bool) {
	const headerAt, columns = 4, 7
	const headerEnd = headerAt + 7 + 5*columns // the header ends with each column's type and offset
	data := bytes.Clone(packed)                // the copy is aligned
	if compression != block.NoCompressionIndicator {
		size, err := block.DecompressedLen(block.SnappyCompressionIndicator, packed)
		if compression != block.SnappyCompressionIndicator || err != nil {
			return nil, false
		}
		data = make([]byte, size)
		err = block.DecompressInto(compression, packed, data)
		if err != nil {
			return nil, false
		}
	}
	if len(data) < headerEnd {
		return nil, false
	}
	header := colblk.DecodeHeader(data[headerAt:])
	lastColumn := binary.LittleEndian.Uint32(data[headerEnd-4:]) // this column comes after all keys and values
	return data, header.Version == colblk.Version1 && header.Columns == columns && uint64(lastColumn) < uint64(len(data))
}

func readWrites(data []byte, visit func(Write) error) error {
	var decoder colblk.DataBlockDecoder
	var writes colblk.DataBlockIter
	decoder.Init(&keySchema, data)
	writes.InitOnce(&keySchema, pebble.DefaultComparer, noValuesLike(writes.KV().V))
	err := writes.Init(&decoder, block.NoTransforms)
	for w := writes.First(); w != nil && err == nil; w = writes.Next() {
		err = visit(Write{uint64(w.SeqNum()), w.Kind(), w.K.UserKey, w.InPlaceValue()})
	}
	return err
}

// noValues gives as empty the values that are kept outside their block, which
// are those that a later write has replaced. V is a type that Pebble does not export.
type noValues[V any] struct{}

func noValuesLike[V any](V) noValues[V] { return noValues[V]{} }

func (noValues[V]) GetInternalValueForPrefixAndValueHandle([]byte) (none V) { return none }
