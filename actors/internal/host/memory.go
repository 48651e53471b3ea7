package host

import (
	"errors"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	"github.com/boardd/boardd/supervisor"
)

// The number of live games bounds the memory of ordinary ones. What a long game
// takes beyond that is its excess, and all excesses together must fit MaxLongBytes.

const (
	ordinarySize = 256 << 10
	excessUnit   = 16 << 10 // some 25 plies
	// No real game has a larger excess, and so none has to wait for a monstrous one.
	plausibleExcess = 2 << 20
	lookForRoom     = 20 * time.Millisecond
	waitForRoom     = 30 * time.Second
)

var errAskerGone = errors.New("the coordinator that asked is gone")

// open is the journal's Open, once there is room for what it gives. Until then
// it holds no entries. It gives up if the coordinator that asked is replaced.
func (g *Game) open(asker *supervisor.Child, done func(uint64, []*journalv1.Entry, error)) {
	var size int
	var waited time.Duration
	var read, wait func()
	read = func() {
		g.Journal.Open(g.ID, func(epoch uint64, entries []*journalv1.Entry, err error) {
			if size = state.ReplaySize(entries); g.resize(size, false) {
				done(epoch, entries, err)
			} else {
				g.Clock.AfterFunc(lookForRoom, wait)
			}
		})
	}
	wait = func() {
		switch waited += lookForRoom; {
		case !g.ifCurrent(asker, func() {}):
			done(0, nil, errAskerGone)
		case g.resize(size, false):
			read()
		case waited >= waitForRoom:
			done(0, nil, api.Exhausted("TOO_MANY_LIVE_GAMES", "the game %q is very long, and other long games have taken all the memory for such; send the request again later", g.ID))
		default:
			g.Clock.AfterFunc(lookForRoom, wait)
		}
	}
	read()
}

// resize reserves the memory for a game of some size, and reports whether it fits.
// It counts in whole units, so that few moves need the lock that all games share.
func (g *Game) resize(size int, taken bool) bool {
	excess := int64(max(size-ordinarySize, 0)) / excessUnit * excessUnit
	return excess == g.excess.Load() || g.reserveMemory(g, excess, taken)
}

// reserveMemory notes a game's excess, and puts idle long games to sleep until it fits.
// If it does not fit, and the memory is not yet taken, it notes nothing and returns false.
func (h *Host) reserveMemory(g *Game, excess int64, taken bool) bool {
	h.mu.Lock()
	if h.live.Find(g.ID) != g {
		h.mu.Unlock()
		return true
	}
	sleepers, fits := h.live.ReserveMemory(g.ID, excess, int64(h.MaxLongBytes), taken || excess <= plausibleExcess)
	if fits {
		g.excess.Store(excess)
	}
	h.mu.Unlock()
	for _, sleeper := range sleepers {
		sleeper.close(nil)
	}
	return fits
}
