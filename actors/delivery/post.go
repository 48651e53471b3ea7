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

// Letter is a message with its two ends. The numbers are the caller's to give meaning.
type Letter struct {
	From, To int
	Message  any
}

// Recipient is a mailbox. A letter is bound to it when sent, so a late letter
// cannot reach whoever has the address by then.
type Recipient interface {
	Deliver(message any)
}

// Fate is what happens to a letter. The zero Fate delivers it once, at once.
type Fate struct {
	Drop    bool
	Delay   time.Duration // before the letter arrives; with Repeat, before its copy does
	Repeat  bool
	Instead any    // arrives in place of the message
	Note    string // says what happened, for observers
}

// Post carries the letters of one group of actors. Interceptors and observers
// run on the sender's goroutine, so they must be quick and safe to call concurrently.
type Post struct {
	// After runs f once d has passed. Delays need it.
	After func(d time.Duration, f func())

	sent  atomic.Int64
	mu    sync.Mutex
	hooks atomic.Pointer[[]*hook] // nil while there is none; replaced, never changed
}

type hook struct {
	intercept func(Letter) Fate
	observe   func(Letter, Fate)
	hold      func(Parcel) bool
}

// Parcel is a letter whose fate has been decided.
type Parcel struct {
	Letter
	Fate Fate
	to   Recipient
	post *Post

	offered bool
}

// Offered is true of a letter that a holder should let pass, unless it was waiting for just that one.
func (p Parcel) Offered() bool { return p.offered }

// CanHold is false for a letter that is only being shown.
func (p Parcel) CanHold() bool { return p.to != nil }

// Deliver carries the fate out.
func (p Parcel) Deliver() {
	message, to := p.Message, p.to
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

// Send delivers a letter, unless an interceptor or a holder decides otherwise.
func (p *Post) Send(letter Letter, to Recipient) {
	p.sent.Add(1)
	hooks := p.hooks.Load()
	if hooks == nil {
		to.Deliver(letter.Message)
		return
	}
	parcel := Parcel{Letter: letter, to: to, post: p}
	for _, h := range *hooks {
		if h.intercept != nil && parcel.Fate == (Fate{}) {
			parcel.Fate = h.intercept(letter)
		}
	}
	if held := show(*hooks, parcel); !held {
		parcel.Deliver()
	}
}

// Show lets observers and holders see a letter that its sender delivers by
// itself, because nothing may tamper with it.
func (p *Post) Show(letter Letter) {
	if hooks := p.hooks.Load(); hooks != nil {
		show(*hooks, Parcel{Letter: letter})
	}
}

// Offer delivers a letter that no interceptor may tamper with, but a holder may keep back.
func (p *Post) Offer(letter Letter, to Recipient) {
	if hooks := p.hooks.Load(); hooks == nil || !show(*hooks, Parcel{Letter: letter, to: to, post: p, offered: true}) {
		to.Deliver(letter.Message)
	}
}

func show(hooks []*hook, parcel Parcel) (held bool) {
	for _, h := range hooks {
		if h.observe != nil {
			h.observe(parcel.Letter, parcel.Fate)
		}
	}
	return slices.ContainsFunc(hooks, func(h *hook) bool { return h.hold != nil && h.hold(parcel) })
}

// TakeCount returns the number of letters sent since it was last called.
func (p *Post) TakeCount() int64 { return p.sent.Swap(0) }

// Hold offers each parcel to hold, after the observers. If that returns true,
// delivering the parcel, or not, is up to it.
func (p *Post) Hold(hold func(Parcel) bool) (remove func()) { return p.attach(&hook{hold: hold}) }

// Intercept lets decide choose the fate of each letter sent. Interceptors are
// asked in the order they came, until one gives a Fate that is not zero.
func (p *Post) Intercept(decide func(Letter) Fate) (remove func()) {
	return p.attach(&hook{intercept: decide})
}

// Observe shows each letter, with its fate, before it is delivered.
func (p *Post) Observe(observe func(Letter, Fate)) (remove func()) {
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
