package server

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/calls"
	"github.com/boardd/boardd/internal/loglimit"
	"github.com/boardd/boardd/internal/shim"
)

// reports is what tells the operator about calls.
type reports struct {
	audit audit
	calls callLog
}

func (s *Server) newReports() *reports {
	limit := func() *loglimit.Limit { return loglimit.New(10, time.Second) }
	return &reports{
		audit: audit{log: s.log, refusals: limit()},
		calls: callLog{log: s.log, metrics: s.metrics, slow: s.config.SlowCall, failures: limit(), slowCalls: limit(), refusals: limit()},
	}
}

// refused hears of a call that is turned away before it has begun.
func (r *reports) refused(method, client string, err error) {
	r.calls.metrics.observe(method, 0, err)
	switch status.Code(err) {
	case codes.Unauthenticated, codes.PermissionDenied:
		r.audit.refused(method, client, err)
	default:
		r.calls.write(endedCall{method: method, client: client, err: err})
	}
}

// beginCall is what a unary call, or one on a Play stream, passes between the gate and its
// handler. Whether or not it returns an error, end must be told of the call's outcome.
func (s *Server) beginCall(ctx context.Context, method string, request any) (_ context.Context, end func(response any, err error), refusal error) {
	arrival, _ := calls.ArrivalOf(ctx)
	checked, refusal := s.Access.CheckCall(s.tracer.BeginCall(ctx, method), method)
	return checked, func(response any, err error) {
		if refusal != nil { // The gate has let the token in, so a reload has withdrawn it since.
			s.reports.refused(method, clientOf(checked), refusal)
		} else {
			s.reports.audit.noteCall(checked, method, request, err)
			s.reports.calls.noteCall(checked, method, time.Since(arrival), request, response, err)
		}
		s.tracer.EndCall(checked, request, response, err)
	}, refusal
}

func (s *Server) interceptCall(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	ctx, end, err := s.beginCall(ctx, info.FullMethod, request)
	switch {
	case err != nil:
	case s.node != nil:
		response, err = s.node.InterceptCall(ctx, request, info, handle)
	default:
		response, err = handle(ctx, request)
	}
	end(response, err)
	return response, err
}

// playHandler serves the calls of a Play stream once they have passed beginCall.
func (s *Server) playHandler() shim.CallHandler {
	local := shim.Handler(s.Games, s.storage)
	if s.node != nil {
		return s.node.Route(local)
	}
	return local
}

// streamInterceptors lists what a stream passes between the gate and its handler. The first
// two only look. The others may refuse the stream, or send it to another node.
func (s *Server) streamInterceptors() (all []grpc.StreamServerInterceptor) {
	if s.tracer != nil {
		all = append(all, s.tracer.InterceptStream)
	}
	all = append(all, s.reports.calls.interceptStream, s.Access.InterceptStream, s.reports.audit.interceptStream)
	if s.node != nil {
		all = append(all, s.node.InterceptStream)
	}
	return all
}
