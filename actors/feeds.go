package actors

import (
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// watchBuffer is how far a watcher may fall behind.
const watchBuffer = 1024

// feeds passes events to watchers without ever waiting for one. It is apart
// from the games' actors, so a watch outlasts their sleep and their failures.
type feeds struct {
	limit int
	open  atomic.Int64 // watches of events and of messages

	mu       sync.Mutex
	watchers map[string][]*watcher
	closed   bool
}

type watcher struct {
	events chan *boarddv1.GameEvent
	cause  *Error // why events was closed
}

// reserve takes one of the places for watches.
func (f *feeds) reserve() (release func(), err error) {
	if f.open.Add(1) > int64(f.limit) {
		f.open.Add(-1)
		return nil, refusal(codes.ResourceExhausted, "TOO_MANY_WATCHERS", "the server already has %d watchers", f.limit)
	}
	return func() { f.open.Add(-1) }, nil
}

func (f *feeds) subscribe(id string) (w *watcher, unsubscribe func()) {
	w = &watcher{events: make(chan *boarddv1.GameEvent, watchBuffer)}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchers == nil {
		f.watchers = map[string][]*watcher{}
	}
	f.watchers[id] = append(f.watchers[id], w)
	if f.closed {
		f.cut(id, shuttingDown(), everyone)
	}
	return w, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.cut(id, nil, func(other *watcher) bool { return other == w })
	}
}

var errSlowWatcher = refusal(codes.ResourceExhausted, "SLOW_WATCHER",
	"this watch fell %d events behind; resume with after_version set to the last version received", watchBuffer)

func (f *feeds) publish(event *boarddv1.GameEvent) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cut(event.Game.Id, errSlowWatcher, func(w *watcher) bool {
		select {
		case w.events <- event:
			return false
		default:
			return true
		}
	})
}

func (f *feeds) end(id string, cause *Error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cut(id, cause, everyone)
}

func (f *feeds) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	for id := range f.watchers {
		f.cut(id, shuttingDown(), everyone)
	}
}

func everyone(*watcher) bool { return true }

// cut ends those watches of a game for which chosen is true.
func (f *feeds) cut(id string, cause *Error, chosen func(*watcher) bool) {
	watchers, watched := f.watchers[id]
	if !watched {
		return
	}
	f.watchers[id] = slices.DeleteFunc(watchers, func(w *watcher) bool {
		if !chosen(w) {
			return false
		}
		w.cause = cause
		close(w.events)
		return true
	})
	if len(f.watchers[id]) == 0 {
		delete(f.watchers, id)
	}
}
