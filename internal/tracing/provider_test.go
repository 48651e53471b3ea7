package tracing

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// silentExporter stands for a receiver that does not answer until its channel is closed.
type silentExporter chan struct{}

func (e silentExporter) ExportSpans(context.Context, []sdktrace.ReadOnlySpan) error {
	<-e
	return nil
}

func (silentExporter) Shutdown(context.Context) error { return nil }

func TestASilentReceiverHoldsUpAShutdownOnlySoLong(t *testing.T) {
	for value, want := range map[string]time.Duration{"": 2 * time.Second, "soon": 2 * time.Second, "0": 2 * time.Second, "60000": time.Minute} {
		t.Setenv("OTEL_BSP_EXPORT_TIMEOUT", value)
		synctest.Test(t, func(t *testing.T) {
			exporter := make(silentExporter)
			defer close(exporter)
			provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithSampler(sdktrace.AlwaysSample()))
			tracer := &Tracer{provider, provider.Tracer("test"), slog.New(slog.DiscardHandler)}
			_, span := tracer.tracer.Start(t.Context(), "move")
			span.End()

			began := time.Now()
			tracer.Close()
			if took := time.Since(began); took != want {
				t.Errorf("with %q it waits for %v, and not %v", value, took, want)
			}
		})
	}
}
