package tracing

import (
	"cmp"
	"context"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	otelcodes "go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.43.0"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc"

	"github.com/boardd/boardd/internal/calls"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// BeginCall gives a unary call, or one on a Play stream, its span, which [Tracer.EndCall] ends.
func (t *Tracer) BeginCall(ctx context.Context, method string) context.Context {
	if t == nil || !calls.IsOurs(method) {
		return ctx
	}
	arrival, waited := calls.ArrivalOf(ctx)
	ctx, span := t.start(continued(ctx), method, trace.SpanKindServer, arrival)
	if waited && span.IsRecording() {
		_, wait := t.tracer.Start(ctx, "stream queue", trace.WithTimestamp(arrival))
		wait.End()
	}
	return ctx
}

// EndCall takes the context that BeginCall has returned.
func (t *Tracer) EndCall(ctx context.Context, request, response any, err error) {
	if t == nil {
		return
	}
	span := trace.SpanFromContext(ctx)
	if span.IsRecording() { // Most calls of a busy server are not sampled.
		describe(span, calls.SubjectOf(request, response))
		end(span, err)
	}
}

// InterceptStream gives a stream one span. A Play stream gets none: each of its calls
// has one, and they must not all fall into one endless trace.
func (t *Tracer) InterceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if !calls.IsOurs(info.FullMethod) || info.FullMethod == boarddv1.GameService_Play_FullMethodName {
		return handle(service, stream)
	}
	ctx, span := t.start(continued(stream.Context()), info.FullMethod, trace.SpanKindServer, time.Now())
	followed := calls.NewStream(ctx, stream)
	err := handle(service, followed)
	describe(span, followed.Subject())
	end(span, err)
	return err
}

// Forward runs one attempt to have another node serve a call. It gets a span if the call has one.
func (t *Tracer) Forward(ctx context.Context, method, node string, attempt func(context.Context) error) error {
	if t == nil || !trace.SpanFromContext(ctx).IsRecording() {
		return attempt(ctx)
	}
	ctx, span := t.start(ctx, method, trace.SpanKindClient, time.Now())
	span.SetAttributes(attribute.String("boardd.node", node))
	err := attempt(ctx)
	end(span, err)
	return err
}

// Serve runs a call that another node has forwarded. It gets a span if that node has sent its [Headers].
func (t *Tracer) Serve(ctx context.Context, method string, headers map[string]string, serve func(context.Context) error) error {
	if t == nil || len(headers) == 0 {
		return serve(ctx)
	}
	ctx, span := t.start(w3c.Extract(ctx, propagation.MapCarrier(headers)), method, trace.SpanKindServer, time.Now())
	err := serve(ctx)
	end(span, err)
	return err
}

func (t *Tracer) start(ctx context.Context, method string, kind trace.SpanKind, began time.Time) (context.Context, trace.Span) {
	name := strings.TrimPrefix(method, "/")
	return t.tracer.Start(ctx, name, trace.WithSpanKind(kind), trace.WithTimestamp(began),
		trace.WithAttributes(semconv.RPCSystemNameGRPC, semconv.RPCMethod(name)))
}

func describe(span trace.Span, subject calls.Subject) {
	if subject.Game != "" {
		span.SetAttributes(attribute.String("boardd.game", subject.Game))
	}
	if subject.RequestID != "" {
		span.SetAttributes(attribute.String("boardd.request_id", subject.RequestID))
	}
}

// end leaves out the error's sentence, which may quote a name from the request.
func end(span trace.Span, err error) {
	outcome := calls.OutcomeOf(err)
	status := code.Code(outcome.Code).String()
	span.SetAttributes(semconv.RPCResponseStatusCode(status))
	if outcome.Reason != "" {
		span.SetAttributes(attribute.String("boardd.reason", outcome.Reason))
	}
	if outcome.IsFailure() {
		span.SetAttributes(semconv.ErrorTypeKey.String(status))
		span.SetStatus(otelcodes.Error, cmp.Or(outcome.Reason, status))
	}
	span.End()
}
