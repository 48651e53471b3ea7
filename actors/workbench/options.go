package workbench

import (
	"math"
	"slices"
	"time"
)

// option is a move that can be made now.
type option struct {
	move
	index int // of its letter or its timer
}

var faultVerbs = []struct {
	fault Fault
	verb  verb
}{{Drop, drop}, {Repeat, repeat}, {Crash, crash}, {Hang, hang}, {Fail, fail}, {FailAfter, failAfter}}

// options lists the moves that can be made: first those without a fault, oldest first.
// Each may also be made slowly. It reuses the buffer that it is given.
func (b *Bench) options(buffer []option, withFaults bool) []option {
	options := buffer[:0]
	if !b.opened {
		return append(options, option{move: opening})
	}
	if c := b.anyCell(choosing); c != nil {
		for n := range int16(c.choices) {
			options = append(options, option{move: move{aim: aim{choose, n, nobody, c.id}}})
		}
		return options
	}
	for i := range b.letters {
		if (b.recording || !b.hasTwinBefore(i)) && b.deliverable(i) {
			options = append(options, b.letterOption(i, deliver, 0))
		}
	}
	idle := len(options) == 0
	for i := range b.timers {
		if b.due(i, idle) {
			options = append(options, b.timerOption(i, 0))
		}
	}
	if idle && len(b.forecast) > 0 && b.forecast[0].after <= b.soonestTimer(nobody) {
		options = append(options, waitOption(b.forecast[0].after, 0))
	}
	if !withFaults {
		return options
	}
	return b.addCrashes(b.addDelays(b.addLetterFaults(options), idle))
}

func (b *Bench) letterOption(i int, v verb, fault Fault) option {
	l := b.letters[i]
	return option{move{aim: aim{v, int16(b.nthLetter(i)), l.from, l.to}, fault: uint8(fault)}, i}
}

// timerOption fires a timer. If it is early, the clock stands still, and time passes only for the timer's owner.
func (b *Bench) timerOption(i int, fault Fault) option {
	t := b.timers[i]
	m := move{aim: aim{fire, int16(b.nthTimer(i)), nobody, t.owner}, fault: uint8(fault), future: int32(t.future)}
	if fault == 0 {
		m.span = min(t.left, horizon) // A timer may be set for centuries to mean never, which the clock cannot reach.
	}
	if t.future != 0 { // It needs an instant of its own, at which no other future times out.
		m.span = max(m.span, tick)
		m.at = b.now + m.span
	}
	return option{m, i}
}

func waitOption(span time.Duration, fault Fault) option {
	return option{move: move{aim: aim{wait, 0, nobody, nobody}, fault: uint8(fault), span: span}}
}

// due reports whether a timer can fire with no fault. Time passes only when no message can be delivered.
func (b *Bench) due(i int, idle bool) bool {
	left := b.timers[i].left
	return left == 0 || idle && left == b.soonestTimer(nobody) && (len(b.forecast) == 0 || left <= b.forecast[0].after)
}

// soonestTimer returns the time until an actor's next timer, or for nobody until anyone's.
func (w *world) soonestTimer(owner id) time.Duration {
	soonest := time.Duration(math.MaxInt64)
	for _, t := range w.timers {
		if owner == nobody || t.owner == owner {
			soonest = min(soonest, t.left)
		}
	}
	return soonest
}

func (b *Bench) addLetterFaults(options []option) []option {
	for i, l := range b.letters {
		faults := b.faultsOf(l.to) &^ l.spared &^ Deadline
		if faults == 0 || !b.receivable(i) {
			continue
		}
		if b.behind(i) {
			if faults&Reorder != 0 {
				options = append(options, b.letterOption(i, deliver, Reorder))
			}
			continue
		}
		if c := b.cells[l.to]; l.future != 0 || c.stopped || c.pause == finishing || c.foreign {
			faults &= networkFaults // It reaches no Receive that the workbench runs.
		}
		for _, f := range faultVerbs {
			if faults&f.fault != 0 {
				options = append(options, b.letterOption(i, f.verb, f.fault))
			}
		}
	}
	return options
}

// addDelays adds the ways in which time can beat a message.
func (b *Bench) addDelays(options []option, idle bool) []option {
	var spans []time.Duration
	for i, t := range b.timers {
		switch {
		case b.due(i, idle) || t.kind == hangTimer || b.faultsOf(t.owner)&Deadline == 0:
		case b.assumed&readsClock != 0: // Such an actor would notice a timer that fires before its time.
			spans = append(spans, t.left)
		case t.left == b.soonestTimer(t.owner):
			options = append(options, b.timerOption(i, Deadline))
		}
	}
	if b.assumed&(ownTimers|readsClock) == 0 || b.atRest() {
		return options
	}
	for i, e := range b.forecast {
		isNew := !slices.ContainsFunc(b.forecast[:i], func(earlier event) bool { return earlier.hash == e.hash })
		if isNew && (i > 0 || !idle || e.after > b.soonestTimer(nobody)) {
			spans = append(spans, e.after)
		}
	}
	longest := min(b.longestWait(), b.shieldedUntil())
	if b.assumed&readsClock != 0 {
		spans = append(append(spans, b.timesAhead()...), longest)
	}
	slices.Sort(spans)
	for _, span := range slices.Compact(spans) {
		if span > 0 && span <= longest {
			options = append(options, waitOption(span, Deadline))
		}
	}
	return options
}

// shieldedUntil returns the longest wait after which no timer is due that Deadline may not strike.
func (b *Bench) shieldedUntil() time.Duration {
	longest := horizon
	for _, t := range b.timers {
		if t.kind == hangTimer || b.faultsOf(t.owner)&Deadline == 0 {
			longest = min(longest, t.left-tick)
		}
	}
	return longest
}

// repeats reports whether the forecast has ended only because it is full, as it does beside a timer that repeats.
func (b *Bench) repeats() bool { return len(b.forecast) == b.forecastLength() }

// longestWait is short beside a timer that repeats, which would otherwise fill the post.
func (b *Bench) longestWait() time.Duration {
	if b.repeats() {
		return b.forecast[len(b.forecast)-1].after
	}
	return b.horizon()
}

// timesAhead returns how long it is until just after each time that an actor or a message holds.
func (w *world) timesAhead() (spans []time.Duration) {
	add := func(times []time.Duration) {
		for _, t := range times {
			if t >= w.now {
				spans = append(spans, (t - w.now + tick).Truncate(tick))
			}
		}
	}
	for _, c := range w.cells {
		if c != nil {
			add(c.times)
		}
	}
	for _, l := range w.letters {
		add(l.times)
	}
	return spans
}

func (b *Bench) addCrashes(options []option) []option {
	for _, c := range b.cells[firstActor:] {
		if c == nil || b.faultsOf(c.id)&Crash == 0 || !c.free() || c.stopped || c.suspended || c.foreign {
			continue
		}
		if !slices.ContainsFunc(b.letters, func(l *letter) bool { return l.first && l.to == c.id }) {
			options = append(options, option{move: move{aim: aim{crash, 0, nobody, c.id}, fault: uint8(Crash)}})
		}
	}
	return options
}
