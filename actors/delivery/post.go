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
	offered   bool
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
	Note    string // says what happened, for observers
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
}

// Offered is true of a parcel that a holder should let pass, unless it was waiting for just that one.
func (p Parcel) Offered() bool { return p.offered }

// CanHold is false for a parcel that is only being shown.
func (p Parcel) CanHold() bool { return p.recipient != nil }

// Deliver carries the fate out. Only the holder that has kept the parcel back may call it.
func (p Parcel) Deliver() {
	message, to := p.Message, p.recipient
	if p.Fate.Instead != nil {
		message = p.Fate.Instead
	}
	if p.Fate.Repeat {
		to.Deliver(message)
	}
	switch {
	case p.Fate.Drop:
	case p.Fate.Delay > 0:
		p.post.After(p.Fate.Delay, func() { to.Deliver(message) })
	default:
		to.Deliver(message)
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
	held := show(*hooks, parcel)
	if !held {
		parcel.Deliver()
	}
}

// Show lets observers and holders see a message that its sender delivers by
// itself, because nothing may tamper with it.
func (p *Post) Show(from, to int, message any) {
	hooks := p.hooks.Load()
	if hooks != nil {
		show(*hooks, Parcel{From: from, To: to, Message: message})
	}
}

// Offer delivers a message that no interceptor may tamper with, but a holder may keep back.
func (p *Post) Offer(from, to int, message any, recipient Recipient) {
	hooks := p.hooks.Load()
	parcel := Parcel{From: from, To: to, Message: message, recipient: recipient, post: p, offered: true}
	if hooks == nil || !show(*hooks, parcel) {
		recipient.Deliver(message)
	}
}

func show(hooks []*hook, parcel Parcel) (held bool) {
	for _, h := range hooks {
		if h.observe != nil {
			h.observe(parcel)
		}
	}
	return slices.ContainsFunc(hooks, func(h *hook) bool { return h.hold != nil && h.hold(parcel) })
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
	var hooks []*hook
	if old := p.hooks.Load(); old != nil {
		hooks = slices.Clone(*old)
	}
	if hooks = change(hooks); len(hooks) == 0 {
		p.hooks.Store(nil)
	} else {
		p.hooks.Store(&hooks)
	}
}
