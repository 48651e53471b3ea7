package workbench

import (
	"fmt"
	"runtime"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/bubble"
	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// mailbox is the host's side of one actor. As its mailbox it sees every message,
// and chooses when each is received. All the rest of the actor's life is protoactor's own.
type mailbox struct {
	host    *host
	id      id
	name    string
	pid     *actor.PID
	invoker actor.MessageInvoker
	context actor.Context // nil for a sender that is no actor, and where there is a forward
	forward actor.Process // of an actor that was spawned with protoactor's own mailbox, which is kept empty
	bare    bool          // It would get its messages in no envelope.

	cell        *cell // that the real actor is like
	bookkeeping       // as it changes during a turn
	touched     bool  // in this turn

	worker   *worker  // that is inside Receive, or nil
	resumed  chan int // while it is choosing or finishing
	inHand   any      // as it was posted
	isSystem bool
	injected Fault
}

// finish is the message that lets an actor go on from Stopping.
type finish struct{}

func (m *mailbox) RegisterHandlers(invoker actor.MessageInvoker, _ actor.Dispatcher) {
	m.invoker, m.context = invoker, invoker.(actor.Context)
	m.pid = m.context.Self()
	m.host.register(m)
}

func (*mailbox) Start() {}

func (*mailbox) UserMessageCount() int { return 0 }

func (m *mailbox) PostUserMessage(message any) {
	if batch, ok := actor.UnwrapEnvelopeMessage(message).(actor.MessageBatch); ok && m.forward == nil {
		for _, part := range batch.GetMessages() {
			m.PostUserMessage(part)
		}
	}
	m.post(message, false)
}

func (m *mailbox) PostSystemMessage(message any) { m.post(message, true) }

func (m *mailbox) post(message any, system bool) {
	a := m.host.newAction()
	m.host.adoptFutureOf(message, actor.UnwrapEnvelopeSender(message), m.name)
	switch message.(type) {
	case *actor.SuspendMailbox, *actor.ResumeMailbox:
		_, suspended := message.(*actor.SuspendMailbox)
		to := m.id
		a.effect, a.hash = func(b *Bench) { b.edit(to, func(s *bookkeeping) { s.suspended = suspended }) }, value.Text(m.name)+value.Bit(suspended)
	default:
		a.posts, a.to, a.message, a.system = true, m, message, system
	}
	m.host.record(a)
}

// receive hands the actor a message, and returns when Receive does or blocks.
func (m *mailbox) receive(l *letter, injected Fault) {
	m.inHand, m.isSystem, m.injected = l.message, l.system, injected
	_, started := l.message.(*actor.Started)
	if l.system && !started && !m.isReplaced(l) {
		m.life = value.Mix(m.life, l.hash)
	}
	if _, failure := l.message.(*actor.Failure); failure {
		m.offsetClock()
	}
	m.worker = m.host.idleWorker(m)
	m.host.run(m.worker, func() {
		defer m.catch(l)
		m.invoke(l)
	})
}

func (m *mailbox) isSupervised() bool {
	return m.host.bench.supervisor != "" && m.context != nil && m.context.Parent() == nil
}

// isReplaced reports whether a letter is the Restart of [Bench.Supervise], which leaves no record in protoactor.
func (m *mailbox) isReplaced(l *letter) bool {
	_, restart := l.message.(*actor.Restart)
	return restart && m.supervised
}

func (m *mailbox) invoke(l *letter) {
	switch {
	case m.forward != nil && l.system:
		m.forward.SendSystemMessage(m.pid, l.message)
	case m.forward != nil:
		m.forward.SendUserMessage(m.pid, l.message)
	case l.system:
		m.invoker.InvokeSystemMessage(l.message)
	default:
		m.underReceiveTimeout(l.message, func() { m.invoker.InvokeUserMessage(l.message) })
	}
}

// underReceiveTimeout stops the receive timeout while a message is handled. As in protoactor,
// a panic leaves it stopped, and an envelope hides that its message does not influence it.
func (m *mailbox) underReceiveTimeout(posted any, handle func()) {
	_, quiet := posted.(actor.NotInfluenceReceiveTimeout)
	if !quiet && m.receiveTimeout > 0 {
		m.armReceiveTimeout(0)
	}
	handle()
	m.host.synchronize()
	if !quiet && m.receiveTimeout > 0 {
		m.armReceiveTimeout(m.receiveTimeout)
	}
}

// catch does what protoactor's mailbox does after a panic.
func (m *mailbox) catch(l *letter) {
	reason := recover()
	m.host.synchronize()
	if reason == nil {
		return
	}
	who, text, bug := m.id, value.Print(reason), ""
	if _, ok := reason.(runtime.Error); ok {
		bug = fmt.Sprintf("%s panics at %s: %v", m.name, bubble.Culprit(), reason)
	}
	m.affect(value.Text(text), func(b *Bench) {
		b.showPanic(who, text)
		b.notePanic(b.names.text[who] + ": " + text)
		if b.bug == "" {
			b.bug = bug
		}
	})
	m.escalate(reason, l)
}

// escalate hands a failure to the actor's supervisor. The letter may be nil.
func (m *mailbox) escalate(reason any, l *letter) {
	b, who := m.host.bench, m.id
	m.lastFailure, m.hung = value.Print(reason), false
	switch {
	case m.supervised:
		m.suspended = true
		m.affect(0, func(b *Bench) { b.lose(who, "lost with its receiver", func(*letter) bool { return true }) })
		m.PostSystemMessage(&actor.Restart{})
		m.host.system.Root.Send(b.PID(b.supervisor), Replaced{m.name, reason})
	default:
		var message any
		if l != nil {
			message = l.message
		}
		m.life = value.Mix(m.life, 1) // Its guardian may count failures.
		m.offsetClock()
		m.invoker.EscalateFailure(reason, message)
	}
}

// offsetClock lets half a tick pass after this turn. A strategy that backs off adds less than that
// at random, so from then on its timer is always due in the same tick.
func (m *mailbox) offsetClock() { m.affect(0, func(b *Bench) { b.pass(tick / 2) }) }

// pauseFor holds the actor inside Receive until a later turn resumes it.
func (m *mailbox) pauseFor(reason pause) int {
	m.host.mutex.Lock()
	over := m.host.over
	m.host.mutex.Unlock()
	if over {
		runtime.Goexit()
	}
	resumed := make(chan int, 1)
	m.pause, m.resumed, m.touched = reason, resumed, true
	m.host.wake()
	number, ok := <-resumed
	if !ok {
		runtime.Goexit()
	}
	return number
}

func (m *mailbox) resume(number int) {
	resumed := m.resumed
	m.pause, m.choices, m.resumed = notPaused, 0, nil
	m.host.bench.inside.Store(m.worker)
	resumed <- number
	m.host.bench.watchdog.Wait()
}

// where says at which line a blocked actor is.
func (m *mailbox) where() string { return bubble.Where(m.worker.number.Load()) }
