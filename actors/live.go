package actors

import (
	"slices"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/supervisor"
)

// route puts a call in its game's queue, and wakes the game if it sleeps.
func (gs *Games) route(c *call, id string) error {
	if err := CheckGameID(id); err != nil {
		return err
	}
	now := gs.config.Clock.Now()

	// The call is queued under the lock, so that the game cannot fall asleep in between.
	gs.mu.Lock()
	g, awake := gs.live[id]
	if awake && g.mayRetry(now) {
		gs.unlist(g)
		awake = false
	}
	if awake && g.paused() && isQuery(c.request) && g.committed.Load() != nil {
		gs.mu.Unlock()
		return g.answerWhilePaused(c)
	}
	var sleeper *game
	if !awake {
		var err error
		if sleeper, err = gs.makeRoom(); err != nil {
			gs.mu.Unlock()
			return err
		}
		g = gs.wake(id)
	}
	g.lastUsed = now
	gs.byUse.MoveToFront(g.place)
	idle, dropped, err := g.enqueue(c)
	gs.mu.Unlock()

	if sleeper != nil {
		sleeper.close(nil)
	}
	endAbandoned(dropped)
	switch {
	case idle == nil:
	case awake:
		idle.hand(c)
	default:
		idle.Start() // the coordinator is handed the call when it has started
	}
	return err
}

func (gs *Games) wake(id string) *game {
	g := &game{id: id, games: gs}
	g.post.After = func(d time.Duration, f func()) { gs.config.Clock.AfterFunc(d, f) }
	if gs.config.OnWake != nil {
		gs.config.OnWake(id, &g.post)
	}
	gs.record(g)
	g.tree = newTree(g)
	gs.live[id], g.place = g, gs.byUse.PushFront(g)
	return g
}

// makeRoom unlists the game that has been idle longest, if no more may be live.
func (gs *Games) makeRoom() (sleeper *game, err error) {
	if gs.live == nil {
		return nil, shuttingDown()
	}
	if len(gs.live) < gs.config.MaxLiveGames {
		return nil, nil
	}
	for e := gs.byUse.Back(); e != nil; e = e.Prev() {
		if g := e.Value.(*game); g.idle() {
			gs.unlist(g)
			return g, nil
		}
	}
	return nil, refusal(codes.ResourceExhausted, "TOO_MANY_LIVE_GAMES", "all %d games that may be live at once are busy", gs.config.MaxLiveGames)
}

func (gs *Games) unlist(g *game) {
	if gs.live[g.id] == g {
		delete(gs.live, g.id)
		gs.byUse.Remove(g.place)
		if g.recorder.Load() != nil {
			gs.recorded = slices.DeleteFunc(gs.recorded, func(other *game) bool { return other == g })
		}
	}
}

func (gs *Games) find(id string) *game {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	return gs.live[id]
}

// remove closes a game that is gone or cannot go on. If that is one actor's
// finding, it counts only while the actor does.
func (gs *Games) remove(g *game, finder *supervisor.Child, err *Error) {
	gs.mu.Lock()
	if gs.live[g.id] != g || (finder != nil && finder.Retired()) {
		gs.mu.Unlock()
		return
	}
	gs.unlist(g)
	if err.Code != codes.Unavailable {
		gs.feeds.end(g.id, err)
	}
	gs.mu.Unlock()
	g.close(err)
}

// sweep puts the games to sleep that have been idle for long enough.
func (gs *Games) sweep() {
	cutoff := gs.config.Clock.Now().Add(-gs.config.Idle)
	var sleepers []*game
	gs.mu.Lock()
	for e := gs.byUse.Back(); e != nil && !e.Value.(*game).lastUsed.After(cutoff); {
		g := e.Value.(*game)
		if e = e.Prev(); g.idle() {
			gs.unlist(g)
			sleepers = append(sleepers, g)
		}
	}
	if !gs.closing {
		gs.sweeper.Reset(gs.config.Idle / 4)
	}
	gs.mu.Unlock()
	for _, g := range sleepers {
		g.close(nil)
	}
}

// sleep puts a game to sleep now, unless somebody is using it.
func (gs *Games) sleep(id string) {
	gs.mu.Lock()
	g := gs.live[id]
	if g == nil || !g.idle() {
		gs.mu.Unlock()
		return
	}
	gs.unlist(g)
	gs.mu.Unlock()
	g.close(nil)
}
