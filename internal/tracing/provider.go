// Package tracing sends OpenTelemetry traces of the API's calls. It gives each call a span,
// and continues the caller's trace. The spans inside a call are made by package actors.
package tracing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.43.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/boardd/boardd/internal/loglimit"
)

// Tracer makes spans and sends them. A nil Tracer stands for tracing that is off.
type Tracer struct {
	provider *sdktrace.TracerProvider
	tracer   trace.Tracer
	log      *slog.Logger
}

// FromEnvironment returns the tracer that the OTEL_* variables ask for, or nil. Bad
// settings are logged and leave tracing off, since traces must not keep games from being served.
func FromEnvironment(ctx context.Context, version string, log *slog.Logger) *Tracer {
	if !isAskedFor() {
		return nil
	}
	// The library would print its complaints itself, and not in the log's format.
	otel.SetLogger(logr.FromSlogHandler(withoutValues{log.Handler()}))
	otel.SetErrorHandler(problemsTo(log))

	// No detector of processes is used, since the command line may hold a token.
	service, serviceErr := resource.New(ctx, resource.WithAttributes(semconv.ServiceName("boardd"), semconv.ServiceVersion(version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if serviceErr != nil {
		otel.Handle(serviceErr) // The attributes that could be read are still used.
	}
	exporter, err := newExporter(ctx)
	if err != nil {
		log.Error("tracing is off", "error", err)
		return nil
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	log.Info("tracing is on")
	return &Tracer{provider, provider.Tracer("github.com/boardd/boardd"), log}
}

// problemsTo logs only a few problems a minute, since a receiver that is down fails every batch.
func problemsTo(log *slog.Logger) otel.ErrorHandlerFunc {
	limit := loglimit.New(3, time.Minute)
	return func(err error) {
		skipped, allowed := limit.Allow()
		if allowed {
			log.Warn("tracing has a problem", "error", err, "unlogged_before", skipped)
		}
	}
}

// withoutValues keeps the library from logging a setting that it cannot read, since a header may hold a secret.
type withoutValues struct{ slog.Handler }

func (h withoutValues) Handle(ctx context.Context, record slog.Record) error {
	bare := slog.NewRecord(record.Time, record.Level, "tracing: "+record.Message, record.PC)
	for attribute := range record.Attrs {
		if attribute.Key == "err" {
			bare.Add("error", attribute.Value)
		}
	}
	return h.Handler.Handle(ctx, bare)
}

func isAskedFor() bool {
	exporter := setting("OTEL_TRACES_EXPORTER")
	if setting("OTEL_SDK_DISABLED") == "true" || exporter == "none" {
		return false
	}
	return cmp.Or(exporter, setting(otlpVariable("ENDPOINT"))) != ""
}

// newExporter leaves all other variables, such as those for headers and TLS, to the library.
func newExporter(ctx context.Context) (sdktrace.SpanExporter, error) {
	exporter := setting("OTEL_TRACES_EXPORTER")
	if exporter != "" && exporter != "otlp" {
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER must be otlp or none, not %q", exporter)
	}
	if err := checkEndpoint(); err != nil {
		return nil, err
	}
	variable := otlpVariable("PROTOCOL")
	protocol := setting(variable)
	switch protocol {
	case "grpc":
		return otlptracegrpc.New(ctx)
	case "", "http/protobuf", "http/json":
		return otlptracehttp.New(ctx)
	default:
		return nil, fmt.Errorf("%s must be http/protobuf, http/json or grpc, not %q", variable, protocol)
	}
}

// checkEndpoint refuses an address that the library would replace with another. The error
// does not repeat it, since an address can hold a password.
func checkEndpoint() error {
	variable := otlpVariable("ENDPOINT")
	address := setting(variable)
	endpoint, err := url.Parse(address)
	usesGRPC := setting(otlpVariable("PROTOCOL")) == "grpc" // which has forms of its own, such as HOST:PORT
	if address == "" || (err == nil && (endpoint.Host != "" || usesGRPC)) {
		return nil
	}
	return errors.New(variable + " must be a URL, such as http://localhost:4318")
}

// otlpVariable names the variable that decides one of the exporter's settings. The one for traces alone comes first.
func otlpVariable(name string) string {
	forTraces := "OTEL_EXPORTER_OTLP_TRACES_" + name
	if setting(forTraces) != "" {
		return forTraces
	}
	return "OTEL_EXPORTER_OTLP_" + name
}

func setting(variable string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(variable))) }

// flushTimeout is how long a receiver that does not answer can hold up a shutdown.
// The standard's default of 30 s is longer than a container is given to stop.
func flushTimeout() time.Duration {
	milliseconds, err := strconv.Atoi(setting("OTEL_BSP_EXPORT_TIMEOUT"))
	if err != nil || milliseconds <= 0 {
		return 2 * time.Second
	}
	return time.Duration(milliseconds) * time.Millisecond
}

// Close sends the spans that are still waiting.
func (t *Tracer) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout())
	defer cancel()
	err := t.provider.Shutdown(ctx)
	if err != nil {
		t.log.Warn("the last traces could not be sent", "error", err)
	}
}
