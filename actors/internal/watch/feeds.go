package watch

import (
	"sync"
	"sync/atomic"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// buffer is how many events a watcher may fall behind.
const buffer = 1024

// Feeds passes events to watchers without ever waiting for one. It is apart
// from the games' actors, so a watch outlasts their sleep and their failures.
// Each watched game has a lock of its own. The zero Feeds is ready.
type Feeds struct {
	byGame     sync.Map     // of *feed
	catchingUp atomic.Int32 // watches that are reading from the journal
}

type feed struct {
	mu       sync.Mutex
	watchers map[*watcher]struct{} // nil once the feed has ended
}

type watcher struct {
	events chan *boarddv1.GameEvent
	cause  *api.Error // why events was closed
}

func (f *Feeds) subscribe(id string) (w *watcher, unsubscribe func()) {
	w = &watcher{events: make(chan *boarddv1.GameEvent, buffer)}
	for {
		found, _ := f.byGame.LoadOrStore(id, &feed{watchers: map[*watcher]struct{}{}})
		if feed := found.(*feed); feed.add(w) {
			return w, func() {
				feed.mu.Lock()
				defer feed.mu.Unlock()
				if delete(feed.watchers, w); len(feed.watchers) == 0 {
					feed.watchers = nil
					f.byGame.CompareAndDelete(id, feed)
				}
			}
		}
	}
}

// add returns false if the feed has just ended, and so is no longer listed.
func (f *feed) add(w *watcher) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchers != nil {
		f.watchers[w] = struct{}{}
	}
	return f.watchers != nil
}

func (f *feed) cut(w *watcher, cause *api.Error) {
	delete(f.watchers, w)
	w.cause = cause
	close(w.events)
}

var errSlowWatcher = api.Exhausted("SLOW_WATCHER",
	"this watch fell %d events behind; resume with the last cursor received", buffer)

// Publish gives an event to its game's watchers.
func (f *Feeds) Publish(event *boarddv1.GameEvent) {
	found, watched := f.byGame.Load(event.Game.Id)
	if !watched {
		return
	}
	feed := found.(*feed)
	feed.mu.Lock()
	defer feed.mu.Unlock()
	for w := range feed.watchers {
		select {
		case w.events <- event:
		default:
			feed.cut(w, errSlowWatcher)
		}
	}
}

// End ends the present watches of a game. It takes the same short time however many there are.
func (f *Feeds) End(id string, cause *api.Error) {
	found, watched := f.byGame.LoadAndDelete(id)
	if !watched {
		return
	}
	go func() {
		feed := found.(*feed)
		feed.mu.Lock()
		defer feed.mu.Unlock()
		for w := range feed.watchers {
			feed.cut(w, cause)
		}
		feed.watchers = nil
	}()
}

// Close ends all watches. The host must be closed, so that no new one can begin.
func (f *Feeds) Close() {
	for id := range f.byGame.Range {
		f.End(id.(string), api.ShuttingDown())
	}
}
