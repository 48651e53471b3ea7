package host

import (
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/stepper"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Game is one live game, seen from outside its actors.
type Game struct {
	ID     string
	Post   delivery.Post
	Faults stepper.Faults // those that wait in the post

	*services
	observer  atomic.Pointer[Observer]
	committed atomic.Pointer[hosting.Publish] // written under mu
	stored    atomic.Uint64
	excess    atomic.Int64 // the bytes last reserved in Host.live, for reading without Host.mu

	mu                  sync.Mutex
	tree                *Tree   // nil once closed or set aside
	calls               []*call // the first is with the coordinator; they are here so as to outlive it
	lastID              uint64  // of a call
	served              bool    // the actors have answered a call
	pins                int
	rebuilds            int // since the game woke
	consecutiveRebuilds int // rebuilds since the last completed operation
	aside               *setAside
	closed              chan struct{} // made for the first pin
	closedBy            *api.Error
}

// Observer follows a game's coordinator. Its methods must not block.
type Observer interface {
	// Observe is shown a coordinator's Serving, Publish, Reply and Rested, as each takes effect.
	Observe(effect any)
	// Paused reports whether the observer is holding the game's messages back.
	Paused() bool
	// Closed says that the game has no more actors.
	Closed()
}

// SetObserver gives the game its one observer, or with nil none.
func (g *Game) SetObserver(o Observer) {
	if o == nil {
		g.observer.Store(nil)
	} else {
		g.observer.Store(&o)
	}
}

func (g *Game) observe(effect any) {
	if o := g.observer.Load(); o != nil {
		(*o).Observe(effect)
	}
}

func (g *Game) paused() bool {
	o := g.observer.Load()
	return o != nil && (*o).Paused()
}

// Committed returns what the coordinator last published, or nil before it has read the journal.
func (g *Game) Committed() *hosting.Publish { return g.committed.Load() }

func (g *Game) isOver() bool {
	committed := g.Committed()
	return committed != nil && committed.Game.View().Status != boarddv1.Status_STATUS_ONGOING
}

// Stored returns the last version that the journal has confirmed.
func (g *Game) Stored() uint64 { return g.stored.Load() }

// Status is a game's condition at one moment.
type Status struct {
	Tree             *Tree // nil once the game is closed
	Queued, Rebuilds int
}

// Status waits for no actor, so it answers even if they are hung.
func (g *Game) Status() Status {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Status{g.tree, len(g.calls), g.rebuilds}
}

// pin returns the tree, or nil if the game has none or has yet to answer a call.
func (g *Game) pin() *Tree {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.served || g.tree == nil {
		return nil
	}
	if g.pins++; g.closed == nil {
		g.closed = make(chan struct{})
	}
	return g.tree
}

// Unpin undoes [Host.Pin].
func (g *Game) Unpin() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pins--
}

// Done returns a channel that is closed when a pinned game loses its actors.
func (g *Game) Done() <-chan struct{} { return g.closed }

// Err says why, once Done is closed.
func (g *Game) Err() error { return g.closedBy }

func (g *Game) idle() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.calls) == 0 && g.pins == 0 && (g.aside == nil || !g.aside.stopsClock)
}

// close stops the actors for good, and ends any waiting calls with err.
func (g *Game) close(err *api.Error) {
	g.mu.Lock()
	if g.aside != nil {
		g.aside.stopsClock = false // the game may be another's by now
	}
	stop := g.detach(err)
	g.mu.Unlock()
	for _, c := range stop() {
		if err.Code == codes.NotFound {
			g.confirmOwner(c, 0, nil, err)
		} else {
			g.end(c, nil, err)
		}
	}
}

// detach takes the tree and the calls from the game, and needs its lock. Without
// the lock, stop then stops the tree and returns the calls for ending.
func (g *Game) detach(err *api.Error) (stop func() []*call) {
	t, calls := g.tree, g.calls
	g.tree, g.calls = nil, nil
	if t != nil {
		if g.closedBy = err; g.closed != nil {
			close(g.closed)
		}
	}
	return func() []*call {
		if t != nil {
			t.Stop()
		}
		if o := g.observer.Load(); o != nil {
			(*o).Closed()
		}
		return calls
	}
}
