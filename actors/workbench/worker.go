package workbench

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/boardd/boardd/actors/workbench/internal/bubble"
)

// worker is a goroutine that runs turns. One that blocks stays with its actor until it returns.
type worker struct {
	number atomic.Uint64 // of its goroutine
	jobs   chan func()
	busy   atomic.Bool
	as     *mailbox
	piping bool
}

// start runs a job on a worker, and returns when all that it has set going has ended or is blocked.
func (h *host) start(as *mailbox, job func()) { h.run(h.idleWorker(as), job) }

func (h *host) idleWorker(as *mailbox) *worker {
	i := slices.IndexFunc(h.workers, func(w *worker) bool { return !w.busy.Load() })
	if i < 0 {
		i = len(h.workers)
		w := &worker{jobs: make(chan func(), 1)}
		h.mutex.Lock()
		h.workers = append(h.workers, w)
		h.mutex.Unlock()
		go func() { h.work(w) }() // The closure gives all that work calls one origin.
	}
	w := h.workers[i]
	w.as, w.piping = as, false
	return w
}

func (h *host) run(w *worker, job func()) {
	w.busy.Store(true)
	h.bench.inside.Store(w)
	w.jobs <- job
	h.bench.watchdog.Wait()
}

func (h *host) work(w *worker) {
	w.number.Store(bubble.Goroutine())
	h.bench.anyWorker.Store(w.number.Load())
	h.mutex.Lock()
	h.workerOrigin = bubble.Origin()
	h.mutex.Unlock()
	defer func() {
		if reason := recover(); reason != nil {
			h.fail(fmt.Errorf("a panic that no supervisor can catch, at %s: %v", bubble.Culprit(), reason))
		} else if w.busy.Load() {
			h.fail(errors.New(w.as.name + " ended its goroutine, as t.Fatal does"))
		}
	}()
	for job := range w.jobs {
		job()
		w.busy.Store(false)
		h.wake()
	}
}

func (h *host) callingWorker() (calling *worker) {
	for _, w := range h.workers {
		if !w.busy.Load() {
			continue
		}
		if calling != nil {
			number := bubble.Goroutine()
			return h.workers[slices.IndexFunc(h.workers, func(w *worker) bool { return w.number.Load() == number })]
		}
		calling = w
	}
	return calling
}
