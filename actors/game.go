package actors

import (
	"container/list"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/supervisor"
)

// call is a request on its way through a game.
type call struct {
	ctx         context.Context //nolint:containedctx // the call waits in a queue
	request     proto.Message
	caller      Caller
	arrived     time.Duration // by the journal's uptime; a move is timed to here
	requestID   string        // made distinct for each seat
	fingerprint []byte        // of a change
	began       time.Time     // of a change
	games       *Games
	score       string // of a creation by import
	done        func(proto.Message, error)
	answered    atomic.Bool
	trace       *trace // nil unless asked for
}

// end answers the call. Whoever takes a call out of its game's queue ends it.
func (c *call) end(response proto.Message, err error) {
	c.answered.Store(true)
	if c.trace != nil {
		response, err = c.trace.attach(response, err)
	}
	if c.fingerprint != nil {
		c.games.counters.measure(c.games.config.Clock.Now().Sub(c.began))
	}
	c.done(response, err)
	c.games.pending.Done()
}

// game is the door to one live game. The queue of calls is kept here and not
// in the coordinator, so that it outlives any actor.
type game struct {
	id    string
	games *Games
	post  delivery.Post

	// For debuggers, who cannot wait their turn in the queue.
	recorder  atomic.Pointer[recorder]
	committed atomic.Pointer[ledger]
	stored    atomic.Uint64 // the last version that the journal has confirmed

	epoch atomic.Uint64 // under which committed was read

	place    *list.Element // these two are guarded by Games.mu
	lastUsed time.Time

	mu          sync.Mutex
	tree        *tree   // nil once closed or set aside
	calls       []*call // the first is with the coordinator
	served      bool    // the actors have answered a call
	pins        int     // watchers of messages, which keep the game awake
	faults      int
	rebuilds    int // since the game woke
	collapses   int // rebuilds since the last completed operation
	aside       *Error
	asideUntil  time.Time
	closeSignal chan struct{} // made on demand, and closed with the game
	closedBy    *Error
}

// enqueue adds a call. It returns the tree to hand the call to if none is ahead
// of it, and any calls that it dropped because their callers had left.
func (g *game) enqueue(c *call) (idle *tree, dropped []*call, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.aside != nil {
		return nil, nil, g.aside
	}
	if g.isFull(c) {
		dropped = g.dropAbandoned(1, len(g.calls))
	}
	if g.isFull(c) {
		return nil, dropped, refusal(codes.ResourceExhausted, "QUEUE_FULL", "the game %q already has %d calls waiting", g.id, len(g.calls))
	}
	if g.calls = append(g.calls, c); len(g.calls) == 1 {
		idle = g.tree
	}
	return idle, dropped, nil
}

// isFull counts queries apart, and allows many more of them: they take no
// time, and a crowd of onlookers must not keep a player out.
func (g *game) isFull(c *call) bool {
	room, query := g.games.config.MaxQueue, isQuery(c.request)
	if query {
		room *= 16
	}
	if len(g.calls) < room {
		return false
	}
	for _, waiting := range g.calls {
		if isQuery(waiting.request) == query {
			room--
		}
	}
	return room <= 0
}

// dropAbandoned removes the calls in a part of the queue whose callers have left.
func (g *game) dropAbandoned(from, to int) (dropped []*call) {
	for i := to - 1; i >= from; i-- {
		if g.calls[i].ctx.Err() != nil {
			dropped = append(dropped, g.calls[i])
			g.calls = slices.Delete(g.calls, i, i+1)
		}
	}
	return dropped
}

func endAbandoned(calls []*call) {
	for _, c := range calls {
		c.end(nil, c.ctx.Err())
	}
}

// current returns the call being served, or nil.
func (g *game) current() *call {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.first()
}

func (g *game) first() *call {
	if len(g.calls) == 0 {
		return nil
	}
	return g.calls[0]
}

