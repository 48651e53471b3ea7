// Package dispatch is the seam that decides who runs. It knows no chess.
//
// protoactor's stock dispatcher starts a goroutine each time a mailbox wakes,
// which costs far more than the work a square does. A [RunQueue] lets a group
// of actors take turns on one goroutine instead, and a [Pool] lets many groups share theirs.
package dispatch

import "sync"

// RunQueue is a protoactor Dispatcher that runs its actors one after another,
// and has a goroutine only while there is work.
type RunQueue struct {
	start func(func())

	mu      sync.Mutex
	waiting tasks
	running bool   // some goroutine is draining the queue
	shift   uint32 // rises at each hand-off
	drain   func() // is what that goroutine runs
}

// NewRunQueue returns an empty queue that gets its goroutines from start,
// which is [Go] or [Pool.Go].
func NewRunQueue(start func(func())) *RunQueue { return &RunQueue{start: start} }

// Go runs f on a new goroutine.
func Go(f func()) {
	go func() {
		growStack(0)
		f()
	}()
}

// growStack has a new goroutine's stack grown in one step, while there is
// nothing on it to move. Growing it deep inside Receive costs more than a move.
//
//go:noinline
func growStack(i int) byte { //nolint:unparam // the result keeps the frame from being optimised away
	if i == 0 {
		return 0 // The stack has grown for the frame by now, and clearing the frame would be wasted work.
	}
	var frame [6 << 10]byte
	frame[i] = 1
	return frame[len(frame)-1-i]
}

// Schedule queues the work of one mailbox.
func (q *RunQueue) Schedule(task func()) {
	q.mu.Lock()
	q.waiting.add(task)
	if q.running {
		q.mu.Unlock()
		return
	}
	q.beginShift()
}

// Throughput is how many messages a mailbox handles before it yields its processor.
func (*RunQueue) Throughput() int { return 300 }

// HandOff gives the queue to a fresh goroutine. The hazard of sharing one is
// that a hung actor holds up all the others; this leaves it the old goroutine,
// which drops out if it ever returns.
func (q *RunQueue) HandOff() {
	q.mu.Lock()
	if !q.running {
		q.mu.Unlock()
		return
	}
	q.shift, q.drain = q.shift+1, nil
	q.beginShift()
}

// beginShift is called with the lock held, and releases it.
func (q *RunQueue) beginShift() {
	if q.running = true; q.drain == nil {
		shift := q.shift
		q.drain = func() {
			for task := q.take(shift); task != nil; task = q.take(shift) {
				task()
			}
		}
	}
	drain := q.drain
	q.mu.Unlock()
	q.start(drain)
}

// take returns the next task, or nil when the shift is over.
func (q *RunQueue) take(shift uint32) func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if shift != q.shift {
		return nil
	}
	if !q.waiting.empty() {
		return q.waiting.take()
	}
	q.running = false
	if cap(q.waiting.all) > 8 {
		q.waiting = tasks{} // It had room for waking every actor at once, which is rare.
	}
	return nil
}
