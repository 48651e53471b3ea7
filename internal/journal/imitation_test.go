package journal

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/testkit"
)

// These tests put in a store's files what a caller could: text that imitates the files' own structure.

var forgedKey = []byte("zforged")

func checksumOf(b []byte) []byte {
	crc := crc32.Checksum(b, castagnoli)
	return binary.LittleEndian.AppendUint32(nil, (crc>>15|crc<<17)+0xa282ead8)
}

func endMarkOf(number uint32) []byte {
	return binary.LittleEndian.AppendUint32([]byte{0, 0, 0, 0, 0, 0, 5}, number+1)
}

// forgedChunk is a whole batch that sets forgedKey. Pebble's oldest kind, 1, needs no log number.
func forgedChunk(kind byte, number uint32, sequence uint64) []byte {
	batch := binary.LittleEndian.AppendUint64(nil, sequence)
	batch = slices.Concat(batch, []byte{1, 0, 0, 0, byte(pebble.InternalKeyKindSet), byte(len(forgedKey))}, forgedKey, []byte{0})
	header := []byte{kind}
	if kind > 1 {
		header = binary.LittleEndian.AppendUint32(header, number)
	}
	return slices.Concat(checksumOf(slices.Concat(header, batch)), []byte{byte(len(batch)), 0}, header, batch)
}

// crashed is the files of a store that was killed, with its one log.
type crashed struct {
	image
	log    string
	number uint32
	next   uint64 // the sequence number after the log's last write
}

// crashAfter stores a value in each of some batches.
func crashAfter(t *testing.T, values ...[]byte) crashed {
	files := vfs.NewMem()
	is(t, onPebble(t, files).Close(), nil)
	disk := must(OpenPebble(files, data, quiet))(t)
	for n, value := range values {
		is(t, disk.Update(func(w Writer) error { return w.Set([]byte{'z', byte(n)}, value) }), nil)
	}
	disk.open.TestOnlyWaitForCleaning()
	c := crashed{image: imageOf(t, files, data)}
	is(t, disk.Close(), nil)
	c.log = c.newest(".log")
	c.number = uint32(fileNumber(c.log))
	must(readLog(c.mount(t), storeDir+"/"+c.log, func(w write) error { c.next = w.sequence + 1; return nil }))(t)
	return c
}

func (m image) with(name string, parts ...[]byte) image {
	m = maps.Clone(m)
	m[name] = slices.Concat(parts...)
	return m
}

// imitations are made for this very log.
func (c crashed) imitations() map[string][]byte {
	return map[string][]byte{
		"an end mark":          endMarkOf(c.number),
		"end marks":            slices.Concat(endMarkOf(c.number-1), endMarkOf(c.number)),
		"a later batch":        forgedChunk(5, c.number, c.next+1),
		"an earlier batch":     forgedChunk(5, c.number, c.next-1),
		"a batch of no number": forgedChunk(1, 0, c.next),
	}
}

// opensWith requires that a store opens with its first values, and that no reader finds the forged key.
func (c crashed) opensWith(t *testing.T, m image, values int) {
	t.Helper()
	files := m.mount(t)
	must(readLog(files, storeDir+"/"+c.log, func(w write) error { // as verify --save does
		if bytes.Equal(w.key, forgedKey) {
			t.Error("text is taken for a batch")
		}
		return nil
	}))(t)
	disk := must(OpenPebble(files, data, quiet))(t)
	var keys []string
	must(scanKind(disk.open.reader(disk.open.DB), 'z', func(key, _ []byte) error { keys = append(keys, string(key)); return nil }))(t)
	if is(t, disk.Close(), nil); len(keys) != values || slices.Contains(keys, string(forgedKey)) {
		t.Errorf("the store has %q", keys)
	}
}

func TestTextInTheRemainsOfAnOlderLogIsNotRead(t *testing.T) {
	c := crashAfter(t, []byte("a"), []byte("b"))
	for name, text := range c.imitations() {
		t.Run(name, func(t *testing.T) {
			// The new log may end at any byte of the old one's text.
			for from := 0; from < len(text); from += testkit.Size(5, 1) {
				c.opensWith(t, c.with(c.log, c.image[c.log], bytes.Repeat(text, 20)[from:], endMarkOf(c.number-2)), 2)
			}
		})
	}
}

