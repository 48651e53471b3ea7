package workbench

import (
	"cmp"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// collect turns all that real code has done since the last call into an outcome. No other goroutine is running.
func (h *host) collect(running *mailbox) *outcome {
	b := h.bench
	if running == nil { // The program's own code may have started goroutines.
		b.watchdog.Wait()
	}
	o := &outcome{routing: h.readRouting(running)}
	o.local = !h.spawned && !h.published && o.routing == b.routing
	if h.spawned && b.opened {
		b.markUnrestorable()
	}
	h.sortActions()
	first := len(h.letters)
	for _, a := range h.actions {
		a.author.touched = true
		switch {
		case a.effect != nil:
			o.effects, o.hash = append(o.effects, a.effect), o.hash+value.Mix(2, a.hash)
		case !a.posts:
			a.future.open(a.author)
		default:
			l := h.newLetter(a, running, h.letters[first:])
			o.effects, o.hash = append(o.effects, func(b *Bench) { b.post(l) }), o.hash+value.Mix(l.hash, uint64(l.placeAfter(h.letters[first:])))
			h.letters = append(h.letters, l)
		}
	}
	h.actions, h.spawned, h.published, h.running = h.actions[:0], false, false, nil
	h.observe(o, running)
	for _, l := range b.letters {
		if !h.rereads(l) {
			continue
		}
		o.local = false
		if b.restoring { // It may be only that two states' memory overlaps, which a replay will show.
			b.markUnrestorable()
		} else {
			b.discover(sharesMemory)
		}
	}
	if h.err != nil {
		b.fail(h.err)
	}
	return o
}

// sortActions puts the actions of each goroutine together, in an order that does not depend on Go's scheduler.
func (h *host) sortActions() {
	type thread struct {
		author    id
		goroutine uint64
	}
	threadOf := func(a action) thread { return thread{a.author.id, a.goroutine} }
	if !slices.ContainsFunc(h.actions, func(a action) bool { return threadOf(a) != threadOf(h.actions[0]) }) {
		return
	}
	ranks := map[thread]uint64{}
	for _, a := range h.actions {
		if a.goroutine != 0 && a.posts {
			digest := value.Message([]any{a.target(), actor.UnwrapEnvelopeMessage(a.message)}, time.Now())
			ranks[threadOf(a)] = value.Mix(ranks[threadOf(a)], digest.Hash)
		}
	}
	slices.SortStableFunc(h.actions, func(a, b action) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(ranks[threadOf(a)], ranks[threadOf(b)]),
			cmp.Compare(a.goroutine, b.goroutine), cmp.Compare(b.author.id, a.author.id))
	})
}

func (a action) target() string {
	if a.to != nil {
		return a.to.name
	}
	return a.future.target
}

// newLetter makes a letter of a post. It is given the turn's earlier letters.
func (h *host) newLetter(a action, running *mailbox, earlier []*letter) *letter {
	b := h.bench
	l := &letter{from: a.author.id, author: a.author.id, message: a.message, system: a.system && a.future == nil, loose: a.piped && !a.system}
	if a.future != nil {
		l.to, l.future = a.future.owner, a.future.number
	} else {
		l.to = a.to.id
	}
	_, message, sender := actor.UnwrapEnvelope(l.message)
	if _, dead := message.(*actor.DeadLetterResponse); dead {
		l.from = deadLetter
	}
	if a.goroutine != 0 {
		l.thread, l.follows = a.goroutine, h.threads[a.goroutine]
		h.threads[a.goroutine] = true
		b.hasGoroutines = b.hasGoroutines || running != nil && !l.system
	}
	if l.follows { // Goroutines are numbered anew in each replay, so this turn cannot be repeated from memory.
		b.discover(entangled | unrestorable)
	}

	digest := value.Message(l.message, time.Now())
	l.content, l.times = digest.Hash, h.since(digest.Times)
	l.hash = value.Mix(value.Mix(b.names.hashes[l.from], b.names.hashes[l.to]), value.Mix(l.content, uint64(l.future)))
	if h.mailboxes[l.to].isRestorer() {
		l.content = 0 // The program has given its word that the message does not change.
	} else if digest.Opaque {
		b.markUnrestorable()
	}
	if digest.Opaque { // What led to the message stands for what cannot be read in it.
		l.hash = value.Mix(l.hash, cmp.Or(running, a.author).history+uint64(l.placeAfter(earlier)))
	}
	if a.author != running {
		a.author.history = value.Mix(a.author.history, l.hash)
	}

	shown := Letter{b.names.text[l.from], b.names.text[l.to], message}
	h.classify(l, a, shown)
	if b.recording {
		l.words = b.words(shown)
		if l.future == 0 && sender != nil && sender.Id != shown.From && h.named[sender.Id] != nil {
			l.words.Detail = joined(l.words.Detail, "for "+sender.Id)
		}
	}
	return l
}

// classify decides when a letter may arrive, and which faults spare it.
func (h *host) classify(l *letter, a action, shown Letter) {
	b := h.bench
	_, replaced := shown.Message.(Replaced)
	switch {
	case l.system:
		h.classifySystem(l, a)
	case a.system: // It is the Terminated that a StopFuture waits for.
		l.spared = anyFault
	case replaced || b.prompt != nil && b.prompt(shown):
		l.spared, l.prompt = anyFault, true
	default:
		if l.from < firstActor || l.from == l.to {
			l.spared = networkFaults // It crosses no network.
		}
		if b.shield != nil {
			l.spared |= b.shield(shown)
		}
	}
}

func (h *host) classifySystem(l *letter, a action) {
	own := l.from == l.to
	l.spared, l.prompt = anyFault, own
	l.first = own && !a.piped
	switch l.message.(type) {
	case *actor.Started:
		l.prompt, l.first, l.starts = true, true, true
	case *actor.Restart:
		l.restarts, l.starts = true, own
	case *actor.Watch:
		l.prompt, l.watch = true, true
	case *actor.Unwatch:
		l.prompt = true
	case *actor.Stop:
		l.stops = true
	case finish:
		l.finish = true
	case *actor.Terminated, *actor.Failure:
	default: // It is a continuation. To delay it would only repeat the runs in which its answer is late.
		return
	}
	l.lifecycle = l.prompt && !h.mailboxes[l.to].isReplaced(l)
}

// rereads reports whether somebody has written to a message since it was last read, and brings its hash up to date.
func (h *host) rereads(l *letter) bool {
	if l.content == 0 {
		return false
	}
	now := value.Message(l.message, time.Now()).Hash
	changed := now != l.content
	if changed {
		l.hash, l.content = l.hash-l.content+now, now
	}
	return changed
}

// since counts times from the beginning of the run. A program that holds any has read the clock.
func (h *host) since(times []int64) (spans []time.Duration) {
	for _, t := range times {
		spans = append(spans, time.Duration(t-h.began.UnixNano()))
		h.bench.discover(readsClock)
	}
	return spans
}
