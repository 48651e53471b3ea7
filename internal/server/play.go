package server

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	// playWindow is how many calls of one stream may lack their answer. No more are read until one has it.
	playWindow = 4096
	maxIdlers  = 256 // goroutines that wait for a call
)

// play serves GameService.Play. Each call on a stream passes the gate and the
// interceptors as a unary one does, so tokens, limits and the cluster need nothing here.
type play struct {
	gate     *gate
	methods  playMethods
	maxQueue int             // of a party's moves, or other calls, in one game on one stream, so that a slow game cannot fill the window
	closing  context.Context //nolint:containedctx // the server's own lifetime
	close    context.CancelFunc
	idle     chan *playCall
	idlers   atomic.Int32
}

func newPlay(gate *gate, interceptors []grpc.UnaryServerInterceptor, handle grpc.UnaryHandler, maxQueue int) *play {
	p := &play{gate: gate, methods: newPlayMethods(interceptors, handle), maxQueue: min(maxQueue, playWindow/16), idle: make(chan *playCall)}
	p.closing, p.close = context.WithCancel(context.Background())
	return p
}

// playStream is one client's stream.
type playStream struct {
	*play
	stream                 boarddv1.GameService_PlayServer
	authorization, address string
	window                 *semaphore.Weighted
	sending                sync.Mutex
	end                    context.CancelCauseFunc

	mu     sync.Mutex
	queues map[string][]*playCall // for each game with a call under way, those that wait behind it
}

var errShuttingDown = &actors.Error{Code: codes.Unavailable, Reason: "SHUTTING_DOWN", Message: "the server is shutting down; send again what has no answer"}

func (p *play) serve(stream boarddv1.GameService_PlayServer) error {
	ctx, end := context.WithCancelCause(stream.Context())
	defer end(nil)
	client, _ := peer.FromContext(ctx)
	s := &playStream{
		play: p, stream: stream, authorization: shim.Authorization(ctx), address: client.Addr.String(),
		window: semaphore.NewWeighted(playWindow), end: end, queues: map[string][]*playCall{},
	}
	if err := stream.SendHeader(nil); err != nil {
		return err
	}
	defer context.AfterFunc(p.closing, func() { end(errShuttingDown) })()
	// Only the end of the call frees a Recv that waits.
	defer context.AfterFunc(ctx, func() {
		s.awaitAnswers()
		_ = grpc.ServerTransportStreamFromContext(ctx).(wire).WriteStatus(statusOf(context.Cause(ctx))) // it may have ended already
	})()
	defer s.awaitAnswers()
	for {
		request, err := stream.Recv()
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

func (s *playStream) awaitAnswers() {
	_ = s.window.Acquire(context.Background(), playWindow) // fails only with its context
	s.window.Release(playWindow)
}

// start serves a call at once, or once its game's earlier calls have their answers.
func (s *playStream) start(request *boarddv1.PlayRequest) error {
	call, err := s.admit(request)
	if err != nil {
		return err
	}
	if first, err := s.enqueue(call); !first {
		return err
	}
	select {
	case s.idle <- call:
	default:
		go s.work(call)
	}
	return nil
}

func (s *playStream) enqueue(call *playCall) (first bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch waiting, busy := s.queues[call.gameID]; {
	case !busy || call.gameID == "": // which is a new game, whose id the server picks
		s.queues[call.gameID] = nil
		return true, nil
	case s.isFull(waiting, call):
		call.end()
		return false, exhausted("QUEUE_FULL", "too many calls like this one are waiting on the stream for the game %.64q", call.gameID)
	default:
		s.queues[call.gameID] = append(waiting, call)
		if _, timed := call.ctx.Deadline(); timed {
			context.AfterFunc(call.ctx, func() { s.expire(call) })
		}
		return false, nil
	}
}

func (s *playStream) isFull(waiting []*playCall, call *playCall) bool {
	room, party, moves := s.maxQueue, call.party(), call.isMove()
	for _, other := range waiting {
		if other.party() == party && other.isMove() == moves {
			room--
		}
	}
	return room <= 0
}

// expire answers a call if it is still waiting.
func (s *playStream) expire(call *playCall) {
	s.mu.Lock()
	i := slices.Index(s.queues[call.gameID], call)
	if i >= 0 {
		s.queues[call.gameID] = slices.Delete(s.queues[call.gameID], i, i+1)
	}
	s.mu.Unlock()
	if i >= 0 {
		s.finish(call, refusalOf(call.tag, call.ctx.Err()))
	}
}

// work serves one game's calls, and then another's, since a new goroutine would have to grow its stack.
func (p *play) work(call *playCall) {
	for call != nil {
		call.stream.finish(call, call.run())
		if call = call.stream.next(call.gameID); call == nil {
			call = p.awaitCall()
		}
	}
}

func (p *play) awaitCall() *playCall {
	defer p.idlers.Add(-1)
	if p.idlers.Add(1) > maxIdlers {
		return nil
	}
	select {
	case call := <-p.idle:
		return call
	case <-p.closing.Done():
		return nil
	}
}

// finish keeps a call's place at the gate until its answer is on its way, so a client that does not read gains nothing.
func (s *playStream) finish(call *playCall, response *boarddv1.PlayResponse) {
	defer call.end()
	if refusal := response.GetRefusal(); refusal.GetReason() == "TOKEN_REPLACED" && !call.ownToken {
		s.end(&actors.Error{Code: codes.Unauthenticated, Reason: refusal.Reason, Message: refusal.Message})
	}
	s.answer(response)
}

func (s *playStream) next(gameID string) *playCall {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := s.queues[gameID]
	if len(waiting) == 0 {
		delete(s.queues, gameID)
		return nil
	}
	call := waiting[0]
	waiting[0], s.queues[gameID] = nil, waiting[1:]
	return call
}

func (s *playStream) answer(response *boarddv1.PlayResponse) {
	defer s.window.Release(1)
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.stream.Send(response) // a failure ends the stream, which Recv reports
}
