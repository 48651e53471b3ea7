package host

import (
	"slices"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/supervisor"
)

// turn is the call at the head of a queue, with the coordinator that is to
// serve it. The two are read together, under the game's lock: a coordinator
// that starts later would not know that its predecessor had answered the call.
type turn struct {
	tree   *Tree
	server *supervisor.Child
	call   *call // nil if there is nothing to hand over
}

// turn needs the game's lock.
func (g *Game) turn() turn {
	if g.tree == nil || len(g.calls) == 0 {
		return turn{}
	}
	return turn{g.tree, g.tree.Child(coordinator.Self), g.calls[0]}
}

func (g *Game) currentTurn() turn {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.turn()
}

// hand gives the coordinator the call. That may be lost like any message, so it
// is handed again to each new coordinator, and after each silence.
func (t turn) hand() {
	if t.call != nil {
		t.tell(TurnBegan{})
		t.tree.Watch()
		t.tree.game.Post.Send(coordinator.Client, coordinator.Self, &t.call.Call, t.server)
	}
}

// enqueue adds a call. It returns the call's turn if none is ahead of it, and
// any calls that it dropped because their callers had left.
func (g *Game) enqueue(c *call) (first turn, dropped []*call, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.aside != nil {
		return first, nil, g.aside.refusal
	}
	if g.isFull(c) {
		if dropped = g.dropAbandoned(1, len(g.calls)); len(dropped) == 0 || g.isFull(c) {
			return first, dropped, api.Exhausted("QUEUE_FULL", "too many calls like this one are waiting for the game %q", g.ID)
		}
	}
	g.lastID++
	c.ID = g.lastID
	c.tell(g, Queued{})
	if g.calls = append(g.calls, c); len(g.calls) == 1 {
		first = g.turn()
	}
	return first, dropped, nil
}

// isFull reports whether a call's share of the queue is used up. Each quota group has
// a share for each class of call, so nothing but its own moves can keep a side's
// move out. Queries take no time, and may be many more.
func (g *Game) isFull(c *call) bool {
	room := g.MaxQueue
	if c.class == api.Query {
		room *= 16
	}
	if len(g.calls) < room {
		return false
	}
	group := c.Caller.QuotaGroupIn(g.ID)
	for _, waiting := range g.calls {
		if waiting.class == c.class && waiting.Caller.QuotaGroupIn(g.ID) == group {
			room--
		}
	}
	return room <= 0
}

// dropAbandoned removes the calls in a part of the queue whose callers have left.
func (g *Game) dropAbandoned(from, to int) (dropped []*call) {
	for i := to - 1; i >= from; i-- {
		if g.calls[i].ctx.Err() != nil {
			dropped = append(dropped, g.calls[i])
			g.calls = slices.Delete(g.calls, i, i+1)
		}
	}
	return dropped
}

func (g *Game) endAbandoned(calls []*call) {
	for _, c := range calls {
		g.end(c, nil, c.ctx.Err())
	}
}

// reply ends the call at the head of the queue, and hands the coordinator the next.
func (g *Game) reply(from *supervisor.Child, reply *hosting.Reply) {
	g.mu.Lock()
	if !g.isCurrent(from) || len(g.calls) == 0 || &g.calls[0].Call != reply.Call {
		g.mu.Unlock()
		return
	}
	ended, committed := g.turn(), g.Committed()
	if !api.IsUnavailable(reply.Err) {
		g.served = committed != nil
		g.completed()
	}
	g.calls = slices.Delete(g.calls, 0, 1)
	var dropped []*call
	for len(g.calls) > 0 && g.calls[0].ctx.Err() != nil {
		dropped = append(dropped, g.dropAbandoned(0, 1)...)
	}
	next := g.turn()
	g.mu.Unlock()

	g.counters.messages.Add(g.Post.TakeCount())
	g.observe(reply)
	ended.tell(TurnEnded{})
	g.confirmOwner(ended.call, epochOf(committed), reply.Response, reply.Err)
	g.endAbandoned(dropped)
	next.hand()
}

// answerWhilePaused answers a query from the committed state, past the call that is held up.
func (g *Game) answerWhilePaused(c *call) error {
	committed := g.Committed()
	if err := access.MayCall(c.Caller, committed.Game.View(), api.KindOf(c.Request)); err != nil {
		return err
	}
	response, err := committed.Game.Query(&c.Call, g.Now())
	g.confirmOwner(c, committed.Epoch, response, err)
	return nil
}
