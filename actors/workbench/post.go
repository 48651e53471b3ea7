package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// letter is a message in flight. One to a Restorer never changes, so snapshots share it.
type letter struct {
	from    string
	to      *cell
	message any     // as it was posted, perhaps in an envelope
	future  *future // if it answers one of to's, and so passes the mailbox by
	system  bool
	prompt  bool
	loose   bool // bound to no order: made by Repeat, or piped by a future
	spared  Fault
	hash    uint64
	content uint64   // a hash of the message as last seen, since its sender may write to it; or 0
	words   *Message // while recording
}

// post puts a letter in flight, from whoever is running.
func (b *Bench) post(l *letter) {
	from := b.running.Load()
	if from == nil {
		b.noteStray(l.message)
		return
	}
	l.from, l.loose = from.name, b.piping && !l.system
	_, message, sender := actor.UnwrapEnvelope(l.message)
	switch message.(type) {
	case *actor.SuspendMailbox, *actor.ResumeMailbox:
		_, l.to.suspended = message.(*actor.SuspendMailbox)
		l.to.touch()
		return
	case *actor.DeadLetterResponse:
		l.from = deadLetter
	}
	if strings.HasPrefix(sender.GetId(), "future$") {
		b.fail(fmt.Errorf("%s asks by a future that runs on the real clock: use an actor's own ctx.RequestFuture", from.name))
	}
	if len(b.letters) == maxInFlight {
		b.fail(fmt.Errorf("more than %d messages are in flight", maxInFlight))
		return
	}

	content, ok := value.Hash(l.message)
	if from.history = value.Mix(from.history, l.to.id); !ok {
		content = from.history // which is what led to the message
	} else if _, vouched := l.to.context.Actor().(Restorer); !vouched {
		l.content = content
	}
	l.hash = value.Mix(value.Mix(value.Text(l.from), l.to.id), content)
	if l.future != nil {
		l.hash = value.Mix(l.hash, uint64(l.future.number))
	}
	b.classify(l, from, Letter{l.from, l.to.name, message})
	if b.recording {
		l.words = b.words(Letter{l.from, l.to.name, message})
		if l.future == nil && sender != nil && sender.Id != l.from && b.named[sender.Id] != nil {
			l.words.Detail = joined(l.words.Detail, "for "+sender.Id)
		}
	}
	if l.to.stopped && l.future == nil && !l.isWatch() {
		b.see(l, "its receiver has stopped")
		return
	}
	b.letters = append(b.letters, l)
}

// classify decides whether a letter is prompt, and which faults spare it.
func (b *Bench) classify(l *letter, from *cell, shown Letter) {
	_, replaced := shown.Message.(Replaced)
	switch {
	case l.system:
		l.spared, b.touched = ^Fault(0), everything
		switch l.message.(type) {
		case *actor.Started:
			l.prompt = true
		case *actor.Restart:
			l.prompt = from == l.to
			b.restorable = b.restorable && l.to.supervised()
		case *actor.Watch, *actor.Unwatch:
			l.prompt, b.restorable = true, false
		default:
			l.prompt, b.restorable = from == l.to, false
		}
	case replaced || (b.prompt != nil && b.prompt(shown)):
		l.spared, l.prompt = ^Fault(0), true
		b.touched |= l.to.bit()
	default:
		if from.bench == nil || from == l.to || l.from == deadLetter {
			l.spared = inThePost // it crosses no network
		}
		if b.shield != nil {
			l.spared |= b.shield(shown)
		}
	}
}

// behind reports whether a letter must wait for an earlier one. protoactor keeps
// the order of one sender's messages to one receiver, and of all system messages to it.
func (b *Bench) behind(i int) bool {
	l := b.letters[i]
	return !l.loose && slices.ContainsFunc(b.letters[:i], func(earlier *letter) bool {
		return l.follows(earlier) && (l.future == nil || earlier.future != nil)
	})
}

func (l *letter) follows(earlier *letter) bool {
	return earlier.to == l.to && !earlier.loose && earlier.system == l.system && (l.system || earlier.from == l.from)
}

// receivable reports whether a letter's receiver would take it now. A system message
// goes before the user messages that were sent after it. It may have come too late for the others.
func (b *Bench) receivable(i int) bool {
	l := b.letters[i]
	return l.future != nil || (l.to.takes(l.system) && (l.system || b.systemLettersBefore(i) == 0))
}

func (b *Bench) systemLettersBefore(i int) (n uint64) {
	for _, earlier := range b.letters[:i] {
		n += value.Bit(earlier.system && earlier.to == b.letters[i].to)
	}
	return n
}

func (b *Bench) deliverable(i int) bool { return b.receivable(i) && !b.behind(i) }

func (b *Bench) oldestDeliverable() int {
	for i := range b.letters {
		if b.deliverable(i) {
			return i
		}
	}
	return -1
}

// take removes a letter from the post, and shows it.
func (b *Bench) take(i int, fate string) *letter {
	l := b.letters[i]
	b.letters = slices.Delete(b.letters, i, i+1)
	b.touched |= l.to.bit()
	b.see(l, fate)
	return l
}

func (b *Bench) deliver(i int, injected Fault, fate string) {
	inHand := len(b.seen)
	b.hand(b.take(i, fate), inHand, injected)
}

func (b *Bench) hand(l *letter, inHand int, injected Fault) {
	c := l.to
	c.touch()
	c.history, c.inHand, c.injected = value.Mix(c.history, l.hash+l.content+uint64(injected)), inHand, injected
	if l.system {
		b.touched = everything // it may stop its actor, which changes where others' messages go
		if !b.restorable {
			c.life = value.Mix(c.life, l.hash)
		}
	}
	if l.future != nil {
		l.future.answer(l.message)
	} else {
		c.receive(l)
	}
}

// deliverPrompt ends a step.
func (b *Bench) deliverPrompt() {
	for i, n := 0, 0; i < len(b.letters) && b.err == nil; i++ {
		if !b.letters[i].prompt || !b.deliverable(i) {
			continue
		}
		if n++; n > maxAtOnce {
			b.fail(fmt.Errorf("one step has more than %d messages", maxAtOnce))
		}
		b.deliver(i, 0, "")
		i = -1
	}
}

// isWatch reports whether a stopped actor still answers the letter, with Terminated.
func (l *letter) isWatch() bool {
	_, watch := l.message.(*actor.Watch)
	return watch && l.system
}

// lose empties an actor's mailbox.
func (b *Bench) lose(c *cell, fate string) {
	b.letters = slices.DeleteFunc(b.letters, func(l *letter) bool {
		lost := l.to == c && l.future == nil && (!c.stopped || !l.isWatch())
		if lost {
			b.see(l, fate)
		}
		return lost
	})
}

func (b *Bench) onDeadLetter(dead *actor.DeadLetterEvent) {
	if from := b.running.Load(); from != nil && b.recording {
		to := deadLetter
		if dead.PID != nil {
			to = plainName(dead.PID.Id)
		}
		b.see(&letter{words: b.words(Letter{from.name, to, dead.Message})}, "dead letter: nobody is there")
	}
}
