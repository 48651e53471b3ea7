package host

import (
	"errors"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// setAside is the condition of a game that rebuilding has not helped.
type setAside struct {
	refusal    *api.Error
	until      time.Time
	stopsClock bool // the journal has yet to confirm that no clock runs; guarded by Game.mu
}

// completed notes that an operation went through, which refills every budget. It needs the game's lock.
func (g *Game) completed() {
	g.consecutiveRebuilds = 0
	g.tree.Completed()
}

// reload gives the game a new tree if it has yet to answer a call. Its first
// may be about to report that the game does not exist, when by now it does.
func (g *Game) reload() {
	g.mu.Lock()
	old := g.tree
	if old == nil || g.served {
		g.mu.Unlock()
		return
	}
	fresh := newTree(g)
	g.tree = fresh
	g.mu.Unlock()
	old.Stop()
	fresh.Start()
}

// rebuild replaces a tree that has given up with one that starts from the
// journal, or sets the game aside if that has not helped.
func (g *Game) rebuild(old *Tree, cause string) {
	now := g.Now()
	g.mu.Lock()
	switch {
	case g.tree != old:
		g.mu.Unlock()
	case g.consecutiveRebuilds >= g.Rebuilds:
		g.setAside(now, cause)
	default:
		g.rebuilds++
		g.consecutiveRebuilds++
		fresh := newTree(g)
		g.tree = fresh
		g.mu.Unlock()
		g.counters.rebuilds.Add(1)
		g.Logger.Warn("rebuilding a game from its journal", "game", g.ID, "cause", cause)
		g.currentTurn().tell(Rebuilding{cause})
		fresh.Start()
	}
}

// setAside has the game refuse calls for a while. It is called with the game's lock, and releases it.
func (g *Game) setAside(now clocks.Instant, cause string) {
	refusal := api.Unavailable("GAME_SET_ASIDE",
		"the game %q keeps failing and is set aside for %v; its stored moves are safe; the last failure: %s", g.ID, g.SetAside, cause)
	committed, failingSince := g.Committed(), now.Uptime
	mayBeTimed := committed == nil || committed.Game.Timed()
	if len(g.calls) > 0 {
		failingSince = g.calls[0].Arrived
	}
	g.aside = &setAside{refusal, now.Wall.Add(g.SetAside), mayBeTimed}
	stop := g.detach(refusal)
	g.mu.Unlock()

	g.counters.setAside.Add(1)
	g.Logger.Error("a game is set aside", "game", g.ID, "cause", cause)
	calls := stop()
	refuse := func() {
		for _, c := range calls {
			g.end(c, nil, refusal)
		}
	}
	if mayBeTimed {
		g.stopClock(0, failingSince, now.Uptime+g.SetAside, refuse)
	} else {
		refuse()
	}
}

// stopClock stores that a running clock stands still from one uptime until
// the game's next call, which is due at another. Nobody can move in a game that
// is set aside, so nobody is charged. It calls then after its first try.
//
// version is the first that a try has found, or 0. Once the game has gone past
// it, the stop was stored or another process has the game, and neither may be refunded again.
func (g *Game) stopClock(version int, from, until time.Duration, then func()) {
	finish := func(last *journalv1.Entry, err error) {
		if err == nil && last != nil {
			g.timekeeper.expect(time.Duration(last.FlagNanos))
			g.OnPublish(last.Event)
		}
		if g.stopsClock(err != nil && !errors.Is(err, storage.ErrNotFound) && !errors.Is(err, storage.ErrDamaged)) {
			g.Clock.AfterFunc(lookEvery, func() {
				if g.stopsClock(true) {
					g.stopClock(version, from, until, func() {})
				}
			})
		}
		then()
	}
	g.Journal.Open(g.ID, func(epoch uint64, entries []*journalv1.Entry, err error) {
		if version == 0 {
			version = len(entries)
		}
		if err != nil || len(entries) == 0 {
			finish(nil, err)
			return
		}
		last := entries[len(entries)-1]
		if stop := clocks.Stop(last, g.Journal.Graces(), from, until, g.Now()); stop != nil && len(entries) == version {
			g.Journal.Append(epoch, stop, func(err error) { finish(stop, err) })
		} else {
			finish(last, nil)
		}
	})
}

// stopsClock reports whether another try at stopping the clock is both needed and still wanted.
func (g *Game) stopsClock(needed bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.aside.stopsClock = g.aside.stopsClock && needed
	return g.aside.stopsClock
}

// mayRetry reports whether the game has been set aside for long enough.
func (g *Game) mayRetry(now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.aside != nil && !g.aside.stopsClock && !now.Before(g.aside.until)
}
