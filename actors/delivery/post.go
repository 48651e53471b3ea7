// Package delivery is the seam that decides what is delivered. It knows no chess.
//
// All messages of a group of actors pass one [Post], which can record, hold,
// drop, delay, repeat or swap them. Tracing, fault injection, the debugger and
// the simulation are built here, so the actors have no branches for them. With
// nothing attached, a message costs a count and a load.
package delivery

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Parcel is a message on its way. The numbers of its two ends mean whatever the caller wants.
type Parcel struct {
	From, To int
	Message  any
	Fate     Fate // It is zero until an interceptor has chosen another.

	recipient Recipient
	post      *Post
	shown     bool
}

// Recipient is a mailbox. A parcel is bound to it when sent, so a late parcel
// cannot reach whoever has the address by then.
type Recipient interface {
	Deliver(message any)
}

// Fate is what happens to a parcel. The zero Fate delivers it once, at once.
type Fate struct {
	Drop    bool
	Delay   time.Duration // before the parcel arrives; with Repeat, before its copy does
	Repeat  bool
	Instead any    // arrives in place of the message
	Note    string // says what happened, for observers; with Repeat, it describes the copy
}

// Receipt is a recipient's word that it has taken a message from its mailbox.
type Receipt struct {
	Recipient Recipient
	Message   any
	Ignored   string // why the recipient ignores the message, or "" if it acts on it
}

// Post carries the parcels of one group of actors. Interceptors and observers
// run on the sender's goroutine, so they must be quick and safe to call concurrently.
type Post struct {
	// After runs f once d has passed. Delays need it.
	After func(d time.Duration, f func())

	sent  atomic.Int64
	mu    sync.Mutex
	hooks atomic.Pointer[[]*hook] // nil while there is none; replaced, never changed
}

type hook struct {
	intercept func(Parcel) Fate
	observe   func(Parcel)
	hold      func(Parcel) bool
	receipt   func(Receipt)
}

// Recipient returns the mailbox that the parcel is bound to.
func (p Parcel) Recipient() Recipient { return p.recipient }

// CanHold is false for a parcel that is only being shown.
func (p Parcel) CanHold() bool { return !p.shown }

// Deliver carries the fate out. Only the holder that has kept the parcel back may call it.
func (p Parcel) Deliver() { p.Arrivals(Parcel.arrive) }

// Arrivals carries out the repeat and the delay of a fate, for a holder that wants to
// see each arrival. Each time that the parcel is due, arrive gets a parcel that has neither.
func (p Parcel) Arrivals(arrive func(Parcel)) {
	if p.Fate.Repeat {
		arrive(p.Original())
	}
	due := p
	due.Fate.Repeat, due.Fate.Delay = false, 0
	if p.Fate.Delay > 0 {
		p.post.later(p.Fate.Delay, due, arrive)
	} else {
		arrive(due)
	}
}

// later is a function of its own so that only a parcel that is delayed moves to the heap.
func (p *Post) later(delay time.Duration, parcel Parcel, arrive func(Parcel)) {
	p.After(delay, func() { arrive(parcel) })
}

// Original returns the first arrival of a parcel that is repeated, to which nothing has happened.
func (p Parcel) Original() Parcel {
	p.Fate = Fate{Instead: p.Fate.Instead}
	return p
}

func (p Parcel) arrive() {
	switch {
	case p.Fate.Drop:
	case p.Fate.Instead != nil:
		p.recipient.Deliver(p.Fate.Instead)
	default:
		p.recipient.Deliver(p.Message)
	}
}

// Send delivers a message, unless an interceptor or a holder decides otherwise.
func (p *Post) Send(from, to int, message any, recipient Recipient) {
	p.sent.Add(1)
	hooks := p.hooks.Load()
	if hooks == nil {
		recipient.Deliver(message)
		return
	}
	parcel := Parcel{From: from, To: to, Message: message, recipient: recipient, post: p}
	for _, h := range *hooks {
		if h.intercept != nil && parcel.Fate == (Fate{}) {
			parcel.Fate = h.intercept(parcel)
		}
	}
	pass(*hooks, parcel)
}

// Show delivers a message that observers and holders see, but that nothing may tamper with or keep back.
func (p *Post) Show(from, to int, message any, recipient Recipient) {
	pass(p.attached(), Parcel{From: from, To: to, Message: message, recipient: recipient, post: p, shown: true})
}

// Offer delivers a message that no interceptor may tamper with, but a holder may keep back.
func (p *Post) Offer(from, to int, message any, recipient Recipient) {
	pass(p.attached(), Parcel{From: from, To: to, Message: message, recipient: recipient, post: p})
}

// pass shows a parcel to the observers, and delivers it unless a holder keeps it.
func pass(hooks []*hook, parcel Parcel) {
	for _, h := range hooks {
		if h.observe != nil {
			h.observe(parcel)
		}
	}
	held := slices.ContainsFunc(hooks, func(h *hook) bool { return h.hold != nil && h.hold(parcel) })
	if !held {
		parcel.Deliver()
	}
}

// Receiving is called by a recipient just before it handles a message. Only if somebody
// wants the receipt is ignores asked why the message will be ignored, if it will.
func (p *Post) Receiving(recipient Recipient, message any, ignores func(message any) string) {
	for _, h := range p.attached() {
		if h.receipt != nil {
			h.receipt(Receipt{recipient, message, ignores(message)})
		}
	}
}

func (p *Post) attached() []*hook {
	hooks := p.hooks.Load()
	if hooks == nil {
		return nil
	}
	return *hooks
}

// TakeCount returns the number of parcels sent since it was last called.
func (p *Post) TakeCount() int64 { return p.sent.Swap(0) }

// Hold offers each parcel to hold, after the observers. If that returns true,
// delivering the parcel, or not, is up to it.
func (p *Post) Hold(hold func(Parcel) bool) (remove func()) { return p.attach(&hook{hold: hold}) }

// Intercept lets decide choose the fate of each parcel sent. Interceptors are
// asked in the order they came, until one gives a Fate that is not zero.
func (p *Post) Intercept(decide func(Parcel) Fate) (remove func()) {
	return p.attach(&hook{intercept: decide})
}

// OnReceipt shows each receipt, on the goroutine of the recipient that gives it.
func (p *Post) OnReceipt(observe func(Receipt)) (remove func()) {
	return p.attach(&hook{receipt: observe})
}

// Observe shows each parcel, with its fate, before it is delivered.
func (p *Post) Observe(observe func(Parcel)) (remove func()) {
	return p.attach(&hook{observe: observe})
}

func (p *Post) attach(h *hook) (remove func()) {
	p.edit(func(hooks []*hook) []*hook { return append(hooks, h) })
	return func() {
		p.edit(func(hooks []*hook) []*hook {
			return slices.DeleteFunc(hooks, func(other *hook) bool { return other == h })
		})
	}
}

func (p *Post) edit(change func([]*hook) []*hook) {
	p.mu.Lock()
	defer p.mu.Unlock()
	hooks := change(slices.Clone(p.attached()))
	if len(hooks) == 0 {
		p.hooks.Store(nil)
	} else {
		p.hooks.Store(&hooks)
	}
}
