package workbench

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// This file has what an actor may add to a trace. A search never asks for it.

// Ignorer is an actor that says why it ignores a message, for [Message.Ignored].
type Ignorer interface {
	// Ignores is asked just before Receive, and must change nothing. It returns a
	// lower-case clause such as "the bill is already paid", or "" if the actor acts on the message.
	Ignores(message any) string
}

// Presenter is an actor that chooses its own [Status.Fields] and [Status.Picture].
// Any other actor shows the fields of its state, and has no picture.
type Presenter interface {
	// Present is asked when the actor's state has changed. It returns values that nothing changes later.
	Present() (fields []Field, picture any)
}

// Field is a part of an actor's state. It has a Value, or Fields of which no two share a name.
type Field struct {
	Name   string  `json:"name"`
	Value  string  `json:"value,omitempty"`
	Fields []Field `json:"fields,omitempty"`
}

// noteIgnored asks the receiver of the message in hand whether it will ignore it.
func (b *Bench) noteIgnored(l *letter) {
	shown := b.shownInHand()
	if shown == nil || l.system {
		return
	}
	if receiver, says := b.Actor(b.names.text[l.to]).(Ignorer); says {
		shown.Ignored = receiver.Ignores(actor.UnwrapEnvelopeMessage(l.message))
	}
}

func (m *mailbox) present() (fields []Field, picture any) {
	if m.context == nil {
		return nil, nil
	}
	if presenter, chooses := m.context.Actor().(Presenter); chooses {
		return presenter.Present()
	}
	return fieldsOf(value.Tree(m.state())), nil
}

func fieldsOf(nodes []*value.Node) (fields []Field) {
	for _, n := range nodes {
		fields = append(fields, Field{n.Name, n.Text, fieldsOf(n.Children)})
	}
	return fields
}

// sizeOf estimates the bytes that some fields take, in memory or as JSON.
func sizeOf(fields []Field) (bytes int) {
	const overhead = 64
	for _, f := range fields {
		bytes += overhead + len(f.Name) + len(f.Value) + sizeOf(f.Fields)
	}
	return bytes
}
