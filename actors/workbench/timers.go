package workbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

type timerKind uint8

const (
	sendTimer timerKind = iota
	receiveTimer
	futureTimer
	hangTimer
)

// timer is one that the workbench keeps itself, and so can list and fire in any order.
// It has the time left and not the time due, so that states which differ only in the time are equal.
type timer struct {
	kind   timerKind
	owner  id
	left   time.Duration
	future int     // the number of the owner's future that it times out, or 0
	letter *letter // that it sends, or nil
	hash   uint64
}

func (n *names) newTimer(kind timerKind, owner id, left time.Duration, content uint64) timer {
	return timer{kind: kind, owner: owner, left: left, hash: value.Mix(value.Mix(n.hashes[owner], uint64(kind)), content)}
}

func (b *Bench) arm(t timer) {
	if len(b.timers) == maxTimers {
		b.fail(limitError{fmt.Errorf("more than %d timers are set", maxTimers)})
		return
	}
	b.timers = append(b.timers, t)
}

func (w *world) disarm(owner id, kind timerKind, future int) {
	w.timers = slices.DeleteFunc(w.timers, func(t timer) bool { return t.owner == owner && t.kind == kind && t.future == future })
}

func (w *world) nthTimer(i int) (n int) {
	for _, earlier := range w.timers[:i] {
		if earlier.owner == w.timers[i].owner {
			n++
		}
	}
	return n
}

func (w *world) findTimer(a aim) int {
	for i, t := range w.timers {
		if t.owner == a.to && w.nthTimer(i) == int(a.nth) {
			return i
		}
	}
	return -1
}

// wait lets time pass for everyone.
func (b *Bench) wait(span time.Duration) {
	b.show(clock, "wait", span.String())
	for i := range b.timers {
		b.timers[i].left = max(b.timers[i].left-span, 0)
	}
	b.pass(span)
}

// pass moves the actors' clock, which may wake their own timers.
func (b *Bench) pass(span time.Duration) {
	b.now += span
	if b.now > maxRunTime {
		b.fail(limitError{fmt.Errorf("a run lasts at most %d years on the workbench's clock", maxRunTime/horizon)})
	} else if span > 0 && b.host != nil && !b.restoring {
		b.apply(b.host.passUntil(b.now))
	}
}

func (b *Bench) fire(m move) {
	i := b.findTimer(m.aim)
	if i < 0 {
		b.fail(errNoSuchMove)
		return
	}
	t := b.timers[i]
	b.timers = slices.Delete(b.timers, i, i+1)
	for i := range b.timers {
		if other := &b.timers[i]; m.fault == 0 || other.owner == t.owner {
			other.left -= t.left
		}
	}
	if b.recording && (t.kind == futureTimer || t.kind == hangTimer) {
		b.seen = append(b.seen, *b.timerWords(t))
	}
	if t.kind == futureTimer {
		b.now += m.span // The real future times out as the clock gets there.
		b.turn(stimulus{kind: expire, to: t.owner, number: t.future})
		return
	}
	b.pass(m.span)
	sent := len(b.letters)
	switch t.kind {
	case hangTimer:
		b.turn(stimulus{kind: abandoned, to: t.owner})
		return
	case receiveTimer:
		b.turn(stimulus{kind: timeOut, to: t.owner})
	default:
		b.turn(stimulus{kind: ring, to: clock, letter: t.letter})
	}
	if len(b.letters) > sent && !b.letters[sent].prompt {
		b.show(t.owner, "timer", "fires")
	}
}
