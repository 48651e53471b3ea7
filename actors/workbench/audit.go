package workbench

import (
	"math"
	"slices"
)

// A search cannot see globals, closures, chance or a look at the clock.
// So it tests what it has assumed, against real runs. These are its budgets for that.
const (
	auditRuns  = 80 // with the clock moved, and as many without
	auditTurns = 6000

	waitsPerTurn = 256
	waitTurns    = 40_000

	// A program has all its runs tried if they take fewer turns than this. Closures get a larger budget, since a search cannot read them.
	wholeTreeTurns         = 40_000
	wholeTreeClosuresTurns = 200_000

	// Restorers promise to share no memory. So if they have more than a few different turns, their budgets are divided by restorersShare.
	restorersShare, fewTurns = 16, 100

	maxPromptEdges = wholeTreeTurns // A tree has at least as many turns.

	forecastTests  = 24
	furthestEvents = 2000
)

func (s *search) trustsRestorers() bool {
	return s.allRestorers && s.assumed == 0 && len(s.knownTurns) > fewTurns
}

func (s *search) budget(turns int) int {
	if s.trustsRestorers() {
		return turns / restorersShare
	}
	return turns
}

// usualLength is how long an audit's run may be. It is long enough for a cycle to repeat twice.
func (s *search) usualLength() int { return 2*s.depth + 8 }

// audit makes real runs that merge nothing, and tests that none leaves the states which the search has found.
func (s *search) audit() error {
	if err := s.rehearseByReplay(); err != nil {
		return err
	}
	if err := s.testForecasts(); err != nil {
		return err
	}
	turns, treeBudget := s.budget(auditTurns), s.budget(wholeTreeTurns)
	if s.assumed&unrestorable != 0 {
		turns += s.turns / 8
	}
	if s.hasClosures {
		treeBudget = wholeTreeClosuresTurns
	}
	err := s.auditAtRandom(turns/2, false)
	if err == nil && s.assumed&unmerged == 0 && s.wholeTreeFits(treeBudget) {
		err = s.auditWholeTree(treeBudget)
	}
	if err == nil && !s.trustsRestorers() {
		err = s.auditAtRandom(turns/2, true)
	}
	if err == nil && s.assumed&readsClock != 0 && s.maxFaults > 0 {
		err = s.auditWaits()
	}
	return err
}

// auditAtRandom makes random runs.
func (s *search) auditAtRandom(turns int, movesClock bool) error {
	for run, end := 0, s.turns+turns; run < auditRuns && (run == 0 || s.turns < end); run++ {
		// Every second run has slow steps. Half of those begin at a turn chosen from all that are known,
		// since a rare one would seldom be met from the opening. A few go on for as long as a run may.
		r := &randomRun{search: s, audits: true, movesClock: movesClock, slow: run%2 == 1, steps: s.usualLength()}
		var path []pathStep
		if run%4 == 1 && !movesClock && len(s.knownTurns) > 0 {
			path = s.pathFrom(s.knownTurns[s.random.IntN(len(s.knownTurns))].origin)
		} else if run%16 == 15 {
			r.steps = MaxSteps
		}
		if err := r.run(path); err != nil {
			return err
		}
	}
	return nil
}

// wholeTreeFits counts the runs that have no slow step, and reports whether replaying each would take at most so many turns.
func (s *search) wholeTreeFits(turns int) bool {
	if len(s.promptEdges) > maxPromptEdges {
		return false
	}
	ways, total := make([]float64, len(s.nodes)), 1.0 // The runs of the length in hand, by where they end.
	ways[0] = 1
	for length := range s.usualLength() {
		longer, goesOn := make([]float64, len(ways)), make([]bool, len(ways))
		for _, edge := range s.promptEdges {
			if goesOn[edge.from] { // The first move from a state continues a replay, and each other one needs its own.
				total += ways[edge.from] * float64(s.openingTurns+length)
			}
			longer[edge.to], goesOn[edge.from] = longer[edge.to]+ways[edge.from], true
			total += ways[edge.from]
		}
		if total > float64(turns) {
			return false
		}
		ways = longer
	}
	return true
}

// auditWaits lets a fault wait for spans that the search has not tried, just before each known turn.
// An actor may compare the time with a constant, which is in no state.
func (s *search) auditWaits() error {
	var origins []origin
	for _, step := range s.firstSteps {
		path := s.pathFrom(step.origin)
		if step.from != 0 && count(path, func(p pathStep) bool { return p.fault != 0 }) < s.maxFaults {
			origins = append(origins, step.origin)
		}
	}
	for run, end := 0, s.turns+waitTurns; run < waitsPerTurn*len(origins) && s.turns < end; run++ {
		// Multiples of the golden ratio spread evenly, however few of them there is time for.
		_, share := math.Modf(float64(run/len(origins)) * math.Phi)
		o := origins[run%len(origins)]
		path := s.pathTo(o.from)
		r := &randomRun{search: s, steps: len(path) + s.depth, waitShare: &share, after: o.move}
		if err := r.run(path); err != nil {
			return err
		}
	}
	return nil
}

// auditWholeTree makes every run that has no slow step, depth first.
func (s *search) auditWholeTree(budget int) error {
	untried := [][]pathStep{{{move: opening}}}
	for end := s.turns + 2*budget; len(untried) > 0 && s.turns < end; {
		start := untried[len(untried)-1]
		untried = untried[:len(untried)-1]
		_, err := s.walk(start, func(b *Bench, path []pathStep) (*pathStep, error) {
			if err := s.inspect(b, path, true); err != nil || len(path) > s.usualLength() {
				return nil, err
			}
			options := b.options(nil, b.faults < s.maxFaults)
			if len(options) == 0 {
				return nil, nil
			}
			for _, o := range options[1:] {
				untried = append(untried, append(slices.Clone(path), pathStep{move: o.move}))
			}
			return &pathStep{move: options[0].move}, nil
		})
		if err != nil {
			return err
		}
	}
	s.triedAll = len(untried) == 0
	return nil
}

// inspect makes the checks on a state of a real run. If it must be known, that is tested too.
func (s *search) inspect(b *Bench, path []pathStep, mustBeKnown bool) error {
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
		return &divergence{path: path, real: true, broken: f.broken}
	}
	return nil
}

func hasLag(path []pathStep) bool {
	return slices.ContainsFunc(path, func(s pathStep) bool { return s.lag > 0 })
}

// testForecasts looks much further ahead from some of the states in which a timer repeats.
// A new kind of event there is a timer that the forecasts have missed behind that one.
func (s *search) testForecasts() error {
	for i := 0; i < len(s.repeating); i += 1 + len(s.repeating)/forecastTests {
		err := s.live(s.pathTo(s.repeating[i]), func(b *Bench) error {
			b.lookAhead(furthestEvents, horizon)
			return s.testForecast(b.forecast)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) testForecast(events []event) error {
	kinds := map[uint64]bool{}
	for i, e := range events {
		switch {
		case kinds[e.hash] || i < s.forecastLength():
		case i < longForecast:
			s.longerForecast = i + shortForecast
			return errNewTrait
		default: // No run is long enough to get there, so no state may be taken for an earlier one.
			s.found |= absoluteTime
		}
		kinds[e.hash] = true
		if i < s.forecastLength() || i < longForecast && s.assumed&readsClock != 0 {
			s.longestWait = max(s.longestWait, e.after)
		}
	}
	return s.pause()
}
