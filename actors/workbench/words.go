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
	case Replaced:
		m.Name = ""
	case *actor.Started:
		if l.From == outside {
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

// see adds a letter to the step's trace.
func (b *Bench) see(l *letter, fate string) {
	if l.words != nil && l.words.Name != "" {
		m := *l.words
		m.Fate = cmp.Or(fate, m.Fate)
		b.seen = append(b.seen, m)
	}
}

func joined(first, second string) string {
	if first == "" {
		return second
	}
	return first + ", " + second
}
