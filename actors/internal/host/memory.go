package host

import (
	"slices"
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

// resize is Host.charge for a game of some size. It counts in whole units, so
// that few moves need the lock that all games share.
func (g *Game) resize(size int, taken bool) bool {
	excess := int64(max(size-ordinarySize, 0)) / excessUnit * excessUnit
	return excess == g.excess.Load() || g.weigh(g, excess, taken)
}

// charge notes a game's excess, and puts idle long games to sleep until it fits.
// If it does not, and the memory is not yet taken, it notes nothing and returns
// false. A game counts for at most half of the room, so that every stored game
// can be opened, and no one game keeps all the others asleep.
func (h *Host) charge(g *Game, excess int64, taken bool) (fits bool) {
	h.mu.Lock()
	if h.live[g.ID] != g {
		h.mu.Unlock()
		return true
	}
	others := slices.DeleteFunc(slices.Clone(h.long), func(other *Game) bool { return other == g })
	counted := func(excess int64) int64 { return min(excess, max(int64(h.MaxLongBytes)/2, 1)) }
	held := counted(excess)
	for _, other := range others {
		held += counted(other.excess.Load())
	}
	hasRoom := func() bool { return held <= int64(h.MaxLongBytes) }
	var sleepers []*Game
	if !hasRoom() {
		slices.SortFunc(others, func(a, b *Game) int { return a.lastUsed.Compare(b.lastUsed) })
	}
	for _, other := range others {
		if !hasRoom() && other.idle() {
			held -= counted(other.excess.Load())
			h.unlist(other)
			sleepers = append(sleepers, other)
		}
	}
	if fits = taken || excess <= max(g.excess.Load(), plausibleExcess) || hasRoom(); fits {
		h.setExcess(g, excess)
	}
	h.mu.Unlock()
	for _, sleeper := range sleepers {
		sleeper.close(nil)
	}
	return fits
}

// setExcess needs Host.mu.
func (h *Host) setExcess(g *Game, excess int64) {
	switch was := g.excess.Swap(excess); {
	case was == 0 && excess != 0:
		h.long = append(h.long, g)
	case was != 0 && excess == 0:
		h.long = slices.DeleteFunc(h.long, func(other *Game) bool { return other == g })
	}
}
