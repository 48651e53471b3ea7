package workbench

import (
	"errors"
	"fmt"
	"slices"
)

var errNoSuchMove = errors.New("the move cannot be made in this state")

// step makes a move, and delivers the prompt messages that follow from it.
func (b *Bench) step(m move) {
	b.slowly, b.couldSlow, b.firstTurn = m.slowly, false, nil
	if m.fault != 0 {
		b.faults++
	}
	if b.opened {
		b.seen, b.inHand = nil, 0
	}
	switch {
	case m.verb == open:
		b.opened = true
	case m.verb == wait:
		b.wait(m.span)
	case m.verb == fire:
		b.fire(m)
	case m.from != nobody:
		b.stepLetter(m)
	case b.cell(m.to) == nil:
		b.fail(errNoSuchMove)
	case m.verb == choose:
		b.show(m.to, "choose", fmt.Sprint(m.nth))
		b.turn(stimulus{kind: resume, to: m.to, number: int(m.nth)})
	default:
		b.show(m.to, "crash", ErrCrashed.Error())
		b.turn(stimulus{kind: crashed, to: m.to})
	}
	b.deliverPrompt()
}

func (b *Bench) stepLetter(m move) {
	i := b.findLetter(m.aim)
	if i < 0 {
		b.fail(errNoSuchMove)
		return
	}
	switch m.verb {
	case deliver:
		b.deliver(i, 0, when(m.fault != 0, "out of order"))
	case fail:
		b.deliver(i, Fail, "fails")
	case failAfter:
		b.deliver(i, FailAfter, "is done, yet fails")
	case drop:
		b.take(i, "dropped")
	case repeat:
		b.repeat(i)
	case hang:
		b.hang(b.take(i, "hangs its receiver").to)
	case crash:
		b.turn(stimulus{kind: crashed, to: m.to, letter: b.take(i, "crashes its receiver")})
	}
}

func (w *world) findLetter(a aim) int {
	for i, l := range w.letters {
		if l.from != a.from || l.to != a.to {
			continue
		}
		if a.nth == 0 {
			return i
		}
		a.nth--
	}
	return -1
}

func (b *Bench) deliver(i int, injected Fault, fate string) {
	l := b.take(i, fate)
	if !l.stops || !b.slowly {
		b.hand(l, injected)
		return
	}
	overtaken := slices.DeleteFunc(slices.Clone(b.letters[:i]), func(earlier *letter) bool { return !precedes(earlier, l) })
	b.hand(l, injected)
	// The letters that a Stop has overtaken are in the mailbox already, so they cannot become dead letters.
	// Nobody reads them, unless a Restart follows: protoactor then brings the stopped actor back.
	revived := slices.ContainsFunc(b.letters, func(other *letter) bool { return other.restarts && other.to == l.to })
	if b.cells[l.to].pause == finishing && !revived {
		b.lose(l.to, stoppedFate, func(other *letter) bool { return !other.system && slices.Contains(overtaken, other) })
	}
}

const stoppedFate = "its receiver has stopped"

// hand gives a letter to its receiver.
func (b *Bench) hand(l *letter, injected Fault) {
	if l.stamp != nil {
		b.learn(l.to, l.stamp)
	}
	switch c := b.cells[l.to]; {
	case l.future != 0:
		b.turn(stimulus{kind: answer, to: l.to, letter: l, number: l.future})
	case l.finish:
		b.turn(stimulus{kind: resume, to: l.to})
	case c.pause == finishing:
		b.note("its receiver is stopping")
	case c.stopped && !l.system:
		b.note("too late")
		b.turn(stimulus{kind: bounce, to: deadLetter, letter: l})
	default:
		b.noteIgnored(l)
		b.turn(stimulus{kind: receive, to: l.to, letter: l, injected: injected})
	}
}

// loseToStopped empties the mailbox of an actor that has just stopped. In a slow step the letters
// stay in flight: a user message may not have got there yet, and protoactor still handles a system message.
func (b *Bench) loseToStopped(actor id) {
	b.lose(actor, stoppedFate, func(l *letter) bool {
		handled := l.watch || l.starts
		b.couldSlow = b.couldSlow || !handled
		return !handled && !b.slowly
	})
}

// deliverPrompt ends a step.
func (b *Bench) deliverPrompt() {
	for i, n := 0, 0; i < len(b.letters) && b.err == nil; i++ {
		l := b.letters[i]
		if !l.prompt {
			continue
		}
		b.couldSlow = b.couldSlow || l.lifecycle
		if l.lifecycle && b.slowly {
			b.hold(i)
			continue
		}
		if !b.deliverable(i) || b.wouldOvertake(i) {
			continue
		}
		n++
		if n > maxAtOnce {
			b.fail(errTooManyAtOnce)
		}
		b.deliver(i, 0, "")
		i = -1
	}
}

func (b *Bench) repeat(i int) {
	l := b.take(i, "will come again")
	twin := *l
	twin.loose = true
	if b.recording {
		twin.words = new(*l.words)
		twin.words.Fate = "repeated"
	}
	b.letters = slices.Insert(b.letters, i, &twin)
	b.hand(l, 0)
}

func (b *Bench) hang(actor id) {
	b.edit(actor, func(s *bookkeeping) { s.hung, s.receiveTimeout = true, 0 })
	b.disarm(actor, receiveTimer, 0)
	if b.cells[actor].supervised {
		b.arm(b.names.newTimer(hangTimer, actor, b.hangTimeout, 0))
	}
}
