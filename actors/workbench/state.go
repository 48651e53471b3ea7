package workbench

import (
	"slices"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// Snapshotter is an actor that says what its state is, for search to compare
// and for the inspector to print. Few need to: the fields of any other are read, and
// if there is a function or a channel among them, the messages that it has received stand for its state.
type Snapshotter interface {
	// Snapshot returns a value that nothing changes later. Functions in it are ignored.
	Snapshot() any
}

// Restorer is a Snapshotter that can go back. Search copies plain fields by itself, so this
// is for actors whose fields it cannot copy. They must share no memory that changes, and must
// not change a message. If all actors are Restorers, search spends less on testing that.
type Restorer interface {
	Snapshotter
	Restore(snapshot any)
}

// snapshot is how a Restorer is saved. Any other actor is saved as an image.
type snapshot struct{ state any }

func (m *mailbox) isRestorer() bool {
	if m.context == nil {
		return false
	}
	_, ok := m.context.Actor().(Restorer)
	return ok
}

func (h *host) hasOnlyRestorers() bool {
	return !slices.ContainsFunc(h.mailboxes[firstActor:], func(m *mailbox) bool { return m != nil && !m.isRestorer() })
}

func (m *mailbox) state() any {
	if m.context == nil {
		return nil
	}
	if s, ok := m.context.Actor().(Snapshotter); ok {
		return s.Snapshot()
	}
	return m.context.Actor()
}

// mayBeAsleep reports whether a timer of the actor's own may wake it. Its fields are not read meanwhile,
// since the race detector would report its next write. Its history stands for them.
func (m *mailbox) mayBeAsleep() bool { return m.pause == blocked && len(m.open) == 0 }

// read digests the actor's state. If it is to be saved and can be, read returns that too.
func (m *mailbox) read(save bool) (digest value.Digest, saved any) {
	if m.context == nil || m.mayBeAsleep() {
		return digest, nil
	}
	state := m.state()
	switch m.context.Actor().(type) {
	case Restorer:
		digest = value.Snapshot(state, time.Now())
		if save {
			saved = snapshot{state}
		}
		return digest, saved
	case Snapshotter:
		return value.Snapshot(state, time.Now()), nil
	}
	if !save {
		return value.State(state, time.Now()), nil
	}
	digest, image := value.Save(state, time.Now())
	if image == nil {
		return digest, nil
	}
	return digest, image
}

// observe adds to an outcome the actors that have changed. All are read,
// since one that has changed outside its turn shares memory with the one that ran.
func (h *host) observe(o *outcome, running *mailbox) {
	b := h.bench
	for _, m := range h.mailboxes {
		if m == nil {
			continue
		}
		m.observePause()
		if !m.touched && (m.context == nil || m.isRestorer() || b.readsOnlyRunning) {
			continue
		}
		digest, saved := m.read(b.restoring && m.touched)
		times, before := h.since(digest.Times), m.cell
		changed := before == nil || digest.Hash != before.fields || !slices.Equal(times, before.times)
		if !changed && !m.touched {
			continue
		}
		if b.restoring && !m.touched {
			_, saved = m.read(true)
		}
		m.cell = m.newCell(digest, times, saved)
		if m != running && before != nil && m.cell.hash == before.hash && !changed {
			continue
		}
		if m != running && before != nil && running != nil {
			m.discoverEntanglement(before)
		} else {
			o.hash += m.cell.hash
		}
		o.cells = append(o.cells, m.cell)
		o.local = o.local && m == running
		if who := m.id; m.stopped && before != nil && !before.stopped {
			o.effects = append(o.effects, func(b *Bench) { b.loseToStopped(who) })
		}
	}
}

// discoverEntanglement notes that an actor has changed in another's turn. Unless that has woken it, they share memory.
func (m *mailbox) discoverEntanglement(before *cell) {
	if m.cell.fields != before.fields && m.pause == before.pause {
		m.host.bench.discover(sharesMemory)
	} else {
		m.host.bench.discover(entangled | unrestorable)
	}
}

// observePause notices that an actor has blocked inside Receive, or has gone on from there.
func (m *mailbox) observePause() {
	if m.worker != nil && !m.worker.busy.Load() {
		m.worker = nil
	}
	if m.resumed == nil && (m.worker != nil) != (m.pause == blocked) {
		m.pause, m.touched = notPaused, true
		if m.worker != nil {
			m.pause = blocked
		}
	}
	if m.forward != nil && !m.unregistered && !m.host.registry.Has(m.pid.Id) {
		m.stopped, m.unregistered, m.touched = true, true, true
	}
}

func (m *mailbox) newCell(digest value.Digest, times []time.Duration, saved any) *cell {
	b := m.host.bench
	m.touched = false
	m.supervised = m.isSupervised()
	b.hasClosures, b.hasGoroutines = b.hasClosures || digest.Opaque, b.hasGoroutines || digest.HasChannel
	// Closures, middleware and the stack of a Receive hold state too.
	hidden := digest.Opaque || m.wrapped || len(m.open) > 0 || m.pause != notPaused || b.assumed&keepsHistory != 0 && m.context != nil
	if !hidden {
		m.history = 0
	}
	if hidden || saved == nil && m.context != nil || b.opened && m.cell != nil && m.life != m.cell.life {
		b.markUnrestorable()
	}
	c := &cell{id: m.id, nameHash: b.names.hashes[m.id], bookkeeping: m.bookkeeping, fields: digest.Hash, times: times, hidden: hidden, saved: saved}
	c.rehash()
	return c
}

// sync makes the real actors as the world says that they are.
func (h *host) sync() {
	b := h.bench
	for _, c := range b.cells {
		if c == nil || h.mailboxes[c.id].cell == c {
			continue
		}
		m := h.mailboxes[c.id]
		if b.restoring && m.cell.fields != c.fields {
			m.restore(c)
		}
		m.cell, m.bookkeeping = c, c.bookkeeping
	}
}

// restoreAll is sync for actors that may have changed without being read.
func (h *host) restoreAll() {
	for _, c := range h.bench.cells {
		if c != nil {
			h.mailboxes[c.id].restore(c)
		}
	}
}

func (m *mailbox) restore(c *cell) {
	m.cell, m.bookkeeping = c, c.bookkeeping
	switch saved := c.saved.(type) {
	case snapshot:
		m.context.Actor().(Restorer).Restore(saved.state)
	case *value.Image:
		moved := saved.Restore(m.context.Actor())
		if moved { // The actor has restarted since, and may have pointed into itself.
			m.host.verify(m, nil)
		}
	}
}

// verify makes sure that an actor and its letter were restored. Two states' memory
// can overlap, as when both have appended to one slice.
func (h *host) verify(m *mailbox, l *letter) {
	if m.isRestorer() {
		return
	}
	digest, _ := m.read(false)
	if digest.Hash != m.cell.fields || l != nil && h.rereads(l) {
		h.bench.markUnrestorable()
	}
}
