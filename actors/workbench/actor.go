package workbench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/scheduler"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// This file has what an actor may call. All of it works off the workbench too.

const maxChoices = 1000

// mailboxOf returns nil off the workbench.
func mailboxOf(ctx actor.Context) *mailbox {
	h, ok := ctx.ActorSystem().Extensions.Get(hostExtension).(*host)
	if !ok {
		return nil
	}
	return h.mailbox(plainName(ctx.Self().Id))
}

// Choose returns a number from 0 to n-1. On the workbench that is a decision, so
// search tries every one. Elsewhere it is random. Call it only inside Receive.
func Choose(ctx actor.Context, n int) int {
	if n < 1 || n > maxChoices {
		panic(fmt.Sprintf("Choose takes from 1 to %d choices, and not %d", maxChoices, n))
	}
	m := mailboxOf(ctx)
	if m == nil {
		return rand.IntN(n)
	}
	if m.host.newAction().author != m || m.worker == nil {
		m.host.fail(errors.New(m.name + " calls Choose outside Receive: choose first, and hand the number to the goroutine"))
		return 0
	}
	m.choices = n
	return m.pauseFor(choosing)
}

// Injected returns [Fail] or [FailAfter] if that fault has struck the message in
// hand, and otherwise 0. It is for an actor that stands in for a disk or a database.
func Injected(ctx actor.Context) Fault {
	if m := mailboxOf(ctx); m != nil {
		return m.injected
	}
	return 0
}

// Note adds a remark to the message in hand, as a trace shows it.
func Note(ctx actor.Context, remark string) {
	if m := mailboxOf(ctx); m != nil && m.host.bench.recording {
		m.affect(0, func(b *Bench) { b.note(remark) })
	}
}

// SendAfter sends a message once some time has passed, as protoactor's scheduler does.
// The workbench keeps such a timer itself, so a trace lists it and a search is faster.
func SendAfter(ctx actor.Context, d time.Duration, to *actor.PID, message any) (cancel func()) {
	m := mailboxOf(ctx)
	if m == nil {
		return scheduler.NewTimerScheduler(ctx.ActorSystem().Root).SendOnce(d, to, message)
	}
	digest := value.Message([]any{to, message}, time.Now())
	l, owner := &letter{pid: to, message: message, hash: digest.Hash}, m.id
	if digest.Opaque || len(digest.Times) > 0 {
		m.history = value.Mix(m.history, uint64(d))
		l.hash = value.Mix(l.hash, m.history)
	}
	m.affect(l.hash+uint64(d), func(b *Bench) {
		t := b.names.newTimer(sendTimer, owner, max(d, 0), l.hash)
		t.letter = l
		b.arm(t)
	})
	return alarm{m, l}.cancel
}

// alarm is a timer of SendAfter.
type alarm struct {
	owner  *mailbox
	letter *letter
}

func (a alarm) cancel() {
	a.owner.affect(a.letter.hash, func(b *Bench) {
		b.discover(entangled | unrestorable) // Which timer it cancels is no part of the actor's hash, so this turn cannot be repeated from memory.
		b.timers = slices.DeleteFunc(b.timers, func(t timer) bool { return t.letter == a.letter })
	})
}

func init() { value.Canceller = reflect.ValueOf(alarm{}.cancel).Pointer() }
