package workbench

import (
	"cmp"
	"reflect"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// words describes a message. It is asked when the message is sent, as a receiver may change it.
func (b *Bench) words(l Letter) *Message {
	m := &Message{Sender: l.From, Receiver: l.To}
	m.Name, m.Detail = value.Words(l.Message)
	switch message := l.Message.(type) {
	case finish:
		return &Message{Sender: l.From, Receiver: l.To}
	case Replaced:
		m.Name = ""
	case *actor.Started:
		if l.From == reservedNames[outside] {
			m.Name = ""
		}
	case *actor.Failure:
		m.Detail = value.Print(message.Reason)
	case *actor.Watch, *actor.Unwatch:
		m.Detail = ""
	case actor.SystemMessage:
		if reflect.TypeOf(message).String() == "*actor.continuation" {
			m.Name, m.Detail = "reenter", ""
		}
	}
	if b.describe != nil {
		b.describe(l, m)
	}
	return m
}

// namedWords shows a message even if it is one that traces leave out.
func namedWords(l *letter) *Message {
	m := *l.words
	if m.Name == "" {
		m.Name, _ = value.Words(l.message)
	}
	return &m
}

func (b *Bench) timerWords(t timer) *Message {
	owner := b.names.text[t.owner]
	switch t.kind {
	case futureTimer:
		return &Message{Sender: reservedNames[clock], Receiver: owner, Name: "timeout", Detail: "no answer from " + b.host.future(t.owner, t.future).target}
	case hangTimer:
		return &Message{Sender: b.supervisor, Receiver: owner, Name: "abandon", Detail: "it has hung"}
	case receiveTimer:
		return b.words(Letter{reservedNames[clock], owner, &actor.ReceiveTimeout{}})
	default:
		return b.words(Letter{reservedNames[clock], plainName(t.letter.pid.GetId()), t.letter.message})
	}
}

// see adds a letter to the step's trace.
func (b *Bench) see(l *letter, fate string) {
	if l.words != nil && l.words.Name != "" {
		m := *l.words
		m.Fate = cmp.Or(fate, m.Fate)
		b.seen = append(b.seen, m)
	}
}

// show adds to the trace something that happened to an actor itself.
func (b *Bench) show(actor id, name, detail string) {
	if b.recording {
		b.seen = append(b.seen, Message{Sender: b.names.text[actor], Receiver: b.names.text[actor], Name: name, Detail: detail})
	}
}

// shownInHand returns the message in hand as the trace has it. It is nil if there is none, or if the trace leaves it out.
func (b *Bench) shownInHand() *Message {
	if b.inHand == 0 {
		return nil
	}
	return &b.seen[b.inHand-1]
}

// note says what became of the message in hand.
func (b *Bench) note(remark string) {
	if shown := b.shownInHand(); shown != nil {
		shown.Fate = remark
	}
}

// showPanic adds a panic to the trace, and marks the message that has led to it, unless that has a fate already.
func (b *Bench) showPanic(actor id, reason string) {
	if shown := b.shownInHand(); shown != nil && shown.Receiver == b.names.text[actor] {
		shown.Fate = cmp.Or(shown.Fate, "makes its receiver panic")
	}
	b.show(actor, "panic", reason)
}

func joined(first, second string) string {
	if first == "" {
		return second
	}
	return first + ", " + second
}
