package journal

import (
	"errors"
	"fmt"
	"testing"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestTheImportsOfFormat2AreFoundByTheirPairingUntilTheyAreDeleted(t *testing.T) {
	creation := func(id string) *journalv1.Entry {
		first := entry(id, 1, "")
		for _, name := range []string{"Event", "Site", "Date", "Round", "White", "Black"} {
			first.Tags = append(first.Tags, &boarddv1.Tag{Name: name, Value: "known"})
		}
		return first
	}
	disk := &Memory{}
	is(t, disk.Update(func(w Writer) error {
		err := errors.Join(w.Set(layout.FormatKey, []byte("2")), layout.Put(w, layout.TotalsKey, &journalv1.Totals{Counter: 3, Games: 3}))
		for i, id := range []string{"pgn-b", "played", "pgn-a"} {
			head := &journalv1.Head{Version: 1, Serial: uint64(i + 1)}
			err = errors.Join(err, w.Set(layout.ListKey(head.Serial), []byte(id)), layout.Put(w, layout.HeadKey(id), head), layout.Put(w, layout.EntryKey(id, 1), creation(id)))
		}
		return err
	}), nil)
	c := client{newStore(t, disk)}
	late := creation("pgn-c")
	pairing, _ := actors.StoredPairing(late)
	finds := func(want string) {
		t.Helper()
		ids := must(await(func(done func([][]string, error)) { c.Imports([]actors.Pairing{pairing, {}}, done) }))(t)
		if fmt.Sprint(ids) != want {
			t.Errorf("found %v, want %s", ids, want)
		}
	}
	create := func() error {
		_, err := await(func(done func(*journalv1.Entry, error)) { c.Create(late, done) })
		return err
	}
	finds("[[pgn-b pgn-a] []]")
	late.KnownOfPairing = new(uint32(1))
	is(t, create(), actors.ErrFenced)
	must(c.delete("pgn-b", "", nil))(t)
	is(t, create(), nil)
	finds("[[pgn-a pgn-c] []]")
}
