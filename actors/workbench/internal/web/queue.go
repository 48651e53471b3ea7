package web

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

const (
	maxWaiting = 256
	maxWait    = 30 * time.Second
	slice      = 5 * time.Millisecond
)

var errBusy = errors.New("the workbench is busy: try again in a moment")

// queue lets requests in one at a time, in order.
type queue struct {
	inside  chan struct{}
	waiting atomic.Int32
	began   time.Time // the work of whoever is inside
	rested  time.Time // when the next may begin
}

func newQueue() *queue { return &queue{inside: make(chan struct{}, 1)} }

func (q *queue) enter(ctx context.Context) error {
	defer q.waiting.Add(-1)
	if q.waiting.Add(1) > maxWaiting {
		return errBusy
	}
	select {
	case q.inside <- struct{}{}:
		return nil
	case <-ctx.Done():
	case <-time.After(maxWait):
	}
	return errBusy
}

func (q *queue) leave() { <-q.inside }

// work runs f in its turn. Each turn is followed by a rest as long as itself,
// which leaves the processor to the games that are served beside it.
func (q *queue) work(ctx context.Context, f func() error) error {
	if err := q.enter(ctx); err != nil {
		return err
	}
	q.begin()
	defer q.end()
	return f()
}

// share is called during long work, to let others have their turns.
func (q *queue) share() {
	if time.Since(q.began) > slice {
		q.end()
		q.inside <- struct{}{}
		q.begin()
	}
}

func (q *queue) begin() {
	time.Sleep(time.Until(q.rested))
	q.began = time.Now()
}

func (q *queue) end() {
	q.rested = time.Now().Add(time.Since(q.began))
	q.leave()
}