// attempting is called as the coordinator begins on a call, and on each retry.
func (g *game) attempting(c *call) {
	c.trace.start(&g.post)
	if r := g.recorder.Load(); r != nil {
		r.attempting(c)
	}
}

// answer ends the current call, and hands the coordinator the next.
func (g *game) answer(from *supervisor.Child, c *call, response proto.Message, err error) {
	g.mu.Lock()
	if from.Retired() || g.tree == nil || g.first() != c {
		g.mu.Unlock()
		return // a hung coordinator has woken, and its successor has the call
	}
	if status.Code(err) != codes.Unavailable {
		g.served = g.committed.Load() != nil
		g.completed()
	}
	g.calls = slices.Delete(g.calls, 0, 1)
	var dropped []*call
	for len(g.calls) > 0 && g.calls[0].ctx.Err() != nil {
		dropped = append(dropped, g.dropAbandoned(0, 1)...)
	}
	t, next, epoch := g.tree, g.first(), g.epoch.Load()
	g.mu.Unlock()

	g.games.counters.messages.Add(g.post.TakeCount())
	if r := g.recorder.Load(); r != nil {
		r.answered(c, response, err)
	}
	g.vouch(c, epoch, response, err)
	endAbandoned(dropped)
	t.hand(next)
}

// healed counts a repair as a completed operation, unless a call still waits for its own.
func (g *game) healed(from *supervisor.Child) {
	if r := g.recorder.Load(); r != nil {
		r.attempting(nil)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if !from.Retired() && g.tree != nil && len(g.calls) == 0 {
		g.completed()
	}
}

func (g *game) completed() {
	g.collapses = 0
	g.tree.Completed()
}

// reload gives the game a new tree if it has yet to answer a call. Its first
// may be about to report that the game does not exist, when by now it does.
func (g *game) reload() {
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
func (g *game) rebuild(old *tree, cause string) {
	config := &g.games.config
	g.mu.Lock()
	if g.tree != old {
		g.mu.Unlock()
		return
	}
	if g.collapses >= config.Rebuilds {
		g.asideUntil = config.Clock.Now().Add(config.SetAside)
		g.aside = refusal(codes.Unavailable, "GAME_SET_ASIDE",
			"the game %q keeps failing and is set aside for %v; its stored moves are safe; the last failure: %s", g.id, config.SetAside, cause)
		aside, refused := g.aside, config.SetAside
		if c := g.first(); c != nil {
			refused += config.Journal.Uptime() - c.arrived
		}
		g.mu.Unlock()
		if l := g.committed.Load(); l != nil && l.flag() != 0 {
			g.games.arbiter.owe(g.id, refused)
		}
		g.games.counters.setAside.Add(1)
		config.Logger.Error("a game is set aside", "game", g.id, "cause", cause)
		g.close(aside)
		return
	}
	g.rebuilds++
	g.collapses++
	fresh := newTree(g)
	g.tree = fresh
	g.mu.Unlock()
	g.games.counters.rebuilds.Add(1)
	config.Logger.Warn("rebuilding a game from its journal", "game", g.id, "cause", cause)
	fresh.Start()
}

func (g *game) idle() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.calls) == 0 && g.pins == 0
}

// mayRetry reports whether the game has been set aside for long enough.
func (g *game) mayRetry(now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.aside != nil && !now.Before(g.asideUntil)
}

// close stops the actors, and ends any waiting calls with err.
func (g *game) close(err *Error) {
	g.mu.Lock()
	t, calls := g.tree, g.calls
	g.tree, g.calls = nil, nil
	if t != nil {
		g.closedBy = err
		if g.closeSignal != nil {
			close(g.closeSignal)
		}
	}
	g.mu.Unlock()
	if t != nil {
		t.Stop()
	}
	for _, c := range calls {
		if err.Code == codes.NotFound {
			g.vouch(c, 0, nil, err)
		} else {
			c.end(nil, err)
		}
	}
}
