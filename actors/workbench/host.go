package workbench

import (
	"fmt"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	cmap "github.com/orcaman/concurrent-map"

	"github.com/boardd/boardd/actors/workbench/internal/bubble"
	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// host runs the real actors of one [Bench], inside a bubble. Their code never touches
// the world: the host records what it does, and hands that over when the turn has ended.
type host struct {
	bench    *Bench
	system   *actor.ActorSystem
	registry cmap.ConcurrentMap
	driver   uintptr   // the origin of the goroutine that runs the program and the steps
	began    time.Time // on the bubble's clock
	plan     map[futureKey]time.Duration
	signal   chan struct{} // that something has happened while time passes

	running    *mailbox // whose turn it is, or nil
	expiring   *mailbox // whose future times out when the world's time has come, or nil
	wokeAhead  bool     // Looking ahead has woken something, so the actors are no longer as the world says.
	slowSpans  int      // in a row, while time passed
	quietAhead bool     // It has looked to the horizon, and nothing woke.

	registered    int   // processes, at the last scan
	foreign       []any // those of them that are neither actors nor futures
	subscribers   int32
	subscriptions uint64          // a hash of who has changed that number, in order
	threads       map[uint64]bool // the goroutines that have sent a letter
	letters       []*letter       // all that it has made

	// The actors' own goroutines run beside a turn, and so do actors that wake in it.
	mutex        sync.Mutex
	workers      []*worker
	workerOrigin uintptr
	mailboxes    []*mailbox // by id
	named        map[string]*mailbox
	futures      map[futureKey]*future
	actions      []action
	spawned      bool
	published    bool
	over         bool
	err          error
}

func newHost(b *Bench, template *actor.ActorSystem, plan map[futureKey]time.Duration) *host {
	h := &host{
		bench: b, driver: bubble.Origin(), began: time.Now(), plan: plan, signal: make(chan struct{}, 1),
		named: map[string]*mailbox{}, futures: map[futureKey]*future{}, threads: map[uint64]bool{},
	}
	h.newSystem(template)
	for sender := range firstActor {
		h.mailboxes = append(h.mailboxes, &mailbox{host: h, id: sender, name: reservedNames[sender], touched: true})
	}
	return h
}

func (h *host) mailbox(name string) *mailbox {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.named[name]
}

func (h *host) register(m *mailbox) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	m.name = plainName(m.pid.Id)
	m.id, m.touched, h.spawned = h.bench.names.id(m.name), true, true
	if before := h.named[m.name]; before != nil { // A stopped actor's name may be used again.
		m.generation, m.futures, m.open = m.generation+before.generation, before.futures, before.open
	} else if len(h.named) == maxActors && h.err == nil {
		h.err = limitError{fmt.Errorf("the program has spawned more than %d actors", maxActors)}
	}
	for int(m.id) >= len(h.mailboxes) {
		h.mailboxes = append(h.mailboxes, nil)
	}
	h.mailboxes[m.id], h.named[m.name] = m, m
}

func (h *host) fail(err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.err == nil {
		h.err = err
	}
}

// perform runs one turn.
func (h *host) perform(s stimulus) *outcome {
	b := h.bench
	b.turns++
	h.sync()
	m := h.mailboxes[s.to]
	if b.restoring {
		h.verify(m, s.letter)
	}
	m.history, m.touched = value.Mix(m.cell.hash, s.hash()), true
	if b.assumed&(ownTimers|readsClock) != 0 {
		m.history = value.Mix(m.history, uint64(b.now))
	}
	h.running = m
	switch s.kind {
	case receive:
		m.receive(s.letter, s.injected)
	case answer:
		h.future(s.to, s.number).answer(s.letter.message)
	case expire:
		h.future(s.to, s.number).expire()
	case timeOut:
		m.receiveTimeout = 0
		h.start(h.mailboxes[clock], func() { h.system.Root.Send(m.pid, &actor.ReceiveTimeout{}) })
	case ring:
		h.start(m, func() { h.system.Root.Send(s.letter.pid, s.letter.message) })
	case bounce:
		h.start(m, func() { h.system.DeadLetter.SendUserMessage(h.mailboxes[s.letter.to].pid, s.letter.message) })
	case resume:
		m.resume(s.number)
	case crashed:
		h.start(m, func() { m.escalate(ErrCrashed, s.letter) })
	case abandoned:
		h.start(m, func() { m.escalate(ErrHung, nil) })
	}
	if b.restoring && s.letter != nil && h.rereads(s.letter) {
		b.markUnrestorable() // The receiver has written to its message, which other states still need.
	}
	return h.collect(m)
}

// close ends the actors where they stand. They get no Stopping, as the run is over.
func (h *host) close() {
	h.mutex.Lock()
	h.over = true
	h.mutex.Unlock()
	for _, m := range h.mailboxes {
		if m != nil && m.resumed != nil {
			close(m.resumed)
		}
	}
	for _, f := range h.futures {
		if !f.done {
			f.answer(&actor.DeadLetterResponse{})
			h.quietAhead = false
		}
	}
	for _, w := range h.workers {
		close(w.jobs)
	}
	if !h.quietAhead {
		h.wakeSleepers()
	}
	if !h.bench.restoring { // Remembered turns outlive the run, and must not keep it in memory.
		for _, l := range h.letters {
			l.message, l.pid = nil, nil
		}
	}
}
