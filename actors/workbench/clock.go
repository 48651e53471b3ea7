package workbench

import (
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

const (
	tick = time.Microsecond // Waits are whole ticks.
	// A timer that an actor sets for itself is seen only if it is due within the horizon.
	horizon    = 365 * 24 * time.Hour
	maxRunTime = 200 * horizon // The bubble's clock ends after 262 years.

	forecastEvents = 24
	// Time passes in spans that grow by these factors. A goroutine that wakes for ever then meets the
	// watchdog in a span that soon ends. The finer one also tells when a timer has written to an actor's fields.
	quickGrowth = 32
	fineGrowth  = 4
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

// passUntil moves the actors' clock, and returns what that has woken.
func (h *host) passUntil(until time.Duration) *outcome {
	h.sync()
	h.bench.inside.Store(nil)
	h.bench.watchdog.Sleep(until-time.Since(h.began), nil)
	o := h.collect(nil)
	if o.happened() {
		h.bench.discover(ownTimers)
	}
	return o
}

func (o *outcome) happened() bool { return len(o.cells) > 0 || len(o.effects) > 0 }

// lookAhead lets time pass, and sets the world's forecast to the first events.
// It leaves the rest of the world as it is, so the run cannot go on from there.
func (b *Bench) lookAhead(events int, limit time.Duration) {
	h := b.host
	h.sync()
	b.inside.Store(nil)
	b.forecast = nil
	for start := time.Since(h.began); len(b.forecast) < events; {
		o := h.nextEvent(start+min(b.soonestTimer(nobody), limit), start+limit, b.assumed&ownTimers != 0 && len(b.forecast) == 0)
		if o == nil {
			h.still = limit == horizon
			return
		}
		b.turns++
		b.discover(ownTimers)
		b.forecast, h.stirred = append(b.forecast, event{time.Since(h.began) - start, o.hash}), true
	}
}

// nextEvent sleeps until something happens, and then to the end of that tick. It returns nil
// if nothing does before the limit. It always looks at the mark, so that it can tell what comes before that.
func (h *host) nextEvent(mark, limit time.Duration, fine bool) *outcome {
	span, growth := time.Second, time.Duration(quickGrowth)
	if fine {
		span, growth = time.Millisecond, fineGrowth
	}
	for now := time.Since(h.began); now < limit; span = min(span, horizon/growth) * growth {
		until := min(now+span, limit)
		if fine && now < mark {
			until = min(until, mark)
		}
		select {
		case <-h.signal:
		default:
		}
		h.bench.watchdog.Sleep(until-now, h.signal)
		slept := time.Since(h.began) - now
		if slept%tick != 0 && now+slept < until {
			h.bench.watchdog.Sleep(min(tick-slept%tick, limit-now-slept), nil)
		}
		woken := now+slept < until || len(h.actions) > 0
		now = time.Since(h.began)
		if !woken && !fine && now < limit {
			continue
		}
		o := h.collect(nil)
		if o.happened() {
			return o
		}
	}
	return nil
}
