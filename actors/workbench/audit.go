package workbench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// A search cannot see globals, closures, chance or a look at the clock. So it tests what it
// has assumed, against real runs. These are its budgets for that, mostly in turns of real code.
const (
	rehearsalTurns = 4000
	auditTurns     = 6000
	wholeTreeTurns = 40_000 // A program whose runs take fewer has all of them tried.
	diagnosisTurns = 10_000

	auditRuns = 150
	// Turns that cannot be rehearsed have only the audit's runs in which to show chance.
	unrehearsedRuns = 600
	// Restorers give their word that they keep to themselves.
	vouchedShare = 8

	longForecast     = 4000 // events
	maxLongForecasts = 4
)

func (s *search) budget(turns int) int {
	if s.vouched && s.assumed == 0 {
		return turns / vouchedShare
	}
	return turns
}

func (h *host) allRestorers() bool {
	return !slices.ContainsFunc(h.mailboxes[firstActor:], func(m *mailbox) bool { return m != nil && !m.isRestorer() })
}

// rehearse runs each remembered turn again, many times if there are few, and lets time pass in between.
func (s *search) rehearse() error {
	b := s.model
	turns := s.knownTurns
	if s.vouched {
		turns = turns[:min(len(turns), s.budget(rehearsalTurns))]
	}
	s.skimming = true
	defer func() { s.skimming = false }()
	for round := range max(s.budget(rehearsalTurns)/max(len(turns), 1), 1) {
		b.copyFrom(s.unopened)
		if round < 2 {
			b.lookAhead(1, horizon)
		}
		for _, t := range turns {
			if err := s.pause(); err != nil {
				return err
			}
			s.origin = t.origin
			b.setCell(t.cell)
			if b.host.perform(t.stimulus).hash != t.hash {
				return &divergence{path: s.pathFrom(t.origin)}
			}
		}
	}
	return s.pause()
}

// audit makes real runs that merge nothing, and tests that none leaves the states which the search has found.
func (s *search) audit() error {
	runs := max(auditRuns, 2*len(s.knownTurns))
	if s.assumed&unrestorable != 0 {
		runs = max(runs, unrehearsedRuns)
	}
	budget := s.budget(auditTurns)
	if s.assumed&unrestorable != 0 {
		budget += s.turns / 4
	}
	treeTurns, err := s.auditAtRandom(runs/2, budget/2, sameClock)
	if err == nil && treeTurns <= float64(s.budget(wholeTreeTurns)) && s.assumed&unmerged == 0 {
		err = s.auditWholeTree()
	}
	if err == nil {
		_, err = s.auditAtRandom(runs/2, budget/2, movedClock)
	}
	if err == nil && s.assumed&readsClock != 0 && s.maxFaults > 0 {
		_, err = s.auditAtRandom(2*runs, 2*budget, anyWait)
	}
	return err
}

// auditAtRandom makes random runs. From how they branch it estimates the turns that all runs would take.
func (s *search) auditAtRandom(runs, budget int, clock clockTest) (treeTurns float64, err error) {
	estimates := 0
	for run, end := 0, s.turns+budget; run < runs && (run == 0 || s.turns < end); run++ {
		r := &randomRun{search: s, audits: true, clock: clock, slow: run%2 == 1, steps: 2*s.depth + 8, leaves: 1}
		var path []stride
		if run%4 == 1 && clock == sameClock { // A rare turn would seldom be met from the opening.
			path = s.pathToRareTurn()
		} else if run%16 == 15 {
			r.steps = MaxSteps
		}
		before := s.turns
		if err := r.run(path); err != nil {
			return 0, err
		}
		if !r.slow {
			treeTurns, estimates = treeTurns+r.leaves*float64(s.turns-before), estimates+1
		}
	}
	return treeTurns / float64(estimates), nil
}

func (s *search) pathToRareTurn() []stride {
	if len(s.knownTurns) > 0 {
		return s.pathFrom(s.knownTurns[s.random.IntN(len(s.knownTurns))].origin)
	}
	return s.pathTo(1 + s.random.Int32N(int32(len(s.nodes)-1)))
}

