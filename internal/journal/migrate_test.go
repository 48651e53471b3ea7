package journal

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// dyingDisk fails once it has taken so many updates.
type dyingDisk struct {
	*Memory
	updates int
}

func (d *dyingDisk) Update(change func(Writer) error) error {
	if d.updates--; d.updates < 0 {
		return errors.New("the power has failed")
	}
	return d.Memory.Update(change)
}

func TestAMigrationThatIsCutOffGoesOn(t *testing.T) {
	const games = 2*maxBatch + 1
	disk := &Memory{}
	is(t, disk.Update(func(w Writer) error {
		err := w.Set(layout.FormatKey, []byte("1"))
		for serial := uint64(1); serial <= games; serial++ {
			id := fmt.Sprint("g", serial)
			err = errors.Join(err, w.Set(layout.ListKey(serial), []byte(id)), layout.Put(w, layout.HeadKey(id), &journalv1.Head{Version: 1, Serial: serial}),
				layout.Put(w, layout.EntryKey(id, 1), entry(id, 1, "")))
		}
		return errors.Join(err, w.Set(layout.EntryKey("g7", 1), []byte("damaged")))
	}), nil)
	if _, err := New(&dyingDisk{disk, 2}, Options{}); err == nil {
		t.Fatal("the migration needed only one batch")
	}
	c := client{newStore(t, disk)}
	if got := c.search(10, func([]byte) bool { return false }); got != "g7 |" {
		t.Errorf("the games without a summary are %s", got)
	}
	if pending := must(markFormat(&disk.durable))(t); pending != nil {
		t.Error("the migration would begin again")
	}
}

func TestFormat2LosesTheNamesOfItsDeletedGames(t *testing.T) {
	const games = maxBatch + 1
	disk := &Memory{}
	event := func(kind boarddv1.EventKind) *boarddv1.GameEvent {
		return &boarddv1.GameEvent{Kind: kind, Game: &boarddv1.Game{Id: "g", White: "Ada", Event: "Ada's club", Result: "1-0"}}
	}
	is(t, disk.Update(func(w Writer) error {
		err := w.Set(layout.FormatKey, []byte("2"))
		for n := range uint64(games) {
			deletion := &journalv1.Change{Position: n, Event: event(boarddv1.EventKind_EVENT_KIND_DELETED), Summary: []byte("Ada")}
			creation := &journalv1.Entry{RequestId: "made", Event: event(boarddv1.EventKind_EVENT_KIND_CREATED), Summary: []byte("Ada")}
			err = errors.Join(err, layout.Put(w, layout.ChangeKey(n), &journalv1.Changes{Changes: []*journalv1.Change{deletion}}),
				layout.Put(w, layout.TombstoneKey(fmt.Sprint("g", n), "made"), creation))
		}
		return err
	}), nil)
	if _, err := New(&dyingDisk{disk, 2}, Options{}); err == nil {
		t.Fatal("the migration was not cut off")
	}
	newStore(t, disk)
	results := 0
	for _, r := range disk.durable.records {
		if bytes.Contains(r.value, []byte("Ada")) {
			t.Fatalf("%q has %q", r.key, r.value)
		}
		results += bytes.Count(r.value, []byte("1-0"))
	}
	if results != 2*games {
		t.Errorf("%d records still have their result", results)
	}
}