func TestTextInATornBatchIsNotRead(t *testing.T) {
	before := crashAfter(t, []byte("a"))
	start, imitations := len(before.image[before.log]), before.imitations()
	imitations["the next batch"] = forgedChunk(5, before.number, before.next)
	for name, text := range imitations {
		t.Run(name, func(t *testing.T) {
			// Pebble takes a second to search a bad chunk of a whole block for a flipped bit.
			for _, size := range testkit.Size([]int{2000}, []int{2000, logBlock + 2000}) {
				c := crashAfter(t, []byte("a"), bytes.Repeat(text, size/len(text)))
				log := c.image[c.log]
				cut := len(log) - 30*len(text)
				for _, torn := range [][]byte{
					log[:cut],
					slices.Concat(log[:cut], make([]byte, logBlock)),               // in a file that was erased
					slices.Concat(log[:start], make([]byte, 512-start), log[512:]), // the disk wrote the sectors out of order
					slices.Concat(log[:512], make([]byte, 512), log[1024:]),
				} {
					c.opensWith(t, c.with(c.log, torn), 1)
				}
			}
		})
	}
}

func TestHarmBeforeTheLastBatchIsFoundAndNoTextIsSaved(t *testing.T) {
	before := crashAfter(t, []byte("a"))
	start := len(before.image[before.log])
	c := crashAfter(t, []byte("a"), bytes.Repeat(forgedChunk(5, before.number, before.next), 40), []byte("c"))
	log := c.image[c.log]
	harms := [][]byte{slices.Concat(log[:512], make([]byte, 512), log[1024:])}
	for bit := range 8 * (longHeader + 30) {
		harmed := slices.Clone(log)
		harmed[start+bit/8] ^= 1 << (bit % 8)
		harms = append(harms, harmed)
	}
	for n, harmed := range harms {
		var read string
		state := must(readLog(image{c.log: harmed}.mount(t), storeDir+"/"+c.log, func(w write) error { read += string(w.value) + ","; return nil }))(t)
		if state != logHoled || read != "a,c," {
			t.Errorf("harm %d leaves the state %d, and the values %.20q", n, state, read)
		}
	}
}

func TestAReusedLogHoldsNothingOfTheOldOne(t *testing.T) {
	files := vfs.NewMem()
	disk := must(OpenPebble(newSmallDisk(t, files), data, quiet))(t)
	for _, text := range []string{strings.Repeat("old text", 1000), "new", "new"} {
		is(t, disk.Update(func(w Writer) error { return w.Set([]byte("z"), []byte(text)) }), nil)
		is(t, disk.open.Flush(), nil)
		disk.open.TestOnlyWaitForCleaning()
	}
	for _, name := range listing(must(files.List(storeDir))(t)).named(".log") {
		if bytes.Contains(must(readFile(files, storeDir+"/"+name))(t), []byte("old text")) {
			t.Errorf("%s has the remains", name)
		}
	}
	is(t, disk.Close(), nil)
}

func TestTextDoesNotEndABlockOfATable(t *testing.T) {
	value, random := make([]byte, 2000), rand.NewChaCha8([32]byte{})
	must(random.Read(value))(t) // so that the block is not compressed
	table := func() (image, string) {
		files := crashAfter(t, value).mount(t)
		is(t, must(OpenPebble(files, data, quiet))(t).Close(), nil)
		m := imageOf(t, files, data)
		return m, m.newest(".sst")
	}
	m, name := table()
	value[1000] = byte(block.NoCompressionIndicator)
	before, _, _ := bytes.Cut(m[name], value[:1000])
	prefix := slices.Concat(before, value[:1001])
	copy(value[1001:], checksumOf(prefix))
	m, name = table()
	if !bytes.HasPrefix(m[name], prefix) {
		t.Fatal("the two tables begin differently, so the checksum is not the right one")
	}

	found := false
	must(readBlock(m[name], func(w write) error { found = found || bytes.Equal(w.value, value); return nil }))(t)
	if !found {
		t.Error("the value is not read whole")
	}
}
