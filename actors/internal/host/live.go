package host

import (
	"context"
	"slices"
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
	g := h.live.Use(id, c.began)
	awake := g != nil
	if awake && c.class == api.Query && g.paused() && g.Committed() != nil {
		h.mu.Unlock()
		return g.answerWhilePaused(c)
	}
	var sleeper *Game
	if awake && g.mayRetry(c.began) {
		h.live.Remove(g.ID)
		sleeper, awake = g, false
	} else if !awake {
		var err error
		if sleeper, err = h.makeRoom(c.class); err != nil {
			h.mu.Unlock()
			return err
		}
	}
	if !awake {
		g = h.newGame(id)
		h.live.Add(id, g, c.began)
	}
	turn, dropped, err := g.enqueue(c)
	h.mu.Unlock()

	if sleeper != nil {
		sleeper.close(nil)
	}
	g.endAbandoned(dropped)
	if awake {
		turn.hand()
	} else if err == nil {
		turn.tell(TurnBegan{})
		turn.tree.Start() // the coordinator is handed the call when it has started
	}
	return err
}

func (h *Host) newGame(id string) *Game {
	g := &Game{ID: id, services: &h.services}
	g.Post.After = func(d time.Duration, f func()) { h.Clock.AfterFunc(d, f) }
	h.OnWake(g)
	g.tree = newTree(g)
	return g
}

// makeRoom removes the game that has been idle longest, if no more may be live. The caller must close it.
// If all are busy, a move still gets in, up to a reserve: its clock may be running.
func (h *Host) makeRoom(class api.Class) (sleeper *Game, err error) {
	if h.stopped {
		return nil, api.ShuttingDown()
	}
	if h.live.Len() < h.MaxLiveGames {
		return nil, nil
	}
	sleeper, found := h.live.RemoveOldest()
	if found {
		return sleeper, nil
	}
	reserve := max(h.MaxLiveGames/16, 16)
	if class == api.Move && h.live.Len() < h.MaxLiveGames+reserve {
		return nil, nil
	}
	return nil, api.Exhausted("TOO_MANY_LIVE_GAMES", "all %d games that may be live at once are busy", h.MaxLiveGames)
}

// Find returns a game if it is live.
func (h *Host) Find(id string) *Game {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.live.Find(id)
}

// remove is services.evict.
func (h *Host) remove(g *Game, reporter *supervisor.Child, err *api.Error) {
	h.mu.Lock()
	if h.live.Find(g.ID) != g || (reporter != nil && reporter.Retired()) {
		h.mu.Unlock()
		return
	}
	h.live.Remove(g.ID)
	if !api.IsUnavailable(err) {
		h.OnGone(g.ID, err) // under the lock, so that it cannot reach a later game of this id
	}
	h.mu.Unlock()
	g.close(err)
}

// sweep puts the games to sleep that have been idle for long enough.
func (h *Host) sweep() {
	cutoff := h.Clock.Now().Add(-h.Idle)
	h.mu.Lock()
	sleepers := h.live.RemoveUnusedSince(cutoff)
	if !h.refuses {
		h.sweeper.Reset(h.Idle / 4)
	}
	h.mu.Unlock()
	for _, g := range sleepers {
		g.close(nil)
	}
}

// keptFinished is how many of the games that have ended stay live, for the calls that often
// follow an end. The collector marks the actors of every live game, and so slows the games in play.
const keptFinished = 64

// noteFinished is services.onFinished. It puts the oldest finished game to sleep, unless that game is in use.
// A game that is woken only to be read is not noted, since a page that polls many would wake each on every call.
func (h *Host) noteFinished(id string) {
	h.mu.Lock()
	h.finished = slices.DeleteFunc(h.finished, func(other string) bool { return other == id }) // It may have ended before.
	h.finished = append(h.finished, id)
	var oldest *Game
	if len(h.finished) > keptFinished {
		oldest, h.finished = h.live.Find(h.finished[0]), h.finished[1:]
	}
	h.mu.Unlock()
	if oldest != nil && oldest.isOver() { // An undo may have reopened it.
		h.sleepIfIdle(oldest.ID)
	}
}

// sleepIfIdle puts a live game to sleep, unless it is in use.
func (h *Host) sleepIfIdle(id string) {
	h.mu.Lock()
	g := h.live.Find(id)
	if g == nil || !g.idle() {
		h.mu.Unlock()
		return
	}
	h.live.Remove(id)
	h.mu.Unlock()
	g.close(nil)
}

// Visit is for work that goes through many games. It returns a function that
// puts the game back to sleep, if that is how it was found and nobody is using it.
func (h *Host) Visit(id string) (leave func()) {
	if h.Find(id) != nil {
		return func() {}
	}
	return func() { h.sleepIfIdle(id) }
}

// Pin returns a live game with its tree, and keeps it awake until [Game.Unpin].
// Only if the game is asleep does it wait for an actor.
func (h *Host) Pin(ctx context.Context, id string) (g *Game, t *Tree, err error) {
	for {
		h.mu.Lock()
		g = h.live.Use(id, h.Clock.Now())
		if g != nil {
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
