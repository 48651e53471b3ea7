package workbench

import (
	"fmt"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// SendAfter sends a message once some time has passed: on the workbench by its
// clock, and elsewhere by the real one. It takes the place of protoactor's
// scheduler package, whose timers the workbench cannot see.
func SendAfter(ctx actor.Context, d time.Duration, to *actor.PID, message any) (cancel func()) {
	c := cellOf(ctx)
	if c == nil {
		return scheduler.NewTimerScheduler(ctx.ActorSystem().Root).SendOnce(d, to, message)
	}
	content, ok := value.Hash([]any{to, message})
	if c.history = value.Mix(c.history, uint64(d)); !ok {
		content = c.history
	}
	id := c.bench.arm(timer{kind: sendTimer, owner: c, left: max(d, 0), to: to, message: message, content: content})
	return func() {
		c.touch()
		c.bench.disarmIf(func(t timer) bool { return t.id == id })
	}
}

type timerKind uint64

const (
	sendTimer timerKind = iota
	receiveTimer
	futureTimer
	hangTimer
)

// timer keeps the time left and not the time due, so that states which differ only in the time are equal.
type timer struct {
	id      int
	kind    timerKind
	owner   *cell
	left    time.Duration
	future  *future
	to      *actor.PID
	message any
	content uint64
}

func (b *Bench) arm(t timer) (id int) {
	if len(b.timers) == maxTimers {
		b.fail(fmt.Errorf("more than %d timers are set", maxTimers))
		return 0
	}
	b.timerID++
	t.id = b.timerID
	b.timers = append(b.timers, t)
	return t.id
}

func (b *Bench) disarmIf(is func(timer) bool) { b.timers = slices.DeleteFunc(b.timers, is) }

func (b *Bench) disarm(c *cell, kind timerKind) {
	b.disarmIf(func(t timer) bool { return t.owner == c && t.kind == kind })
}

func (c *cell) armReceiveTimeout() {
	if c.bench.disarm(c, receiveTimer); c.receiveTimeout > 0 && !c.stopped {
		c.bench.arm(timer{kind: receiveTimer, owner: c, left: c.receiveTimeout})
	}
}

// soonest reports whether no other timer is due before one: of all, or of its owner's.
func (b *Bench) soonest(t timer, ofAll bool) bool {
	return !slices.ContainsFunc(b.timers, func(other timer) bool { return other.left < t.left && (ofAll || other.owner == t.owner) })
}

// fire lets time pass until a timer is due. If that is early, it passes only for the timer's owner.
func (b *Bench) fire(i int, early bool) {
	t, c := b.timers[i], b.timers[i].owner
	b.timers = slices.Delete(b.timers, i, i+1)
	for i := range b.timers {
		if other := &b.timers[i]; !early || other.owner == c {
			other.left -= t.left
		}
	}
	c.touch()
	c.history = value.Mix(c.history, t.hash())
	sent := len(b.letters)
	switch t.kind {
	case futureTimer:
		b.see(&letter{words: b.timerWords(t)}, "")
		t.future.timeOut()
		return
	case hangTimer:
		b.see(&letter{words: b.timerWords(t)}, "")
		c.enter(func() { c.escalate(ErrHung, nil) })
		return
	case receiveTimer:
		c.receiveTimeout, t.to, t.message = 0, c.context.Self(), &actor.ReceiveTimeout{}
	}
	b.running.Store(&cell{name: clock, standing: standing{history: c.history}})
	b.Send(t.to, t.message)
	b.running.Store(nil)
	if len(b.letters) > sent && !b.letters[sent].prompt {
		c.event("timer", "fires")
	}
}

func (t timer) hash() uint64 {
	if t.future != nil {
		t.content = uint64(t.future.number)
	}
	return value.Mix(value.Mix(t.owner.id, uint64(t.kind)), t.content)
}

func (b *Bench) timerWords(t timer) *Message {
	switch t.kind {
	case futureTimer:
		return &Message{Sender: clock, Receiver: t.owner.name, Name: "timeout", Detail: "no answer from " + t.future.target}
	case hangTimer:
		return &Message{Sender: b.supervisor, Receiver: t.owner.name, Name: "abandon", Detail: "it has hung"}
	case receiveTimer:
		return b.words(Letter{clock, t.owner.name, &actor.ReceiveTimeout{}})
	default:
		return b.words(Letter{clock, plainName(t.to.GetId()), t.message})
	}
}
