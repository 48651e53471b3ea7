package bench

import (
	"context"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Stream lets many goroutines share one Play stream, as a site's gateway would.
type Stream struct {
	stream  boarddv1.GameService_PlayClient
	sending sync.Mutex

	mu      sync.Mutex
	lastTag uint64
	waiting map[uint64]chan *boarddv1.PlayResponse
	ended   error
}

// OpenStream opens a stream that lasts until ctx ends.
func OpenStream(ctx context.Context, games boarddv1.GameServiceClient) (*Stream, error) {
	stream, err := games.Play(ctx)
	if err != nil {
		return nil, err
	}
	s := &Stream{stream: stream, waiting: map[uint64]chan *boarddv1.PlayResponse{}}
	go s.receive()
	return s, nil
}

func (s *Stream) receive() {
	answer, err := s.stream.Recv()
	for ; err == nil; answer, err = s.stream.Recv() {
		s.mu.Lock()
		if caller := s.waiting[answer.Tag]; caller != nil {
			caller <- answer
			delete(s.waiting, answer.Tag)
		}
		s.mu.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = err
	for _, caller := range s.waiting {
		close(caller)
	}
}

// Call tags a request and waits for its answer. It returns a refusal as an error.
func (s *Stream) Call(ctx context.Context, request *boarddv1.PlayRequest) (*boarddv1.PlayResponse, error) {
	answers := make(chan *boarddv1.PlayResponse, 1)
	s.mu.Lock()
	s.lastTag++
	if request.Tag, s.waiting[s.lastTag] = s.lastTag, answers; s.ended != nil {
		close(answers)
	}
	s.mu.Unlock()

	s.sending.Lock()
	_ = s.stream.Send(request) // if this fails, so does Recv, and with the cause
	s.sending.Unlock()
	select {
	case answer, answered := <-answers:
		if !answered {
			return nil, s.ended
		}
		return answer, status.Error(codes.Code(answer.GetRefusal().GetCode()), answer.GetRefusal().GetMessage()) // nil for OK
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
