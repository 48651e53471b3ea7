package workbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// letter is a message in flight.
type letter struct {
	from, to id
	author   id         // whose turn sent it, which differs from from in a dead letter's answer
	message  any        // as it was posted, perhaps in an envelope
	pid      *actor.PID // of its receiver, while a timer holds it
	future   int        // the number of the receiver's future that it answers, or 0
	spared   Fault

	system   bool
	stops    bool // It is a Stop.
	restarts bool // It is a Restart.
	starts   bool // It is a Started, or the Restart that a failed actor sends itself.
	first    bool // It was in the system mailbox before its receiver could take another user message.
	watch    bool // A stopped actor still answers it, with Terminated.
	finish   bool // It ends the pause of an actor that is finishing.

	prompt    bool   // It arrives in the step that sends it.
	lifecycle bool   // It is prompt unless that step is taken slowly.
	loose     bool   // It is bound to no order: it was made by Repeat, or piped by a future.
	thread    uint64 // the number of the goroutine that sent it, if it is from one
	follows   bool   // That goroutine has sent a letter before.
	stamp     stamp  // if the actors are in one process

	hash    uint64
	content uint64 // the part of hash that changes if somebody writes to the message
	times   []time.Duration
	words   *Message // while recording
}

// post puts a letter in flight.
func (b *Bench) post(l *letter) {
	switch {
	case len(b.letters) == maxInFlight:
		b.fail(limitError{fmt.Errorf("more than %d messages are in flight", maxInFlight)})
	case b.cells[l.to].stopped && l.future == 0 && !l.watch:
		b.see(l, stoppedFate)
	case b.oneProcess:
		b.letters = append(b.letters, b.stamped(l))
	default:
		b.letters = append(b.letters, l)
	}
}

// take removes a letter from the post, and shows it. A fate is a fault's, which no trace leaves out.
func (b *Bench) take(i int, fate string) *letter {
	l := b.letters[i]
	b.letters = slices.Delete(b.letters, i, i+1)
	b.inHand = 0
	if b.recording && (fate != "" || l.words.Name != "") {
		b.see(&letter{words: namedWords(l)}, fate)
		b.inHand = len(b.seen)
	}
	return l
}

// lose drops some of the letters to an actor. Answers to its futures pass its mailbox by, and stay.
func (b *Bench) lose(actor id, fate string, lost func(*letter) bool) {
	b.letters = slices.DeleteFunc(b.letters, func(l *letter) bool {
		if l.to != actor || l.future != 0 || !lost(l) {
			return false
		}
		b.see(l, fate)
		return true
	})
}

// hold makes a lifecycle message one like any other.
func (b *Bench) hold(i int) {
	held := *b.letters[i]
	held.prompt = false
	if b.recording {
		held.words = namedWords(&held)
	}
	b.letters[i] = &held
}

// placeAfter counts those of some earlier letters that go between the same two actors.
func (l *letter) placeAfter(earlier []*letter) (n int) {
	for _, other := range earlier {
		if other.to == l.to && other.from == l.from {
			n++
		}
	}
	return n
}

func (w *world) nthLetter(i int) int { return w.letters[i].placeAfter(w.letters[:i]) }
