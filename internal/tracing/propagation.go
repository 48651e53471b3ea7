package tracing

import (
	"context"
	"net/http"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/metadata"
)

// w3c reads and writes the headers traceparent and tracestate. Baggage is not passed on, since it may hold names.
var w3c propagation.TraceContext

// continued returns a gRPC call's context with its caller's span, if the headers name one.
func continued(ctx context.Context) context.Context {
	headers := propagation.MapCarrier{}
	for _, name := range w3c.Fields() {
		values := metadata.ValueFromIncomingContext(ctx, name)
		if len(values) > 0 {
			headers[name] = values[0]
		}
	}
	return w3c.Extract(ctx, headers)
}

// ID returns the id of a gRPC call's trace, or "" if it has none. With tracing off, that is its caller's.
func ID(ctx context.Context) string {
	span := trace.SpanContextFromContext(ctx)
	if !span.IsValid() {
		span = trace.SpanContextFromContext(continued(ctx))
	}
	if !span.IsValid() {
		return ""
	}
	return span.TraceID().String()
}

// Metadata returns the metadata by which a call continues the trace of an HTTP request.
func Metadata(r *http.Request) metadata.MD {
	headers := propagation.MapCarrier{}
	w3c.Inject(w3c.Extract(r.Context(), propagation.HeaderCarrier(r.Header)), headers)
	return metadata.New(headers)
}

// Headers returns what another node needs to continue a context's trace, or nil if that is not being recorded.
func Headers(ctx context.Context) map[string]string {
	if !trace.SpanFromContext(ctx).IsRecording() {
		return nil
	}
	headers := propagation.MapCarrier{}
	w3c.Inject(ctx, headers)
	return headers
}
