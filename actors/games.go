package actors

import (
	"cmp"
	"container/list"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// Games is every game of one journal. A game gets its actors when it is
// called, and sleeps again when it has been idle. Games is safe for concurrent use.
//
// Responses and events share memory with the games: read them, and clone one
// before you change it.
type Games struct {
	config      Config
	counters    counters
	arbiter     arbiter
	importing   atomic.Int32
	feeds       feeds
	started     time.Time
	closeSignal chan struct{}  // closed as Close begins
	pending     sync.WaitGroup // calls not yet answered

	mu       sync.Mutex
	live     map[string]*game
	byUse    list.List // of *game, the most recently called first
	recorded []*game   // the longest recorded first
	sweeper  supervisor.Timer
	closing  bool
}

// New returns the games of a journal. It reads no game until one is called, or its flag falls.
func New(config Config) *Games {
	if config.System == nil {
		config.System = NewSystem()
	}
	gs := &Games{config: config, live: map[string]*game{}, started: config.Clock.Now(), closeSignal: make(chan struct{})}
	gs.feeds.limit = config.MaxWatchers
	gs.arbiter = arbiter{games: gs, calling: map[string]bool{}, owed: map[string]time.Duration{}}
	defer gs.arbiter.look()
	gs.mu.Lock()
	defer gs.mu.Unlock()
	gs.sweeper = config.Clock.AfterFunc(config.Idle, gs.sweep)
	return gs
}

// Call sends a request and waits for the response, which must be of type R.
// It returns by ctx's deadline whatever the game is doing; a change may then
// still take effect.
func Call[R proto.Message](ctx context.Context, gs *Games, request proto.Message) (R, error) {
	response, err := wait(ctx, func(done func(proto.Message, error)) { gs.Submit(ctx, request, done) })
	if err != nil {
		var none R
		return none, err
	}
	return response.(R), nil
}

// wait turns a callback into a result.
func wait[T any](ctx context.Context, start func(done func(T, error))) (T, error) {
	type result struct {
		value T
		err   error
	}
	results := make(chan result, 1)
	start(func(value T, err error) { results <- result{value, err} })
	select {
	case r := <-results:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}

// Submit sends any unary request of GameService or SquareService, or one to
// audit, abort or adjudicate. It does not block, and calls done once, with the response or an
// [*Error]; done must not block either. A request whose ctx ends before its
// turn is dropped, with ctx's error.
func (gs *Games) Submit(ctx context.Context, request proto.Message, done func(proto.Message, error)) {
	gs.submit(&call{ctx: ctx, request: request, done: done})
}

func (gs *Games) submit(c *call) {
	request := c.request
	c.games, c.caller, c.trace, c.arrived = gs, CallerOf(c.ctx), traceFor(request), gs.config.Journal.Uptime()
	if err := gs.accept(c); err != nil {
		c.done(nil, err)
		return
	}
	if changes, ok := request.(change); ok {
		c.requestID, c.fingerprint, c.began = c.caller.scope(changes), fingerprint(changes), gs.config.Clock.Now()
	}
	var err error
	switch request := request.(type) {
	case *boarddv1.CreateGameRequest:
		err = gs.create(c, request)
	case *boarddv1.ListGamesRequest:
		err = gs.list(c, request)
	case *boarddv1.DeleteGameRequest:
		err = gs.delete(c, request)
	case interface{ GetGameId() string }:
		err = gs.route(c, request.GetGameId())
	default:
		err = refusal(codes.Unimplemented, "UNKNOWN_REQUEST", "a %T names no game", request)
	}
	if err != nil {
		c.end(nil, err)
	}
}

// accept makes the checks that all requests share, and counts the call as pending.
func (gs *Games) accept(c *call) error {
	request := c.request
	err := cmp.Or(c.ctx.Err(), c.caller.mayReach(request))
	if r, ok := request.(change); ok && err == nil {
		err = checkToken("request_id", r.GetRequestId())
	}
	if r, ok := request.(interface{ GetXtra() string }); ok && err == nil {
		err = checkToken("xtra", r.GetXtra())
	}
	if err != nil {
		return err
	}
	gs.mu.Lock()
	defer gs.mu.Unlock()
	if gs.closing {
		return shuttingDown()
	}
	gs.pending.Add(1)
	return nil
}

// Close refuses new calls, lets those under way finish until ctx ends, and
// then stops every game and watch. It does not close the journal.
func (gs *Games) Close(ctx context.Context) error {
	gs.mu.Lock()
	if !gs.closing {
		close(gs.closeSignal) // debuggers leave, and so paused calls can finish
	}
	gs.closing = true
	gs.sweeper.Stop()
	gs.mu.Unlock()
	gs.arbiter.stop()

	err := ctx.Err()
	if err == nil {
		_, err = wait(ctx, func(done func(struct{}, error)) {
			go func() {
				gs.pending.Wait()
				done(struct{}{}, nil)
			}()
		})
	}

	gs.mu.Lock()
	var live []*game
	for e := gs.byUse.Front(); e != nil; e = e.Next() {
		live = append(live, e.Value.(*game))
	}
	gs.live, gs.recorded = nil, nil
	gs.byUse.Init()
	gs.mu.Unlock()
	for _, g := range live {
		g.close(shuttingDown())
	}
	gs.feeds.close()
	return err
}
