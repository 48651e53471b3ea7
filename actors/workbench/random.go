package workbench

import (
	"errors"
	"math"
	"slices"
	"time"
)

// How far a search goes on at random past its bound.
const (
	modelRandomSteps = 2_000_000
	liveRandomTurns  = 100_000
)

// randomRun is one run whose decisions are drawn from the search's seed.
type randomRun struct {
	*search
	audits     bool // Its states must be among those that the search has found.
	movesClock bool // It begins at another time, and time jumps where no decision says so.
	slow       bool // Some of its steps are slow.
	steps      int  // at most

	// If waitShare is set, the run first waits, and then makes the move after.
	// A share of 0 is the shortest wait and 1 the longest, on a logarithmic scale.
	waitShare *float64
	after     move
}

// run goes on for real from a path, or from the opening if that is nil.
func (r *randomRun) run(path []pathStep) error {
	if path == nil {
		path = []pathStep{r.first()}
	}
	_, err := r.walk(path, func(b *Bench, path []pathStep) (*pathStep, error) {
		if err := r.inspect(b, path, r.audits); err != nil {
			return nil, err
		}
		next := r.draw(b, len(path))
		if next == nil && r.assumed&ownTimers == 0 && !b.host.quietAhead {
			b.lookAhead(1, horizon)
		}
		return next, nil
	})
	return err
}

func (r *randomRun) first() pathStep {
	s := pathStep{move: opening}
	s.slowly = r.slow
	if r.movesClock {
		s.lag = r.anyTimeOfDay()
		r.audits = r.assumed&absoluteTime == 0
	}
	return s
}

// draw returns the next step, or nil at the end of the run.
func (r *randomRun) draw(b *Bench, taken int) *pathStep {
	r.buffer = b.options(r.buffer, b.faults < r.maxFaults)
	options := r.buffer
	if r.waitShare != nil && b.anyCell(choosing) == nil && b.shieldedUntil() > 0 && b.faults < r.maxFaults {
		return r.wait(b)
	}
	if i := slices.IndexFunc(options, func(o option) bool { return o.sameAs(r.after) }); i >= 0 {
		r.after = opening
		return &pathStep{move: options[i].move}
	}
	faulty := slices.IndexFunc(options, func(o option) bool { return o.fault != 0 })
	// A state has far more faults than other moves, so an even draw would spend them all at the start.
	if faulty > 0 && r.random.IntN(r.depth/2+2) == 0 {
		options = options[faulty:]
	} else if faulty > 0 {
		options = options[:faulty]
	}
	if len(options) == 0 || taken >= r.steps {
		return nil
	}
	s := &pathStep{move: options[r.random.IntN(len(options))].move}
	s.slowly = r.slow && r.random.IntN(2) == 0
	r.tried |= Fault(s.fault)
	if b.starting() && (s.fault != 0 || s.verb != deliver) {
		r.audits = false // The search may have had that Started arrive first.
	}
	if r.movesClock && r.mayJump() && r.random.IntN(2) == 0 {
		s.lag = r.anyJump()
		s.at += s.lag
	}
	return s
}

func (r *randomRun) wait(b *Bench) *pathStep {
	longest := min(time.Hour, b.horizon())
	if b.repeats() { // One run can afford a longer wait than the search, which must then deliver in every order.
		longest = b.longestWait() / time.Duration(len(b.forecast)) * longForecast
	}
	longest = min(longest, b.shieldedUntil())
	span := spanBetween(min(time.Millisecond, longest), longest, *r.waitShare)
	r.waitShare = nil
	return &pathStep{move: waitOption(span, Deadline).move}
}

func (s *search) anyTimeOfDay() time.Duration { return time.Duration(s.random.Int64N(int64(horizon))) }

// mayJump reports whether the search assumes that time can pass and change nothing.
func (s *search) mayJump() bool { return s.assumed&(ownTimers|readsClock) == 0 }

// anyJump is as often under a second, where most timeouts lie, as up to a month.
func (s *search) anyJump() time.Duration {
	if s.random.IntN(2) == 0 {
		return spanBetween(time.Millisecond, time.Second, s.random.Float64())
	}
	return spanBetween(time.Second, month, s.random.Float64())
}

const month = 30 * 24 * time.Hour

// spanBetween returns whole ticks, at some share of the orders of magnitude between two spans.
func spanBetween(least, most time.Duration, share float64) time.Duration {
	factor := math.Pow(float64(most)/float64(least), share)
	return max(time.Duration(float64(least)*factor).Truncate(tick), tick)
}

// searchAtRandom makes random runs past the search's bound.
func (s *search) searchAtRandom(steps int) error {
	for run, end := 0, s.turns+steps; s.turns < end; run++ {
		r := &randomRun{search: s, slow: run%4 == 3, steps: min(s.depth<<(run%8)+16, MaxSteps)}
		var err error
		if s.model.restoring {
			err = r.runModel(&end)
		} else {
			err = r.run(nil)
			end--
		}
		if _, tooLarge := errors.AsType[limitError](err); err != nil && !tooLarge {
			return err
		}
	}
	return nil
}

// runModel is run on a model that restores, which is many times faster. Each step is taken off a budget.
func (r *randomRun) runModel(budget *int) error {
	b := r.model
	b.copyFrom(r.unopened)
	b.err, r.path = nil, nil
	for next := new(r.first()); next != nil; next = r.draw(b, len(r.path)) {
		*budget--
		r.path = append(r.path, *next)
		b.step(next.move)
		if b.err != nil {
			return b.err
		}
		f, err := r.check(arrival{Bench: b})
		if err == nil && f.broken {
			r.bad, err = r.path, errBadRun
		}
		if err != nil {
			return err
		}
	}
	return r.pause()
}
