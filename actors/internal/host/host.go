// Package host runs the live games: it queues their calls, and carries out their
// coordinators' effects. A call wakes its game, and a [live.Table] chooses which games sleep.
//
// Its locks guard queues and lists, and never a game's state. Host.mu is taken
// before Game.mu, and neither is held while an actor or the journal is called.
package host

import (
	"cmp"
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/live"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// services is what all games of a host share.
type services struct {
	Config
	Hooks
	counters   counters
	timekeeper timekeeper
	pending    sync.WaitGroup // calls not yet answered
	// evict closes a game with an error. It ignores the report of an actor that has since been replaced.
	evict func(g *Game, reporter *supervisor.Child, err *api.Error)
	// reserveMemory is the Host's method of that name.
	reserveMemory func(g *Game, excess int64, taken bool) bool
	// onFinished is told of each stored change after which its game is over.
	onFinished func(gameID string)
}

// Now reads both of the server's clocks.
func (s *services) Now() clocks.Instant {
	return clocks.Instant{Wall: s.Clock.Now(), Uptime: s.Journal.Uptime()}
}

// Host is the live games of one journal. It is safe for concurrent use.
type Host struct {
	services
	started time.Time
	closing chan struct{}

	mu       sync.Mutex
	live     *live.Table[*Game] // A game that is removed from it must then be closed, without the lock.
	finished []string           // the ids that onFinished was last told of, the oldest first
	sweeper  supervisor.Timer
	refuses  bool // Close has begun
	stopped  bool // Close has taken the games, and no more may wake
}

// New returns a host with no game live. Flags do not fall until [Host.Start].
func New(config Config, hooks Hooks) *Host {
	h := &Host{live: live.NewTable((*Game).idle), started: config.Clock.Now(), closing: make(chan struct{})}
	h.Config, h.Hooks = config, hooks
	h.evict, h.onFinished = h.remove, h.noteFinished
	h.services.reserveMemory = h.reserveMemory
	h.timekeeper = timekeeper{journal: config.Journal, clock: config.Clock, shared: config.Sharing != nil, poke: h.poke, calling: map[string]bool{}}
	return h
}

// Start sets the host's timers going.
func (h *Host) Start() {
	h.mu.Lock()
	h.sweeper = h.Clock.AfterFunc(h.Idle, h.sweep)
	h.mu.Unlock()
	h.timekeeper.look()
}

// Job is a request, and what is to be done about it.
type Job struct {
	Request proto.Message
	// Done is called once, with the response or an error. It must not block.
	Done func(proto.Message, error)
	// Follow, if set, is told what happens in the game during the call's turn.
	Follow Follower
	// Score is the PGN of a game that an import creates.
	Score string
	// KnownOfPairing, if set, makes that creation fail with ABORTED if the journal has more games of its pairing.
	KnownOfPairing *uint32
}

// call is a job on its way through a game.
type call struct {
	api.Call
	job   Job
	ctx   context.Context //nolint:containedctx // the call waits in a queue
	class api.Class
	began time.Time
}

// Submit starts a job, and does not block. One whose ctx ends before its turn is dropped.
func (h *Host) Submit(ctx context.Context, job Job) {
	request, kind := job.Request, api.KindOf(job.Request)
	c := &call{Call: api.Call{Request: request, Caller: api.CallerOf(ctx), Arrived: h.Journal.Uptime()}, job: job, ctx: ctx, class: kind.Class}
	c.began, c.Graces = h.Clock.Now(), h.Journal.Graces()
	if err := h.accept(c); err != nil {
		job.Done(nil, err)
		return
	}
	if kind.Changes() {
		c.Key, c.Fingerprint = c.Caller.Key(api.RequestID(request)), api.Fingerprint(request)
		if h.Sharing != nil {
			c.Watermark, _ = ctx.Value(watermarkKey{}).(*api.Watermark)
		}
	}
	var err error
	switch request := request.(type) {
	case *boarddv1.CreateGameRequest:
		err = h.create(c, request)
	case *boarddv1.ListGamesRequest:
		err = h.list(c, request)
	case *boarddv1.DeleteGameRequest:
		err = h.delete(c, request)
	case interface{ GetGameId() string }:
		err = h.route(c, request.GetGameId())
	}
	if err != nil {
		h.end(c, nil, err)
	}
}

// accept makes the checks that all requests share, and counts the call as pending.
func (h *Host) accept(c *call) error {
	err := cmp.Or(c.ctx.Err(), access.MayReach(c.Caller, c.Request), api.CheckToken("request_id", api.RequestID(c.Request)))
	if r, ok := c.Request.(interface{ GetXtra() string }); ok && err == nil {
		err = api.CheckToken("xtra", r.GetXtra())
	}
	if err != nil {
		return err
	}
	if c.class == api.Unknown {
		return api.UnknownRequest(c.Request)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.refuses {
		return api.ShuttingDown()
	}
	h.pending.Add(1)
	return nil
}

// end answers a call. Whoever takes a call out of its game's queue ends it.
func (s *services) end(c *call, response proto.Message, err error) {
	if c.Fingerprint != nil {
		s.counters.measure(s.Clock.Now().Sub(c.began))
	}
	c.job.Done(response, err)
	s.pending.Done()
}

// Call submits a request and waits for the response, which must be of type R.
func Call[R proto.Message](ctx context.Context, h *Host, request proto.Message) (R, error) {
	response, err := Wait(ctx, func(done func(proto.Message, error)) { h.Submit(ctx, Job{Request: request, Done: done}) })
	typed, _ := response.(R) // nil with an error
	return typed, err
}

// Wait turns a callback into a result.
func Wait[T any](ctx context.Context, start func(done func(T, error))) (T, error) {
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

// Closing returns a channel that is closed as [Host.Close] begins.
func (h *Host) Closing() <-chan struct{} { return h.closing }

// Close refuses new calls, lets those under way finish until ctx ends, and then stops every game.
func (h *Host) Close(ctx context.Context) error {
	h.mu.Lock()
	if !h.refuses {
		close(h.closing) // debuggers leave, and so paused calls can finish
	}
	h.refuses = true
	h.sweeper.Stop()
	h.mu.Unlock()
	h.timekeeper.stop()

	err := ctx.Err()
	if err == nil {
		_, err = Wait(ctx, func(done func(struct{}, error)) {
			go func() {
				h.pending.Wait()
				done(struct{}{}, nil)
			}()
		})
	}

	h.mu.Lock()
	h.stopped = true
	all := h.live.RemoveAll()
	h.mu.Unlock()
	for _, g := range all {
		g.close(api.ShuttingDown())
	}
	return err
}
