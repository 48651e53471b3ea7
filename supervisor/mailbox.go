package supervisor

import (
	"sync"

	"github.com/asynkron/protoactor-go/actor"
)

// mailbox is a protoactor Mailbox for actors that are many and mostly idle. The
// stock one keeps two linked queues, and allocates for each message and each
// wake-up. This one has room for one message in itself, which is nearly always enough.
type mailbox struct {
	tree    *Tree
	invoker actor.MessageInvoker
	drain   func() // m.run, made once

	mu        sync.Mutex
	first     any
	overflow  *overflow
	scheduled bool
	suspended bool // after a panic, until the supervisor has decided
}

type overflow struct{ system, user []any }

func (m *mailbox) RegisterHandlers(invoker actor.MessageInvoker, _ actor.Dispatcher) {
	m.invoker, m.drain = invoker, m.run
}

func (*mailbox) Start() {}

func (m *mailbox) PostUserMessage(message any) {
	m.mu.Lock()
	if m.first == nil {
		m.first = message
	} else {
		more := m.more()
		more.user = append(more.user, message)
	}
	m.wake()
}

func (m *mailbox) PostSystemMessage(message any) {
	m.mu.Lock()
	more := m.more()
	more.system = append(more.system, message)
	m.wake()
}

func (m *mailbox) more() *overflow {
	if m.overflow == nil {
		m.overflow = &overflow{}
	}
	return m.overflow
}

// wake is called with the lock held, and releases it.
func (m *mailbox) wake() {
	idle := !m.scheduled
	if idle {
		m.scheduled = true
		m.tree.awake.Add(1)
	}
	m.mu.Unlock()
	if idle {
		m.tree.spec.Dispatcher.Schedule(m.drain)
	}
}

func (m *mailbox) UserMessageCount() (count int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.first != nil {
		count++
	}
	if m.overflow != nil {
		count += len(m.overflow.user)
	}
	return count
}

// hasWork is true from when a message is posted until it has been handled. A
// count of messages would miss one that is taken and has yet to reach Receive.
func (m *mailbox) hasWork() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.scheduled || m.first != nil
}

func (m *mailbox) run() {
	var message any
	defer func() {
		if reason := recover(); reason != nil {
			m.invoker.EscalateFailure(reason, message)
			m.run() // the system messages go on
		}
	}()
	for {
		var system bool
		switch message, system = m.take(); {
		case message == nil:
			return
		case system:
			m.invoker.InvokeSystemMessage(message)
		default:
			m.invoker.InvokeUserMessage(message)
		}
	}
}

// take returns the next message, system messages first. With nil the mailbox is idle again.
func (m *mailbox) take() (message any, system bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	more := m.overflow
	for more != nil && len(more.system) > 0 {
		switch message = shift(&more.system); message.(type) {
		case *actor.SuspendMailbox:
			m.suspended = true
		case *actor.ResumeMailbox:
			m.suspended = false
		default:
			return message, true
		}
	}
	if m.first == nil || m.suspended {
		m.tree.awake.Add(-1)
		if m.scheduled = false; more != nil && m.first == nil && (cap(more.user) == 0 || cap(more.user) > 4) {
			m.overflow = nil // only a small one that was in use is worth keeping
		}
		return nil, false
	}
	message, m.first = m.first, nil
	if more != nil && len(more.user) > 0 {
		m.first = shift(&more.user)
	}
	return message, false
}

func shift(queue *[]any) any {
	q := *queue
	first := q[0]
	copy(q, q[1:])
	q[len(q)-1] = nil
	*queue = q[:len(q)-1]
	return first
}
