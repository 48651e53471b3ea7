package workbench

import (
	"cmp"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

const (
	tick = time.Microsecond // Waits are whole ticks.
	// A timer that an actor sets for itself is seen only if it is due within the horizon.
	horizon    = 365 * 24 * time.Hour
	maxRunTime = 200 * horizon // The bubble's clock ends after 262 years.

	// A forecast has the shorter length, unless a search has seen another kind of event further ahead.
	shortForecast, longForecast = 24, 800
	// Time passes in spans that grow by these factors, so that a goroutine which polls is noticed in a span
	// that soon ends. The finer one also tells when a timer has written to an actor's fields.
	quickGrowth = 8
	fineGrowth  = 4
	// Beside such a goroutine, the horizon becomes the slow span divided by pollingShare. Reaching it counts as pollingTurns turns.
	pollingShare = 32
	pollingTurns = 500
)

// event is something that will happen if only time passes. The timers that
// actors set by package time cannot be listed, so they are known by their events.
type event struct {
	after time.Duration
	hash  uint64
}

func hashForecast(events []event) (hash uint64) {
	for _, e := range events {
		hash = value.Mix(value.Mix(hash, uint64(e.after)), e.hash)
	}
	return hash
}

// sleepFor lets time pass, until it is up or there is a signal.
//
// Go orders nothing before a goroutine that a timer wakes. So the locks that such
// a goroutine takes first are taken here too, and it then sees all that the host has done.
func (h *host) sleepFor(span time.Duration, signal <-chan struct{}) {
	for _, f := range h.futures {
		f.process.(interface{ PipeTo(...*actor.PID) }).PipeTo()
	}
	h.synchronize()
	h.bench.watchdog.Sleep(span, signal)
}

func (h *host) synchronize() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
}

// sleepUntil sleeps in spans that grow. If the watchdog gives up on a goroutine that polls, the span in hand soon ends.
func (h *host) sleepUntil(until time.Duration) {
	for span := time.Second; ; span = min(span*quickGrowth, horizon) {
		left := until - time.Since(h.began)
		h.sleepFor(min(span, left), nil)
		if left <= span {
			return
		}
	}
}

// passUntil moves the actors' clock, and returns what that has woken.
func (h *host) passUntil(until time.Duration) *outcome {
	h.sync()
	h.bench.inside.Store(nil)
	h.sleepUntil(until)
	o := h.collect(nil)
	if o.happened() {
		h.bench.discover(ownTimers)
	}
	return o
}

func (o *outcome) happened() bool { return len(o.cells) > 0 || len(o.effects) > 0 }

func (r *runner) forecastLength() int { return max(r.longerForecast, shortForecast) }

// horizon returns how far the runs look ahead.
func (r *runner) horizon() time.Duration { return cmp.Or(r.pollingHorizon, horizon) }

// lookAhead lets up to so much time pass, and sets the world's forecast to the first events.
// It leaves the rest of the world as it is, so the run cannot go on from there.
func (b *Bench) lookAhead(events int, limit time.Duration) {
	h := b.host
	h.sync()
	b.inside.Store(nil)
	b.forecast = nil
	start := time.Since(h.began)
	for len(b.forecast) < events {
		o := h.nextEvent(start, limit, b.assumed&ownTimers != 0 && len(b.forecast) == 0)
		if o == nil {
			h.quietAhead = limit == horizon
			return
		}
		b.turns++
		b.discover(ownTimers)
		b.forecast, h.wokeAhead = append(b.forecast, event{time.Since(h.began) - start, o.hash}), true
	}
}

// nextEvent sleeps until something happens, and then to the end of that tick. It returns nil if nothing does within
// the limit. A fine search also looks when the world's next timer is due, so that it can tell which comes first.
func (h *host) nextEvent(start, limit time.Duration, fine bool) *outcome {
	b := h.bench
	span, growth := time.Second, time.Duration(quickGrowth)
	if fine {
		span, growth = time.Millisecond, fineGrowth
	}
	passed := func() time.Duration { return time.Since(h.began) - start }
	for ; passed() < min(limit, b.horizon()); span = h.grown(span, growth) {
		until := min(passed()+span, limit, b.horizon())
		if mark := b.soonestTimer(nobody); fine && passed() < mark {
			until = min(until, mark)
		}
		h.sleep(until - passed())
		woken := passed() < until || len(h.actions) > 0
		if odd := passed() % tick; woken && odd != 0 {
			h.sleepFor(min(tick-odd, until-passed()), nil)
		}
		if !woken && !fine && until < min(limit, b.horizon()) {
			continue
		}
		o := h.collect(nil)
		if o.happened() {
			return o
		}
	}
	if b.pollingHorizon != 0 {
		b.turns += pollingTurns
	}
	return nil
}

// grown returns the span to sleep next, which is the same again if that one was slow.
func (h *host) grown(span, growth time.Duration) time.Duration {
	if h.slowSpans == 1 {
		return span
	}
	return min(span*growth, horizon)
}

// sleep lets time pass until an actor does something. A goroutine that wakes for ever and does nothing
// cannot be seen, but it makes that slow. The horizon is then shortened, so that it can be reached quickly.
func (h *host) sleep(span time.Duration) {
	b := h.bench
	select {
	case <-h.signal:
	default:
	}
	end := time.Now().Add(span)
	sleep := func() { h.sleepFor(span, h.signal) }
	// Only the second time tells a goroutine that polls from a machine that has stalled.
	if b.watchdog.Slow(sleep) && !time.Now().Before(end) && len(h.actions) == 0 && span >= time.Second {
		h.slowSpans++
	} else {
		h.slowSpans = 0
	}
	if h.slowSpans == 2 {
		b.pollingHorizon = min(span/pollingShare, b.horizon()).Truncate(time.Millisecond)
		b.discover(ownTimers)
	}
}

// wakeSleepers lets the goroutines that sleep at the end of a run wake, so that they can end.
func (h *host) wakeSleepers() {
	const mostWakes = 64 // A timer that sets itself again before it sends would never stop.
	h.bench.inside.Store(nil)
	began, span := time.Now(), time.Second
	for wakes := 0; wakes < mostWakes && time.Since(began) < h.bench.horizon(); wakes++ {
		h.sleep(min(span, h.bench.horizon()))
		span = h.grown(span, quickGrowth)
	}
}
