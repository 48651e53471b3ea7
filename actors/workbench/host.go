package workbench

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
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

// worker is a goroutine that runs turns. One that blocks stays with its actor until it returns.
type worker struct {
	number atomic.Uint64 // of its goroutine
	jobs   chan func()
	busy   atomic.Bool
	as     *mailbox
	piping bool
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

// record keeps an action. Code that acts when the run is over, or acts without end, is ended here.
func (h *host) record(a action) {
	h.mutex.Lock()
	if len(h.actions) == maxAtOnce && h.err == nil {
		h.err = fmt.Errorf("one step has more than %d messages", maxAtOnce)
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
		b.cannotRestore() // The receiver has written to its message, which other states still need.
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
