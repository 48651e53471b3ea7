// Package play serves GameService.Play. Each call on a stream passes the gate and the
// same checks as a unary one does, so tokens, limits and the cluster need nothing here.
package play

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/calls"
	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// window is how many calls of one stream may lack their answer. No more are read until one has it.
const window = 4096

// Server serves all of a server's Play streams.
type Server struct {
	gate     *gate.Gate
	begin    Begin
	handle   shim.CallHandler
	maxQueue int             // of one share of a game's queue on one stream, so that a slow game cannot fill the window
	closing  context.Context //nolint:containedctx // the server's own lifetime
	close    context.CancelFunc
}

// Begin checks a call, and does not block. Even if it refuses the call, report must be told of the outcome.
type Begin func(ctx context.Context, method string, request any) (_ context.Context, report func(response any, err error), refusal error)

// New makes a server whose calls go through begin to handle. A call that
// finds its queue full, or expires in it, also goes through begin, so that it is reported.
func New(gate *gate.Gate, begin Begin, handle shim.CallHandler, maxQueue int) *Server {
	p := &Server{gate: gate, begin: begin, handle: handle, maxQueue: min(maxQueue, window/16)}
	p.closing, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends each stream once its calls have their answers.
func (p *Server) Close() { p.close() }

// stream is one client's stream.
type stream struct {
	*Server
	wire                    boarddv1.GameService_PlayServer
	authorization, address  string
	traceparent, tracestate []string // the values of its headers
	window                  *semaphore.Weighted
	end                     context.CancelCauseFunc

	answering dispatch.Pool // Answers come in batches, as their changes are stored, and so can share a goroutine.
	sending   sync.Mutex
	tooSlow   error // set if the gate has ended the stream because the client took no answer

	mu     sync.Mutex
	queues map[string][]*call // for each game with a call under way, those that wait behind it
}

var errShuttingDown = &actors.Error{Code: codes.Unavailable, Reason: "SHUTTING_DOWN", Message: "the server is shutting down; send again what has no answer"}

// Serve serves one stream.
func (p *Server) Serve(wire boarddv1.GameService_PlayServer) error {
	ctx, end := context.WithCancelCause(wire.Context())
	defer end(nil)
	client, _ := peer.FromContext(ctx)
	s := &stream{
		Server: p, wire: wire, authorization: shim.Authorization(ctx), address: client.Addr.String(),
		traceparent: metadata.ValueFromIncomingContext(ctx, "traceparent"), tracestate: metadata.ValueFromIncomingContext(ctx, "tracestate"),
		window: semaphore.NewWeighted(window), end: end, queues: map[string][]*call{},
	}
	if err := wire.SendHeader(nil); err != nil {
		return err
	}
	defer context.AfterFunc(p.closing, func() { end(errShuttingDown) })()
	// Only the end of the call frees a Recv that waits.
	defer context.AfterFunc(ctx, func() {
		s.awaitAnswers()
		gate.End(ctx, context.Cause(ctx))
	})()
	err := s.receiveCalls(ctx)
	s.awaitAnswers()
	return cmp.Or(s.tooSlow, err)
}

// receiveCalls starts each call that arrives, until the client has closed its side or the stream has ended.
func (s *stream) receiveCalls(ctx context.Context) error {
	for {
		request, err := s.wire.Recv()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case s.window.Acquire(ctx, 1) != nil:
			return context.Cause(ctx)
		}
		if err := s.start(request); err != nil {
			s.answer(refusalOf(request.Tag, err))
		}
	}
}

func (s *stream) awaitAnswers() {
	_ = s.window.Acquire(context.Background(), window) // fails only with its context
	s.window.Release(window)
}

// start serves a call at once, or once its game's earlier calls have their answers.
func (s *stream) start(request *boarddv1.PlayRequest) error {
	c, err := s.admit(request)
	if err != nil {
		return err
	}
	first, err := s.enqueue(c)
	if err != nil {
		defer c.end()
		return c.refuse(err)
	}
	if first {
		c.run()
	}
	return nil
}

func (s *stream) enqueue(c *call) (first bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch waiting, busy := s.queues[c.gameID]; {
	case !busy || c.gameID == "": // which is a new game, whose id the server picks
		s.queues[c.gameID] = nil
		return true, nil
	case s.isFull(waiting, c):
		return false, gate.Exhausted("QUEUE_FULL", "too many calls like this one are waiting on the stream for its game")
	default:
		c.ctx = calls.WithArrival(c.ctx, time.Now())
		s.queues[c.gameID] = append(waiting, c)
		if _, timed := c.ctx.Deadline(); timed {
			context.AfterFunc(c.ctx, func() { s.expire(c) })
		}
		return false, nil
	}
}

func (s *stream) isFull(waiting []*call, c *call) bool {
	room, share := s.maxQueue, c.share()
	for _, other := range waiting {
		if other.share() == share {
			room--
		}
	}
	return room <= 0
}

// expire answers a call if it is still waiting.
func (s *stream) expire(c *call) {
	s.mu.Lock()
	i := slices.Index(s.queues[c.gameID], c)
	if i >= 0 {
		s.queues[c.gameID] = slices.Delete(s.queues[c.gameID], i, i+1)
	}
	s.mu.Unlock()
	if i >= 0 {
		s.finish(c, refusalOf(c.tag, c.refuse(c.ctx.Err())))
	}
}

// finish keeps a call's place at the gate until its answer is on its way, so a client that does not read gains nothing.
func (s *stream) finish(c *call, response *boarddv1.PlayResponse) {
	defer c.end()
	if refusal := response.GetRefusal(); refusal.GetReason() == "TOKEN_REPLACED" && !c.ownToken {
		s.end(&actors.Error{Code: codes.Unauthenticated, Reason: refusal.Reason, Message: refusal.Message})
	}
	s.answer(response)
}

func (s *stream) next(gameID string) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := s.queues[gameID]
	if len(waiting) == 0 {
		delete(s.queues, gameID)
		return nil
	}
	c := waiting[0]
	waiting[0], s.queues[gameID] = nil, waiting[1:]
	return c
}

func (s *stream) answer(response *boarddv1.PlayResponse) {
	defer s.window.Release(1)
	s.sending.Lock()
	defer s.sending.Unlock()
	// Any other failure only says that the stream has ended.
	err := s.wire.Send(response)
	if err != nil && actors.ReasonOf(err) == "SLOW_WATCHER" {
		s.tooSlow = err
	}
}
