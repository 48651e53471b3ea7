package workbench

import (
	"runtime"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/bubble"
)

// action is something that real code has done in this turn.
type action struct {
	author    *mailbox
	goroutine uint64 // or 0 if the author's own turn did it
	piped     bool   // by a future that has ended
	at        time.Duration

	// It has a message to post, a future to adopt or an effect.
	message any
	system  bool
	to      *mailbox
	future  *future
	posts   bool
	effect  func(*Bench)
	hash    uint64 // of the effect
}

// newAction begins an action, by finding out whose code is calling.
func (h *host) newAction() action {
	a := action{at: time.Since(h.began)}
	origin := bubble.Origin()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	switch {
	case origin == h.workerOrigin:
		w := h.callingWorker()
		a.author, a.piped = w.as, w.piping
	case origin == h.driver:
		a.author = h.mailboxes[outside]
	case h.expiring != nil && a.at == h.bench.now:
		a.author, a.piped = h.expiring, true
	case h.running != nil && h.running.forward != nil:
		a.author = h.running
	default:
		a.author, a.goroutine = h.mailboxes[goroutine], bubble.Goroutine()
	}
	return a
}

// record keeps an action. Code that acts when the run is over, or acts without end, is ended here.
func (h *host) record(a action) {
	h.mutex.Lock()
	if len(h.actions) == maxAtOnce && h.err == nil {
		h.err = errTooManyAtOnce
	}
	ended := h.over || len(h.actions) == maxAtOnce
	if !ended {
		h.actions = append(h.actions, a)
	}
	h.mutex.Unlock()
	h.wake()
	if ended && !a.piped && bubble.Origin() != h.driver { // A future must go on, to wake whoever waits for it.
		runtime.Goexit()
	}
}

// affect records a change to the world, which must not depend on the order of other actors' turns.
func (m *mailbox) affect(hash uint64, effect func(*Bench)) {
	m.host.record(action{author: m, at: time.Since(m.host.began), effect: effect, hash: hash})
}

func (h *host) wake() {
	select {
	case h.signal <- struct{}{}:
	default:
	}
}
