package play

import (
	"context"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/gate"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// method is the unary method that a field of PlayRequest.call stands for.
type method struct {
	name   string
	answer protoreflect.FieldDescriptor
}

var (
	callField = (*boarddv1.PlayRequest)(nil).ProtoReflect().Descriptor().Oneofs().ByName("call")
	methods   = methodsByField()
)

func methodsByField() map[protoreflect.FieldNumber]method {
	byField, answers := map[protoreflect.FieldNumber]method{}, (*boarddv1.PlayResponse)(nil).ProtoReflect().Descriptor().Fields()
	for i := range callField.Fields().Len() {
		field := callField.Fields().Get(i)
		request := field.Message() // which is in the file of its service
		name := "/" + string(request.ParentFile().Services().Get(0).FullName()) + "/" + strings.TrimSuffix(string(request.Name()), "Request")
		byField[field.Number()] = method{name, answers.ByNumber(field.Number())}
	}
	return byField
}

// call is a call on a stream that the gate has let in.
type call struct {
	method
	stream    *stream
	tag       uint64
	ownToken  bool
	gameID    string
	request   proto.Message
	ctx       context.Context //nolint:containedctx // the call waits in a queue
	cancel    context.CancelFunc
	admission *gate.Admission
}

func (s *stream) admit(r *boarddv1.PlayRequest) (_ *call, err error) {
	field := r.ProtoReflect().WhichOneof(callField)
	if field == nil {
		return nil, s.gate.Refuse(boarddv1.GameService_Play_FullMethodName, s.address, gate.Malformed("holds no call that this server knows"))
	}
	c := &call{method: methods[field.Number()], stream: s, tag: r.Tag, ownToken: r.Token != "", ctx: s.wire.Context(), cancel: func() {}}
	if r.Timeout != nil && r.Timeout.AsDuration() <= 0 {
		return nil, s.gate.Refuse(c.name, s.address, gate.Malformed("has a timeout that is not above zero"))
	}
	c.request = r.ProtoReflect().Get(field).Message().Interface()
	c.gameID = c.request.(interface{ GetGameId() string }).GetGameId()
	authorization := s.authorization
	if r.Token != "" {
		authorization = "Bearer " + r.Token
	}
	if r.Token != "" || r.Traceparent != "" {
		c.ctx = metadata.NewIncomingContext(c.ctx, s.headersOf(authorization, r.Traceparent))
	}
	if c.admission, err = s.gate.Admit(c.name, authorization, s.address); err != nil {
		return nil, err
	}
	if err := c.admission.Reserve(int64(proto.Size(r))); err != nil {
		c.end()
		return nil, c.admission.Refuse(err)
	}
	if r.Timeout != nil {
		c.ctx, c.cancel = context.WithTimeout(c.ctx, r.Timeout.AsDuration())
	}
	return c, nil
}

// headersOf gives the headers that a call would have had by itself. The stream's trace holds unless the call names its own.
func (s *stream) headersOf(authorization, traceparent string) metadata.MD {
	if traceparent != "" {
		return metadata.MD{"authorization": {authorization}, "traceparent": {traceparent}}
	}
	return metadata.MD{"authorization": {authorization}, "traceparent": s.traceparent, "tracestate": s.tracestate}
}

// share is the part of its game's queue that the call takes, on the stream as in the game.
func (c *call) share() actors.Share { return actors.ShareOf(c.admission.Caller, c.gameID, c.request) }

func (c *call) end() {
	c.cancel()
	c.admission.Leave()
}

// run starts the call, and does not block. Once it has its answer, the next call of its game runs.
func (c *call) run() {
	s := c.stream
	ctx, report, refusal := s.begin(c.ctx, c.name, c.request)
	done := func(answer proto.Message, err error) {
		// The game's goroutine must not wait for the log, nor for a slow client.
		s.answering.Go(func() {
			report(answer, err)
			s.finish(c, c.response(answer, err))
			next := s.next(c.gameID)
			if next != nil {
				next.run()
			}
		})
	}
	if refusal != nil {
		done(nil, refusal)
		return
	}
	s.handle(ctx, c.name, c.request, done)
}

func (c *call) response(answer proto.Message, err error) *boarddv1.PlayResponse {
	if err != nil {
		return refusalOf(c.tag, err)
	}
	response := &boarddv1.PlayResponse{Tag: c.tag}
	response.ProtoReflect().Set(c.answer, protoreflect.ValueOfMessage(answer.ProtoReflect()))
	return response
}

// refuse reports a call that ends without being run, and returns its error.
func (c *call) refuse(refusal error) error {
	_, report, _ := c.stream.begin(c.ctx, c.name, c.request)
	report(nil, refusal)
	return refusal
}

func refusalOf(tag uint64, err error) *boarddv1.PlayResponse {
	failure := gate.StatusOf(err)
	refusal := &boarddv1.PlayRefusal{Code: uint32(failure.Code()), Message: strings.ToValidUTF8(failure.Message(), "?")}
	for _, detail := range failure.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			refusal.Reason, refusal.Metadata = detail.Reason, detail.Metadata
		case *boarddv1.Trace:
			refusal.Trace = detail.Messages
		}
	}
	return &boarddv1.PlayResponse{Tag: tag, Answer: &boarddv1.PlayResponse_Refusal{Refusal: refusal}}
}
