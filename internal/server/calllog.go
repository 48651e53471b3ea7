package server

import (
	"context"
	"fmt"
	"log/slog"
	"path"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/boardd/boardd/internal/calls"
	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/loglimit"
	"github.com/boardd/boardd/internal/tracing"
)

// callLog counts each call in the metrics, and gives one line to a call that fails, is slow or is refused.
type callLog struct {
	log     *slog.Logger
	metrics *metrics
	slow    time.Duration

	// Each kind has its own limit, so that a flood of illegal moves cannot hide a slow one.
	failures, slowCalls, refusals *loglimit.Limit
}

// endedCall is what is known of a call that may need a line.
type endedCall struct {
	calls.Subject
	method, client, traceID string
	took                    time.Duration
	isSlow                  bool
	err                     error
}

func (l *callLog) noteCall(ctx context.Context, method string, took time.Duration, request, response any, err error) {
	l.metrics.observe(method, took, err)
	if err != nil || took >= l.slow {
		l.write(endedCall{calls.SubjectOf(request, response), method, clientOf(ctx), tracing.ID(ctx), took, took >= l.slow, err})
	}
}

// interceptStream finds no stream slow, since one may last for as long as its client likes.
func (l *callLog) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	ctx, start := stream.Context(), time.Now()
	followed := calls.NewStream(ctx, stream)
	err := handle(service, followed)
	if err != nil && !isUsualEnd(calls.OutcomeOf(err)) {
		l.write(endedCall{followed.Subject(), info.FullMethod, clientOf(ctx), tracing.ID(ctx), time.Since(start), false, err})
	}
	return err
}

// isUsualEnd reports whether a stream has only outlasted its client's wish or the server.
func isUsualEnd(outcome calls.Outcome) bool {
	return outcome.Reason == "SHUTTING_DOWN" || (outcome.Code == codes.DeadlineExceeded && outcome.Reason == "")
}

func (l *callLog) write(call endedCall) {
	outcome := calls.OutcomeOf(call.err)
	message, level, limit := "call refused", slog.LevelInfo, l.refusals
	switch {
	case !calls.IsOurs(call.method):
		return
	case outcome.IsFailure():
		message, level, limit = "call failed", slog.LevelWarn, l.failures
	case call.isSlow:
		message, level, limit = "slow call", slog.LevelWarn, l.slowCalls
	case outcome.Code == codes.Canceled, outcome.Code == codes.Unauthenticated: // The audit logs a token that is refused.
		return
	}
	skipped, allowed := limit.Allow()
	if !allowed {
		return
	}
	fields := []any{"method", path.Base(call.method), "duration", call.took.Round(time.Microsecond), "code", outcome.Code.String()}
	for _, field := range [][2]string{
		{"reason", outcome.Reason}, {"game", call.Game}, {"request_id", call.RequestID}, {"trace_id", call.traceID}, {"client", call.client},
	} {
		if field[1] != "" {
			fields = append(fields, field[0], field[1])
		}
	}
	if outcome.IsFailure() { // A refusal's sentence may quote a name from the request.
		fields = append(fields, "error", fmt.Sprintf("%.300s", gate.StatusOf(call.err).Message()))
	}
	if skipped > 0 {
		fields = append(fields, "unlogged_before", skipped)
	}
	l.log.Log(context.Background(), level, message, fields...)
}
