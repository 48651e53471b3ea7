package workbench

import (
	"errors"
	"slices"
	"time"
)

// How far a search goes on at random past its bound, and how long it spends on shortening what it finds.
const (
	modelRoamSteps = 2_000_000
	liveRoamSteps  = 100_000
	shortenTurns   = 200_000
)

// clockTest is what a random run does to the actors' clock.
type clockTest uint8

const (
	sameClock  clockTest = iota
	movedClock           // The run begins at another time, and time jumps where no decision says so.
	anyWait              // A fault waits for any span, since an actor may compare the time with a constant, which is in no state.
)

// randomRun is one run whose decisions are drawn from the search's seed.
type randomRun struct {
	*search
	audits bool // Its states must be among those that the search has found.
	clock  clockTest
	slow   bool // Some of its steps are slow.
	steps  int  // at most

	leaves float64 // the product of the numbers of options so far
}

// run goes on for real from a path, or from the opening if that is nil.
func (r *randomRun) run(path []stride) error {
	if path == nil {
		path = []stride{r.first()}
	}
	path, err := r.walk(path, func(b *Bench, path []stride) (*stride, error) {
		if err := r.inspect(b, path, r.audits); err != nil {
			return nil, err
		}
		next := r.draw(b, len(path))
		if next == nil && r.assumed&ownTimers == 0 && !b.host.still {
			b.lookAhead(1, horizon)
		}
		return next, nil
	})
	if err == nil && r.audits && r.clock == sameClock && r.assumed&(ownTimers|absoluteTime) == ownTimers && r.longForecasts < maxLongForecasts {
		r.longForecasts++
		return r.testForecast(path[:1+r.random.IntN(len(path))])
	}
	return err
}

func (r *randomRun) first() stride {
	s := stride{move: opening}
	s.slowly = r.slow
	if r.clock == movedClock {
		s.lag = time.Duration(r.random.Int64N(int64(horizon)))
		r.audits = r.assumed&absoluteTime == 0
	}
	return s
}

// draw returns the next step, or nil at the end of the run.
func (r *randomRun) draw(b *Bench, taken int) *stride {
	r.room = b.options(r.room, b.faults < r.maxFaults)
	options := r.room
	r.leaves *= float64(max(len(options), 1))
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
	s := &stride{move: options[r.random.IntN(len(options))].move}
	s.slowly = r.slow && r.random.IntN(2) == 0
	r.tried |= Fault(s.fault)
	if b.starting() && (s.fault != 0 || s.verb != deliver) {
		r.audits = false // The search may have had that Started arrive first.
	}
	switch {
	case r.clock == movedClock && r.assumed&(ownTimers|readsClock) == 0 && r.random.IntN(2) == 0:
		s.lag = r.randomSpan(time.Millisecond, []time.Duration{time.Second, 30 * 24 * time.Hour}[r.random.IntN(2)])
		s.at += s.lag
	case r.clock == anyWait && b.faults < r.maxFaults && b.checkable() && r.random.IntN(r.depth/2+1) == 0:
		span := min(r.randomSpan(time.Millisecond, time.Hour), b.longestWait())
		s.move, r.audits = waitOption(span, Deadline).move, false
	}
	return s
}

// roam makes random runs past the search's bound.
func (s *search) roam(steps int) error {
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

// shorten leaves steps out of the bad run, and makes slow ones prompt, for as long as it stays bad.
func (s *search) shorten() {
	end := s.turns + shortenTurns
	try := func(script []stride) bool {
		path, bad := s.followLoosely(script, len(s.bad))
		better := bad && (len(path) < len(s.bad) || countSlow(path) < countSlow(s.bad))
		if better {
			s.bad = path
		}
		return better
	}
	for improved := true; improved; {
		improved = false
		for size := len(s.bad) / 2; size > 0; size /= 2 {
			for i := 1; i+size <= len(s.bad) && s.turns < end && s.pause() == nil; i += size {
				improved = try(slices.Delete(slices.Clone(s.bad), i, i+size)) || improved
			}
		}
		for i := 0; i < len(s.bad) && s.turns < end; i++ {
			if s.bad[i].slowly {
				script := slices.Clone(s.bad)
				script[i].slowly = false
				improved = try(script) || improved
			}
		}
	}
}

func countSlow(path []stride) (n int) {
	for _, s := range path {
		if s.slowly {
			n++
		}
	}
	return n
}

// followLoosely takes those steps of a script that can be taken, and then goes on in order.
// It reports whether a check breaks within so many steps.
func (s *search) followLoosely(script []stride, steps int) (path []stride, bad bool) {
	path, script = []stride{{move: script[0].move}}, script[1:]
	path, err := s.walk(path, func(b *Bench, path []stride) (*stride, error) {
		if s.judgeLive(b, false).broken {
			return nil, errBadRun
		}
		options := b.options(nil, b.faults < s.maxFaults)
		if len(path) == steps || len(options) == 0 {
			return nil, nil
		}
		for len(script) > 0 {
			wanted := script[0].move
			script = script[1:]
			if wanted.verb == wait && wanted.fault != 0 && b.faults < s.maxFaults && b.checkable() {
				return &stride{move: wanted}, nil
			}
			for _, o := range options {
				if o.sameAs(wanted) {
					o.slowly = wanted.slowly
					return &stride{move: o.move}, nil
				}
			}
		}
		if options[0].fault != 0 {
			return nil, nil
		}
		return &stride{move: options[0].move}, nil
	})
	return path, errors.Is(err, errBadRun)
}
