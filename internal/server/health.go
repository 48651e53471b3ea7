package server

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"google.golang.org/grpc"
	grpchealth "google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
)

const (
	probeEvery   = 500 * time.Millisecond
	probeTimeout = 10 * time.Second
)

// health says whether the journal takes changes. Its probe is also what has a
// failed disk reopened while no call comes.
type health struct {
	grpc     *grpchealth.Server
	services map[string]grpc.ServiceInfo
	log      *slog.Logger
	cancel   context.CancelFunc
	probing  sync.WaitGroup

	mu      sync.Mutex
	trouble error
}

type checker interface {
	// Check calls done with whatever keeps the server from taking changes, or nil.
	Check(done func(error))
}

func watchHealth(store checker, services map[string]grpc.ServiceInfo, log *slog.Logger) *health {
	ctx, cancel := context.WithCancel(context.Background())
	h := &health{grpc: grpchealth.NewServer(), services: services, log: log, cancel: cancel}
	h.probe(ctx, store)
	h.probing.Go(func() {
		for ticks := time.Tick(probeEvery); ctx.Err() == nil; {
			select {
			case <-ticks:
				h.probe(ctx, store)
			case <-ctx.Done():
			}
		}
	})
	return h
}

func (h *health) probe(ctx context.Context, store checker) {
	result := make(chan error, 1)
	store.Check(func(err error) { result <- err })
	for overdue := time.After(probeTimeout); ; {
		select {
		case err := <-result:
			h.set(err)
			return
		case <-overdue:
			h.set(errors.New("the disk does not answer"))
		case <-ctx.Done():
			return
		}
	}
}

func (h *health) set(trouble error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case trouble != nil && h.trouble == nil:
		h.log.Error("the server takes no changes", "error", trouble)
	case trouble == nil && h.trouble != nil:
		h.log.Info("the server takes changes again")
	}
	h.trouble = trouble
	status := healthv1.HealthCheckResponse_SERVING
	if trouble != nil {
		status = healthv1.HealthCheckResponse_NOT_SERVING
	}
	h.grpc.SetServingStatus("", status)
	for name := range h.services {
		h.grpc.SetServingStatus(name, status)
	}
}

func (h *health) ok() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.trouble == nil
}

func (h *health) stop() {
	h.cancel()
	h.probing.Wait()
	h.grpc.Shutdown()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trouble = context.Canceled
}
