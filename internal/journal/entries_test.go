package journal

import (
	"bytes"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

func TestLongGamesAreReadOneAtATimeAndHoldUpNoShortOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := client{newStore(t, &Memory{})}
		for id, length := range map[string]uint64{"long": longGame + 1, "longer": longGame + 2, "short": longGame} {
			is(t, errOf(c.create(id, "")), nil)
			epoch, _, err := c.open(id)
			is(t, err, nil)
			for version := uint64(2); version <= length; version++ {
				is(t, c.append(id, epoch, version), nil)
			}
		}

		lengths, taken := make(chan int, 3), make(chan struct{})
		expect := func(want ...int) {
			t.Helper()
			synctest.Wait()
			var got []int
			for len(lengths) > 0 {
				got = append(got, <-lengths)
			}
			if !slices.Equal(got, want) {
				t.Errorf("read games of %v entries, want %v", got, want)
			}
		}
		open := func(id string) {
			c.Open(id, func(_ uint64, entries []*journalv1.Entry, _ error) {
				lengths <- len(entries)
				<-taken
			})
		}
		open("long")
		expect(longGame + 1)
		open("longer")
		open("short")
		expect(longGame)
		close(taken)
		expect(longGame + 2)
	})
}

// badSector is a disk on which one game's head cannot be read.
type badSector struct{ Memory }

type badSectorWriter struct{ Writer }

func (d *badSector) Update(change func(Writer) error) error {
	return d.Memory.Update(func(w Writer) error { return change(badSectorWriter{w}) })
}

func (w badSectorWriter) Get(key []byte, found func([]byte) error) error {
	if bytes.Equal(key, layout.HeadKey("bad")) {
		return syscall.EIO
	}
	return w.Writer.Get(key, found)
}

func TestAFailedReadSparesItsBatch(t *testing.T) {
	var serve func()
	store := must(New(&badSector{}, Options{Go: func(f func()) { serve = f }}))(t)
	outcomes := make([]error, 0, 2)
	store.Open("bad", func(_ uint64, _ []*journalv1.Entry, err error) { outcomes = append(outcomes, err) })
	store.Create(entry("good", 1, ""), func(_ *journalv1.Entry, err error) { outcomes = append(outcomes, err) })
	serve()
	is(t, outcomes[0], syscall.EIO)
	is(t, outcomes[1], nil)
}
