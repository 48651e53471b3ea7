package tests

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	collectorv1 "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
)

// callersSpan is the id of the span in which a test's calls are made.
const callersSpan = "00f067aa0ba902b7"

// receiver takes spans by OTLP, as Jaeger does.
type receiver struct {
	collectorv1.UnimplementedTraceServiceServer
	t           *testing.T
	environment []string  // that makes a server send here
	senders     []*server // which must all have stopped before a trace is read

	mu    sync.Mutex
	spans []*span
	raw   strings.Builder // all that was sent
}

type span struct {
	*tracev1.Span
	attributes map[string]string // with its resource's
}

func startReceiver(t *testing.T, protocol string) *receiver {
	r := &receiver{t: t}
	endpoint := ""
	if protocol == "grpc" {
		port, server := must(net.Listen("tcp", "127.0.0.1:0"))(t), grpc.NewServer()
		collectorv1.RegisterTraceServiceServer(server, r)
		go func() { _ = server.Serve(port) }()
		t.Cleanup(server.Stop)
		endpoint = "http://" + port.Addr().String()
	} else {
		server := httptest.NewServer(r)
		t.Cleanup(server.Close)
		endpoint = server.URL
	}
	r.environment = []string{
		"OTEL_EXPORTER_OTLP_ENDPOINT=" + endpoint, "OTEL_EXPORTER_OTLP_PROTOCOL=" + protocol,
		"OTEL_BSP_EXPORT_TIMEOUT=120000", "OTEL_EXPORTER_OTLP_TIMEOUT=120000", // A busy machine must not lose the last spans.
	}
	return r
}

func (r *receiver) serve(flags ...string) *server {
	s := (&server{t: r.t, data: r.t.TempDir(), flags: flags, environment: r.environment}).launch()
	r.senders = append(r.senders, s)
	return s
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	export := &collectorv1.ExportTraceServiceRequest{}
	if err != nil || request.URL.Path != "/v1/traces" || proto.Unmarshal(body, export) != nil {
		http.Error(w, "this is not OTLP", http.StatusBadRequest)
		return
	}
	_, _ = r.Export(request.Context(), export)
}

func (r *receiver) Export(_ context.Context, export *collectorv1.ExportTraceServiceRequest) (*collectorv1.ExportTraceServiceResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.raw.WriteString(export.String())
	for _, resource := range export.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			for _, received := range scope.Spans {
				s := &span{received, map[string]string{}}
				for _, attribute := range slices.Concat(resource.Resource.Attributes, received.Attributes) {
					s.attributes[attribute.Key] = attribute.Value.GetStringValue()
				}
				r.spans = append(r.spans, s)
			}
		}
	}
	return &collectorv1.ExportTraceServiceResponse{}, nil
}

func (r *receiver) everything() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.raw.String()
}

// of returns a trace's spans, the earliest first.
func (r *receiver) of(trace traceID) []*span {
	if slices.ContainsFunc(r.senders, func(s *server) bool { return s.process.ProcessState == nil }) {
		r.t.Fatal("a server is still running, so the trace may not be whole yet")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	spans := slices.DeleteFunc(slices.Clone(r.spans), func(s *span) bool { return hex.EncodeToString(s.TraceId) != string(trace) })
	slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Compare(a.StartTimeUnixNano, b.StartTimeUnixNano) })
	return spans
}

// find returns the first span of a trace with some name.
func (r *receiver) find(trace traceID, name string) *span {
	r.t.Helper()
	spans := r.of(trace)
	i := slices.IndexFunc(spans, func(s *span) bool { return s.Name == name })
	if i < 0 {
		r.t.Fatalf("there is no span %q in:\n%s", name, r.tree(trace))
	}
	return spans[i]
}

// tree draws all that hangs from the caller's span, with the errors.
func (r *receiver) tree(trace traceID) string {
	spans, drawn := r.of(trace), 0
	var text strings.Builder
	var draw func(parent, indent string)
	draw = func(parent, indent string) {
		for _, s := range spans {
			if hex.EncodeToString(s.ParentSpanId) != parent {
				continue
			}
			drawn++
			fmt.Fprint(&text, indent, s.Name)
			if s.Status.GetCode() == tracev1.Status_STATUS_CODE_ERROR {
				fmt.Fprintf(&text, " [%s]", s.Status.Message)
			}
			text.WriteString("\n")
			draw(hex.EncodeToString(s.SpanId), indent+"  ")
			if s.duration() < 0 {
				r.t.Errorf("%s ends before it begins", s.Name)
			}
		}
	}
	draw(callersSpan, "")
	if drawn != len(spans) {
		r.t.Errorf("%d of %d spans have no parent, beside these:\n%s", len(spans)-drawn, len(spans), &text)
	}
	return text.String()
}

func (s *span) duration() time.Duration {
	return time.Duration(s.EndTimeUnixNano) - time.Duration(s.StartTimeUnixNano)
}

type traceID string

func newTrace() traceID {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return traceID(hex.EncodeToString(id[:]))
}

func (id traceID) parent() string { return "00-" + string(id) + "-" + callersSpan + "-01" }

func (id traceID) in(ctx context.Context) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "traceparent", id.parent())
}
