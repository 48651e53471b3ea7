package actors

import (
	"container/list"
	"context"
	"slices"
	"sync"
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

// New returns the games of a journal. It reads nothing until a game is called.
func New(config Config) *Games {
	if config.System == nil {
		config.System = NewSystem()
	}
	gs := &Games{config: config, live: map[string]*game{}, started: config.Clock.Now(), closeSignal: make(chan struct{})}
	gs.feeds.limit = config.MaxWatchers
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

// Submit sends any unary request of GameService or SquareService, or an
// AuditRequest. It does not block, and calls done once, with the response or an
// [*Error]; done must not block either. A request whose ctx ends before its
// turn is dropped, with ctx's error.
func (gs *Games) Submit(ctx context.Context, request proto.Message, done func(proto.Message, error)) {
	if err := gs.accept(ctx, request); err != nil {
		done(nil, err)
		return
	}
	c := &call{ctx: ctx, request: request, trace: traceFor(request), games: gs, done: done}
	if changes, ok := request.(change); ok {
		c.fingerprint, c.began = fingerprint(changes), gs.config.Clock.Now()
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
func (gs *Games) accept(ctx context.Context, request proto.Message) error {
	err := ctx.Err()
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

// route puts a call in its game's queue, and wakes the game if it sleeps.
func (gs *Games) route(c *call, id string) error {
	if err := checkGameID(id); err != nil {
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
