package actors

import (
	"errors"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxTrace = 1000

// trace collects the messages that one call causes.
type trace struct {
	mu       sync.Mutex
	stop     func() // nil until the coordinator begins on the call
	ended    bool
	messages []*boarddv1.Message
}

func traceFor(request proto.Message) *trace {
	if r, ok := request.(interface{ GetTrace() bool }); ok && r.GetTrace() {
		return &trace{}
	}
	return nil
}

// start begins the trace with the call's first attempt, which leaves out the waking of the game.
func (t *trace) start(post *delivery.Post) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stop == nil && !t.ended {
		t.stop = post.Observe(t.record)
	}
}

func (t *trace) record(letter delivery.Letter, fate delivery.Fate) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ended && len(t.messages) < maxTrace && letter.From != clientAddress {
		t.messages = append(t.messages, Describe(letter, fate))
	}
}

// attach ends the trace, and adds it to the call's response or refusal.
func (t *trace) attach(response proto.Message, err error) (proto.Message, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	if t.stop != nil {
		t.stop()
	}
	if refused := new(Error); errors.As(err, &refused) {
		traced := *refused // the original may be ending other calls too
		traced.Trace = t.messages
		return nil, &traced
	}
	if err == nil {
		m := response.ProtoReflect()
		list := m.Mutable(m.Descriptor().Fields().ByName("messages")).List()
		for _, message := range t.messages {
			list.Append(protoreflect.ValueOfMessage(message.ProtoReflect()))
		}
	}
	return response, err
}
