package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/retention"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// ReadFolder locks a data folder, and shows its contents to a function. It changes nothing.
func ReadFolder(data string, use func(*retention.Contents) error) error {
	return WhileStopped(vfs.Default, data, func(dir string) (err error) {
		opened, err := OpenReadOnly(vfs.Default, dir)
		if err != nil {
			return fmt.Errorf("cannot use the data folder %s: %w", data, err)
		}
		defer func() { err = errors.Join(err, opened.DB.Close()) }()
		r, totals := opened.DB.Reader(), &journalv1.Totals{}
		contents := &retention.Contents{Games: allGames(r), Entries: allEntries(r), Tombstones: allTombstones(r)}
		_, err = layout.Get(r, layout.TotalsKey, totals)
		if err == nil {
			contents.Secret, _, err = layout.ReadSecret(r)
		}
		if err == nil {
			contents.Uptime, contents.LastRan, err = layout.ReadUptime(r)
		}
		if err != nil {
			return err
		}
		contents.Counter = totals.Counter
		return use(contents)
	})
}

// records gives the records whose keys begin with a letter, which read is not shown.
func records[T any](r Reader, letter byte, read func(key, value []byte) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := r.Scan([]byte{letter}, []byte{letter + 1}, math.MaxInt, func(key, value []byte) error {
			if !yield(read(key[1:], slices.Clone(value))) {
				return layout.ErrEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, layout.ErrEnough) {
			var none T
			yield(none, err)
		}
	}
}

func allGames(r Reader) iter.Seq2[retention.StoredGame, error] {
	return records(r, 'h', func(id, value []byte) (retention.StoredGame, error) {
		game := retention.StoredGame{ID: string(id), Head: &journalv1.Head{}}
		return game, layout.Decode(layout.HeadKey(game.ID), value, game.Head)
	})
}

func allEntries(r Reader) iter.Seq2[retention.StoredEntry, error] {
	var id string
	var head *journalv1.Head
	return records(r, 'e', func(key, value []byte) (_ retention.StoredEntry, err error) {
		game, version, _ := bytes.Cut(key, []byte{0})
		if len(version) != 8 {
			return retention.StoredEntry{}, fmt.Errorf("the key %q is damaged", key)
		}
		if string(game) != id {
			id = string(game)
			head, err = layout.GetHead(r, id)
		}
		return retention.StoredEntry{Serial: head.GetSerial(), Version: binary.BigEndian.Uint64(version), Entry: value}, err
	})
}

func allTombstones(r Reader) iter.Seq2[retention.Tombstone, error] {
	return records(r, 't', func(key, value []byte) (retention.Tombstone, error) {
		game, request, _ := bytes.Cut(key, []byte{0})
		return retention.Tombstone{GameID: string(game), RequestID: string(request), Entry: retention.AnonymousTombstone(value)}, nil
	})
}
