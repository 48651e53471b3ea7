package server

import (
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/loglimit"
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

// refused hears of a call that is turned away before any interceptor has seen it.
func (r *reports) refused(method, client string, err error) {
	r.calls.metrics.observe(method, 0, err)
	switch status.Code(err) {
	case codes.Unauthenticated, codes.PermissionDenied:
		r.audit.refused(method, client, err)
	default:
		r.calls.write(endedCall{method: method, client: client, err: err})
	}
}

// interceptors are in the order in which a call passes them.
type interceptors struct {
	calls   []grpc.UnaryServerInterceptor
	streams []grpc.StreamServerInterceptor
}

func (i *interceptors) add(call grpc.UnaryServerInterceptor, stream grpc.StreamServerInterceptor) {
	i.calls, i.streams = append(i.calls, call), append(i.streams, stream)
}

// interceptors lists what a call passes between the gate and its handler. The observers
// come first, and only look. The checks may refuse the call, or send it to another node.
func (s *Server) interceptors(r *reports) (observers, checks interceptors) {
	if s.tracer != nil {
		observers.add(s.tracer.InterceptCall, s.tracer.InterceptStream)
	}
	observers.add(r.calls.interceptCall, r.calls.interceptStream)
	checks.add(s.Access.InterceptCall, s.Access.InterceptStream)
	checks.add(r.audit.interceptCall, r.audit.interceptStream)
	if s.node != nil {
		checks.add(s.node.InterceptCall, s.node.InterceptStream)
	}
	return observers, checks
}
