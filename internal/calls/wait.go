package calls

import (
	"context"
	"time"
)

type arrivalKey struct{}

// WithArrival marks a call that must wait before it reaches any interceptor, as one on a Play stream may.
func WithArrival(ctx context.Context, arrival time.Time) context.Context {
	return context.WithValue(ctx, arrivalKey{}, arrival)
}

// ArrivalOf returns the time from which a call counts. That is now, unless the call has waited.
func ArrivalOf(ctx context.Context) (arrival time.Time, waited bool) {
	arrival, waited = ctx.Value(arrivalKey{}).(time.Time)
	if !waited {
		arrival = time.Now()
	}
	return arrival, waited
}
