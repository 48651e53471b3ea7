package host

import (
	"context"
	"time"

	"github.com/boardd/boardd/actors/internal/api"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// route puts a call in its game's queue, and wakes the game if it sleeps.
func (h *Host) route(c *call, id string) error {
	if err := api.CheckGameID(id); err != nil {
		return err
	}

	// The call is queued under the lock, so that the game cannot fall asleep in between.
	h.mu.Lock()
	g, awake := h.live[id]
	if awake && c.class == api.Query && g.paused() && g.Committed() != nil {
		h.mu.Unlock()
		return g.answerWhilePaused(c)
	}
	var sleeper *Game
	if awake && g.mayRetry(c.began) {
		h.unlist(g)
		sleeper, awake = g, false
	} else if !awake {
		var err error
		if sleeper, err = h.makeRoom(c.class); err != nil {
			h.mu.Unlock()
			return err
		}
	}
	if !awake {
		g = h.wake(id)
	}
	h.touch(g, c.began)
	turn, dropped, err := g.enqueue(c)
	h.mu.Unlock()

	if sleeper != nil {
		sleeper.close(nil)
	}
	g.endAbandoned(dropped)
	if awake {
		turn.hand()
	} else if err == nil {
		turn.tree.Start() // the coordinator is handed the call when it has started
	}
	return err
}

func (h *Host) wake(id string) *Game {
	g := &Game{ID: id, services: &h.services}
	g.Post.After = func(d time.Duration, f func()) { h.Clock.AfterFunc(d, f) }
	h.OnWake(g)
	g.tree = newTree(g)
	h.live[id], g.place = g, h.byUse.PushFront(g)
	return g
}

func (h *Host) touch(g *Game, now time.Time) {
	g.lastUsed = now
	h.byUse.MoveToFront(g.place)
}

// makeRoom unlists the game that has been idle longest, if no more may be live.
// If all are busy, a move still gets in, up to a reserve: its clock may be running.
func (h *Host) makeRoom(class api.Class) (sleeper *Game, err error) {
	if h.live == nil {
		return nil, api.ShuttingDown()
	}
	if len(h.live) < h.MaxLiveGames {
		return nil, nil
	}
	for e := h.byUse.Back(); e != nil; e = e.Prev() {
		if g := e.Value.(*Game); g.idle() {
			h.unlist(g)
			return g, nil
		}
	}
	if reserve := max(h.MaxLiveGames/16, 16); class == api.Move && len(h.live) < h.MaxLiveGames+reserve {
		return nil, nil
	}
	return nil, api.Exhausted("TOO_MANY_LIVE_GAMES", "all %d games that may be live at once are busy", h.MaxLiveGames)
}

// unlist keeps further calls from a game. It needs Host.mu, after which the game must be closed.
func (h *Host) unlist(g *Game) {
	delete(h.live, g.ID)
	h.byUse.Remove(g.place)
	h.setExcess(g, 0)
}

// Find returns a game if it is live.
func (h *Host) Find(id string) *Game {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.live[id]
}

// remove is services.evict.
func (h *Host) remove(g *Game, reporter *supervisor.Child, err *api.Error) {
	h.mu.Lock()
	if h.live[g.ID] != g || (reporter != nil && reporter.Retired()) {
		h.mu.Unlock()
		return
	}
	h.unlist(g)
	if !api.IsUnavailable(err) {
		h.OnGone(g.ID, err) // under the lock, so that it cannot reach a later game of this id
	}
	h.mu.Unlock()
	g.close(err)
}

// sweep puts the games to sleep that have been idle for long enough.
func (h *Host) sweep() {
	cutoff := h.Clock.Now().Add(-h.Idle)
	var sleepers []*Game
	h.mu.Lock()
	for e := h.byUse.Back(); e != nil && !e.Value.(*Game).lastUsed.After(cutoff); {
		g := e.Value.(*Game)
		if e = e.Prev(); g.idle() {
			h.unlist(g)
			sleepers = append(sleepers, g)
		}
	}
	if !h.refuses {
		h.sweeper.Reset(h.Idle / 4)
	}
	h.mu.Unlock()
	for _, g := range sleepers {
		g.close(nil)
	}
}

// Visit is for work that goes through many games. It returns a function that
// puts the game back to sleep, if that is how it was found and nobody is using it.
func (h *Host) Visit(id string) (leave func()) {
	if h.Find(id) != nil {
		return func() {}
	}
	return func() {
		h.mu.Lock()
		g := h.live[id]
		if g == nil || !g.idle() {
			h.mu.Unlock()
			return
		}
		h.unlist(g)
		h.mu.Unlock()
		g.close(nil)
	}
}

// Pin returns a live game with its tree, and keeps it awake until [Game.Unpin].
// Only if the game is asleep does it wait for an actor.
func (h *Host) Pin(ctx context.Context, id string) (g *Game, t *Tree, err error) {
	for {
		h.mu.Lock()
		if g = h.live[id]; g != nil {
			h.touch(g, h.Clock.Now())
			t = g.pin()
		}
		h.mu.Unlock()
		if t != nil {
			return g, t, nil
		}
		if _, err := Call[*boarddv1.GetGameResponse](ctx, h, &boarddv1.GetGameRequest{GameId: id}); err != nil {
			return nil, nil, err
		}
	}
}
