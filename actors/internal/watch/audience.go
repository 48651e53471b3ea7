package watch

import (
	"sync"
	"sync/atomic"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// buffer is how many events a watcher may fall behind.
const buffer = 1024

// Audiences passes events to watchers without ever waiting for one. It is apart
// from the games' actors, so a watch outlasts their sleep and their failures.
// The zero Audiences is ready.
type Audiences struct {
	byGame     sync.Map     // of *audience
	catchingUp atomic.Int32 // watches that are reading from the journal
}

// audience is the watchers of one game. It has a lock of its own, so a crowd holds up no other game.
type audience struct {
	mu       sync.Mutex
	watchers map[*watcher]struct{} // nil once the audience has ended
}

type watcher struct {
	events chan *boarddv1.GameEvent
	cause  *api.Error // why events was closed
}

func (as *Audiences) subscribe(id string) (w *watcher, unsubscribe func()) {
	w = &watcher{events: make(chan *boarddv1.GameEvent, buffer)}
	for {
		found, _ := as.byGame.LoadOrStore(id, &audience{watchers: map[*watcher]struct{}{}})
		audience := found.(*audience)
		added := audience.add(w)
		if added {
			return w, func() {
				audience.mu.Lock()
				defer audience.mu.Unlock()
				delete(audience.watchers, w)
				if len(audience.watchers) == 0 {
					audience.watchers = nil
					as.byGame.CompareAndDelete(id, audience)
				}
			}
		}
	}
}

// add returns false if the audience has just ended, and so is no longer listed.
func (a *audience) add(w *watcher) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.watchers != nil {
		a.watchers[w] = struct{}{}
	}
	return a.watchers != nil
}

func (a *audience) cut(w *watcher, cause *api.Error) {
	delete(a.watchers, w)
	w.cause = cause
	close(w.events)
}

var errSlowWatcher = api.Exhausted("SLOW_WATCHER",
	"this watch fell %d events behind; resume with the last cursor received", buffer)

// Publish gives an event to its game's watchers.
func (as *Audiences) Publish(event *boarddv1.GameEvent) {
	found, watched := as.byGame.Load(event.Game.Id)
	if !watched {
		return
	}
	audience := found.(*audience)
	audience.mu.Lock()
	defer audience.mu.Unlock()
	for w := range audience.watchers {
		select {
		case w.events <- event:
		default:
			audience.cut(w, errSlowWatcher)
		}
	}
}

// End ends the present watches of a game. It takes the same short time however many there are.
func (as *Audiences) End(id string, cause *api.Error) {
	found, watched := as.byGame.LoadAndDelete(id)
	if !watched {
		return
	}
	go func() {
		audience := found.(*audience)
		audience.mu.Lock()
		defer audience.mu.Unlock()
		for w := range audience.watchers {
			audience.cut(w, cause)
		}
		audience.watchers = nil
	}()
}

// Close ends all watches. The host must be closed, so that no new one can begin.
func (as *Audiences) Close() {
	for id := range as.byGame.Range {
		as.End(id.(string), api.ShuttingDown())
	}
}
