package plain

import (
	"errors"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
)

// ErrOutdated answers an append that does not follow from the journal as it now is.
// It is not marked as Refused, because its sender is out of date and must open the journal again.
var ErrOutdated = errors.New("the game has another coordinator, or another version")

// Journal keeps a game's entries. They outlive any square and any coordinator, but not the process.
type Journal struct {
	Epoch   uint64
	Entries []*coordinator.Entry // The first is the game at its start, with version 1.
}

// Receive answers whoever has asked.
func (j *Journal) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *coordinator.Open:
		j.Epoch++
		ctx.Respond(&coordinator.Opened{Exchange: m.Exchange, Epoch: j.Epoch, Last: j.Entries[len(j.Entries)-1]})
	case *coordinator.Append:
		if m.Epoch != j.Epoch || m.Entry.Version != uint64(len(j.Entries))+1 {
			ctx.Respond(&coordinator.Appended{Exchange: m.Exchange, Err: ErrOutdated})
			return
		}
		j.Entries = append(j.Entries, &m.Entry)
		ctx.Respond(&coordinator.Appended{Exchange: m.Exchange})
	}
}
