package journal

import (
	"sync"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	tailEvents = 1024
	// An event keeps its whole entry alive, so that of a large entry is left out.
	maxTailEntryBytes = 2 << 10
)

// tail has the events of the latest appends, so that a feed which keeps up need not read them back. The zero tail is empty.
type tail struct {
	mu         sync.Mutex
	byPosition [tailEvents]tailEvent
}

type tailEvent struct {
	position uint64
	nonce    uint32 // A batch that fails leaves its positions to other changes.
	event    *boarddv1.GameEvent
}

func (t *tail) add(change *journalv1.Change, event *boarddv1.GameEvent) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byPosition[change.Position%tailEvents] = tailEvent{change.Position, change.Nonce, event}
}

// find returns the event of a stored change, or nil. The caller must not change it.
func (t *tail) find(change *journalv1.Change) *boarddv1.GameEvent {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := t.byPosition[change.Position%tailEvents]
	if kept.position != change.Position || kept.nonce != change.Nonce {
		return nil
	}
	return kept.event
}
