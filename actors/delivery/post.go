// Package delivery is the seam that decides what is delivered. It knows no chess.
//
// All messages of a group of actors pass one [Post], which can record them, or
// drop, delay, repeat or swap them. Tracing, fault injection and the simulation
// are built here, so the actors have no branches for them. With nothing
// attached, a message costs one atomic load.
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

	mu    sync.Mutex
	hooks atomic.Pointer[[]*hook] // nil while there is none; replaced, never changed
}

type hook struct {
	intercept func(Letter) Fate
	observe   func(Letter, Fate)
}

// Send delivers a letter, unless an interceptor decides otherwise.
func (p *Post) Send(letter Letter, to Recipient) {
	hooks := p.hooks.Load()
	if hooks == nil {
		to.Deliver(letter.Message)
		return
	}
	var fate Fate
	for _, h := range *hooks {
		if h.intercept != nil && fate.Note == "" {
			fate = h.intercept(letter)
		}
	}
	p.show(letter, fate)

	message := letter.Message
	if fate.Instead != nil {
		message = fate.Instead
	}
	if fate.Repeat {
		to.Deliver(message)
	}
	switch {
	case fate.Drop:
	case fate.Delay > 0:
		p.After(fate.Delay, func() { to.Deliver(message) })
	default:
		to.Deliver(message)
	}
}

// Show lets the observers see a letter that its sender delivers by itself,
// because nothing may tamper with it.
func (p *Post) Show(letter Letter) { p.show(letter, Fate{}) }

func (p *Post) show(letter Letter, fate Fate) {
	if hooks := p.hooks.Load(); hooks != nil {
		for _, h := range *hooks {
			if h.observe != nil {
				h.observe(letter, fate)
			}
		}
	}
}

// Intercept lets decide choose the fate of each letter sent. Interceptors are
// asked in the order they came, until one gives a Fate with a Note.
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
