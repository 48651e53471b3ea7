package journal

import (
	"errors"
	"fmt"
	"testing"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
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
		err := w.Set(formatKey, []byte("1"))
		for serial := uint64(1); serial <= games; serial++ {
			id := fmt.Sprint("g", serial)
			err = errors.Join(err, w.Set(listKey(serial), []byte(id)), put(w, headKey(id), &journalv1.Head{Version: 1, Serial: serial}),
				put(w, entryKey(id, 1), entry(id, 1, "")))
		}
		return errors.Join(err, w.Set(entryKey("g7", 1), []byte("damaged")))
	}), nil)
	if _, err := New(&dyingDisk{disk, 2}, Options{}); err == nil {
		t.Fatal("the migration needed only one batch")
	}
	c := client{newStore(t, disk)}
	if got := c.search(10, func([]byte) bool { return false }); got != "g7 |" {
		t.Errorf("the games without a summary are %s", got)
	}
	if from := must(markFormat(&disk.durable, false))(t); from != nil {
		t.Error("the migration would begin again")
	}
}