// auditWholeTree makes every run that has no slow step, depth first.
func (s *search) auditWholeTree() error {
	untried := [][]stride{{{move: opening}}}
	for end := s.turns + 2*wholeTreeTurns; len(untried) > 0 && s.turns < end; {
		start := untried[len(untried)-1]
		untried = untried[:len(untried)-1]
		_, err := s.walk(start, func(b *Bench, path []stride) (*stride, error) {
			if err := s.inspect(b, path, true); err != nil || len(path) > 2*s.depth {
				return nil, err
			}
			options := b.options(nil, b.faults < s.maxFaults)
			if len(options) == 0 {
				return nil, nil
			}
			for _, o := range options[1:] {
				untried = append(untried, append(slices.Clone(path), stride{move: o.move}))
			}
			return &stride{move: options[0].move}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// inspect makes the checks on a state of a real run. If it must be known, that is tested too.
func (s *search) inspect(b *Bench, path []stride, mustBeKnown bool) error {
	f := s.judgeLive(b, false)
	s.reached |= f.goals
	if err := s.pause(); err != nil {
		return err
	}
	if f.broken && !hasLag(path) {
		s.bad = path
		return errBadRun
	}
	number, known := s.seen[arrival{Bench: b, hash: path[len(path)-1].hash}.key()]
	known = known && (s.nodes[number].goals == f.goals || s.assumed&unmerged != 0)
	if f.broken || mustBeKnown && !known && !b.starting() {
		return &divergence{path: path, real: true}
	}
	return nil
}

func hasLag(path []stride) bool {
	return slices.ContainsFunc(path, func(s stride) bool { return s.lag > 0 })
}

// testForecast looks much further ahead than a state does. A new kind of event there
// is a timer that the forecasts have missed behind one that repeats.
func (s *search) testForecast(path []stride) error {
	return s.live(path, func(b *Bench) error {
		b.lookAhead(longForecast, horizon)
		near := b.forecast[:min(len(b.forecast), forecastEvents)]
		for _, e := range b.forecast[len(near):] {
			if !slices.ContainsFunc(near, func(other event) bool { return other.hash == e.hash }) {
				b.discover(absoluteTime)
			}
		}
		return s.pause()
	})
}

// confirm makes sure that the bad run is a real one, and shortens it if it was found at random.
func (s *search) confirm() error {
	var f finding
	err := s.live(s.bad, func(b *Bench) error {
		f = s.judgeLive(b, true)
		return nil
	})
	switch {
	case err != nil:
		return err
	case s.surprised():
		return errSurprised
	case !f.broken && s.assumed&entangled == 0:
		return &divergence{path: s.bad}
	case !s.shortest:
		s.shorten()
	}
	return errBadRun
}

// diagnose finds out why a run has not gone as the search expected. If the same run
// goes the same way every time, the search has assumed too much. Otherwise it is chance.
func (s *search) diagnose(err error) error {
	d, diverged := errors.AsType[*divergence](err)
	switch {
	case s.surprised():
		return errSurprised
	case !diverged && err != nil && s.assumed == 0 && s.model != nil && !errors.Is(err, errBadRun) && !errors.Is(err, errBound):
		s.found |= unrestorable // The error may come from a state that was restored only in part.
		return errSurprised
	case !diverged:
		return err
	}
	path := slices.Clone(d.path)
	if !d.real && s.assumed&entangled == 0 { // Its hashes come from memory.
		for i := range path {
			path[i].hash = 0
		}
	} else if !d.real {
		return d
	}
	for end := s.turns + s.budget(diagnosisTurns); s.turns < end; s.turns++ {
		err := s.live(path, func(*Bench) error { return nil })
		if stuck, ok := errors.AsType[*divergence](err); ok && path[stuck.step()].hash == 0 {
			path = path[:stuck.step()] // The search has taken a step that the real run does not have.
		} else if err != nil {
			return err
		}
	}
	switch {
	case !hasLag(path):
		s.found |= s.assumed.next()
	case s.assumed&absoluteTime == 0:
		s.found |= absoluteTime
	default:
		return fmt.Errorf("a check breaks at step %d only if the run begins at another time of day, which is chance: "+
			"call workbench.Choose where an actor takes the clock for a seed or a lottery", len(path)-1)
	}
	if !s.surprised() {
		return &divergence{path: path, decision: s.names.decision(path[len(path)-1].move, "")}
	}
	return errSurprised
}

// randomSpan returns whole ticks, spread evenly over the orders of magnitude between two spans.
func (s *search) randomSpan(least, most time.Duration) time.Duration {
	factor := math.Pow(float64(most)/float64(least), s.random.Float64())
	return time.Duration(float64(least) * factor).Truncate(tick)
}
