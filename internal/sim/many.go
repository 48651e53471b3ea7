package sim

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/boardd/boardd/actors"
)

// RunMany simulates count seeds from first on, on several threads, and stops
// at a violation. It calls progress, if not nil, with the number of runs done.
func RunMany(ctx context.Context, first, count uint64, threads int, progress func(done uint64)) (Tally, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		workers sync.WaitGroup
		next    atomic.Uint64
		mu      sync.Mutex
		total   = Tally{}
	)
	for range threads {
		workers.Go(func() {
			system := actors.NewSystem()
			for n := next.Add(1); n <= count && ctx.Err() == nil; n = next.Add(1) {
				tally, err := Run(system, first+n-1, nil)
				if err != nil {
					stop(err)
				}
				mu.Lock()
				for name, times := range tally {
					total[name] += times
				}
				if total["runs"]++; progress != nil {
					progress(uint64(total["runs"]))
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return total, context.Cause(ctx)
}
