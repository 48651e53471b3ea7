package damage_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/damage"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/internal/testkit/disktest"
)

// These tests put in a store's files what a caller could: text that imitates the files' own structure.

var quiet = slog.New(slog.DiscardHandler)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

var forgedKey = []byte("zforged")

func checksumOf(b []byte) []byte {
	crc := crc32.Checksum(b, damage.Castagnoli)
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
	disktest.Image
	log    string
	number uint32
	next   uint64 // the sequence number after the log's last write
}

// crashAfter stores a value in each of some batches.
func crashAfter(t *testing.T, values ...[]byte) crashed {
	files := vfs.NewMem()
	store := must(journal.New(must(journal.OpenPebble(files, disktest.Data, quiet))(t), journal.Options{}))(t)
	check(t, store.Close())
	disk := must(journal.OpenDatabase(files, disktest.StoreDir, quiet))(t)
	for n, value := range values {
		check(t, disk.Update(func(w journal.Writer) error { return w.Set([]byte{'z', byte(n)}, value) }))
	}
	disk.TestOnlyWaitForCleaning()
	c := crashed{Image: disktest.ImageOf(t, files, disktest.Data)}
	check(t, disk.Close())
	c.log = c.Newest(".log")
	c.number = uint32(damage.FileNumber(c.log))
	must(damage.ReadLog(c.Mount(t), disktest.StoreDir+"/"+c.log, func(w damage.Write) error { c.next = w.Sequence + 1; return nil }))(t)
	return c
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
func (c crashed) opensWith(t *testing.T, m disktest.Image, values int) {
	t.Helper()
	files := m.Mount(t)
	must(damage.ReadLog(files, disktest.StoreDir+"/"+c.log, func(w damage.Write) error { // as verify --save does
		if bytes.Equal(w.Key, forgedKey) {
			t.Error("text is taken for a batch")
		}
		return nil
	}))(t)
	disk := must(journal.OpenPebble(files, disktest.Data, quiet))(t)
	var keys []string
	snapshot := must(disk.Snapshot())(t)
	must(layout.ScanKind(snapshot, 'z', func(key, _ []byte) error { keys = append(keys, string(key)); return nil }))(t)
	check(t, errors.Join(snapshot.Close(), disk.Close()))
	if len(keys) != values || slices.Contains(keys, string(forgedKey)) {
		t.Errorf("the store has %q", keys)
	}
}

func TestTextInTheRemainsOfAnOlderLogIsNotRead(t *testing.T) {
	c := crashAfter(t, []byte("a"), []byte("b"))
	for name, text := range c.imitations() {
		t.Run(name, func(t *testing.T) {
			// The new log may end at any byte of the old one's text.
			for from := 0; from < len(text); from += testkit.Size(5, 1) {
				c.opensWith(t, c.With(c.log, c.Image[c.log], bytes.Repeat(text, 20)[from:], endMarkOf(c.number-2)), 2)
			}
		})
	}
}

func TestTextInATornBatchIsNotRead(t *testing.T) {
	before := crashAfter(t, []byte("a"))
	start, imitations := len(before.Image[before.log]), before.imitations()
	imitations["the next batch"] = forgedChunk(5, before.number, before.next)
	for name, text := range imitations {
		t.Run(name, func(t *testing.T) {
			// Pebble takes a second to search a bad chunk of a whole block for a flipped bit.
			for _, size := range testkit.Size([]int{2000}, []int{2000, damage.LogBlock + 2000}) {
				c := crashAfter(t, []byte("a"), bytes.Repeat(text, size/len(text)))
				log := c.Image[c.log]
				cut := len(log) - 30*len(text)
				for _, torn := range [][]byte{
					log[:cut],
					slices.Concat(log[:cut], make([]byte, damage.LogBlock)),        // in a file that was erased
					slices.Concat(log[:start], make([]byte, 512-start), log[512:]), // the disk wrote the sectors out of order
					slices.Concat(log[:512], make([]byte, 512), log[1024:]),
				} {
					c.opensWith(t, c.With(c.log, torn), 1)
				}
			}
		})
	}
}

func TestHarmBeforeTheLastBatchIsFoundAndNoTextIsSaved(t *testing.T) {
	before := crashAfter(t, []byte("a"))
	start := len(before.Image[before.log])
	c := crashAfter(t, []byte("a"), bytes.Repeat(forgedChunk(5, before.number, before.next), 40), []byte("c"))
	log := c.Image[c.log]
	harms := [][]byte{slices.Concat(log[:512], make([]byte, 512), log[1024:])}
	for bit := range 8 * (damage.LongHeader + 30) {
		harmed := slices.Clone(log)
		harmed[start+bit/8] ^= 1 << (bit % 8)
		harms = append(harms, harmed)
	}
	for n, harmed := range harms {
		var read string
		state := must(damage.ReadLog(disktest.Image{c.log: harmed}.Mount(t), disktest.StoreDir+"/"+c.log, func(w damage.Write) error { read += string(w.Value) + ","; return nil }))(t)
		if state != damage.LogHoled || read != "a,c," {
			t.Errorf("harm %d leaves the state %d, and the values %.20q", n, state, read)
		}
	}
}

func TestAReusedLogHoldsNothingOfTheOldOne(t *testing.T) {
	files := vfs.NewMem()
	disk := must(journal.OpenDatabase(disktest.NewSmallDisk(t, files), disktest.StoreDir, quiet))(t)
	for _, text := range []string{strings.Repeat("old text", 1000), "new", "new"} {
		check(t, disk.Update(func(w journal.Writer) error { return w.Set([]byte("z"), []byte(text)) }))
		check(t, disk.Flush())
		disk.TestOnlyWaitForCleaning()
	}
	for _, name := range damage.Listing(must(files.List(disktest.StoreDir))(t)).Named(".log") {
		if bytes.Contains(must(damage.ReadFile(files, disktest.StoreDir+"/"+name))(t), []byte("old text")) {
			t.Errorf("%s has the remains", name)
		}
	}
	check(t, disk.Close())
}

func TestTextDoesNotEndABlockOfATable(t *testing.T) {
	value, random := make([]byte, 2000), rand.NewChaCha8([32]byte{})
	must(random.Read(value))(t) // so that the block is not compressed
	table := func() (disktest.Image, string) {
		files := crashAfter(t, value).Mount(t)
		check(t, must(journal.OpenPebble(files, disktest.Data, quiet))(t).Close())
		m := disktest.ImageOf(t, files, disktest.Data)
		return m, m.Newest(".sst")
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
	must(damage.ReadBlock(m[name], func(w damage.Write) error { found = found || bytes.Equal(w.Value, value); return nil }))(t)
	if !found {
		t.Error("the value is not read whole")
	}
}
