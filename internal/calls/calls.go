// Package calls says what logs and traces may tell about a call of the API. None of it is a token or a name.
package calls

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/gate"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// IsOurs is false for health and reflection, whose calls would only be noise.
func IsOurs(method string) bool { return !strings.HasPrefix(method, "/grpc.") }

// Subject is what a call is about. Either part may be empty.
type Subject struct{ Game, RequestID string }

// SubjectOf leaves out a game id that no game can have, since that may be any text. The response may be nil.
func SubjectOf(request, response any) (subject Subject) {
	if r, ok := request.(interface{ GetGameId() string }); ok && actors.CheckGameID(r.GetGameId()) == nil {
		subject.Game = r.GetGameId()
	}
	if created, ok := response.(*boarddv1.CreateGameResponse); ok && subject.Game == "" {
		subject.Game = created.GetGame().GetId()
	}
	if r, ok := request.(interface{ GetRequestId() string }); ok {
		subject.RequestID = fmt.Sprintf("%.128s", r.GetRequestId())
	}
	return subject
}

// Outcome is how a call has ended.
type Outcome struct {
	Code   codes.Code
	Reason string // of its ErrorInfo, if it has one
}

// OutcomeOf takes a handler's error, or nil.
func OutcomeOf(err error) Outcome {
	return Outcome{Code: gate.StatusOf(err).Code(), Reason: actors.ReasonOf(err)}
}

// IsFailure reports whether the server could not do its work. Any other error is a refusal,
// such as that of an illegal move, or says that the caller has left.
func (o Outcome) IsFailure() bool {
	switch o.Code {
	case codes.Unknown, codes.DeadlineExceeded, codes.ResourceExhausted, codes.Unimplemented, codes.Internal, codes.Unavailable, codes.DataLoss:
		return true
	default:
		return false
	}
}

// Stream is a stream that remembers the subject of its request.
type Stream struct {
	grpc.ServerStream
	ctx     context.Context //nolint:containedctx // a stream carries its context
	subject Subject
}

// NewStream gives a stream another context, too.
func NewStream(ctx context.Context, stream grpc.ServerStream) *Stream {
	return &Stream{ServerStream: stream, ctx: ctx}
}

func (s *Stream) Context() context.Context { return s.ctx }

func (s *Stream) RecvMsg(request any) error {
	err := s.ServerStream.RecvMsg(request)
	if err == nil {
		s.subject = SubjectOf(request, nil)
	}
	return err
}

// Subject may be called once the stream's handler has returned.
func (s *Stream) Subject() Subject { return s.subject }
