package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/graph"
)

// DefaultStates bounds a search that sets no bound of its own.
const DefaultStates = 1_000_000

// A search also stops when its replays have taken this many turns for each state of its bound,
// or when this many of them have left a goroutine blocked, since those stay in memory.
const (
	turnsPerState = 30
	maxLeaks      = 50_000
)

// Options shape a search.
type Options struct {
	// Faults is the most that one run may have, or 0 for one. They are of the kinds that the program
	// admits, and [Deadline]. It is an error to set it for a program that never calls [Bench.Admit].
	Faults int
	// NoFaults tries none, so that no timeout ever beats its answer.
	NoFaults bool
	// States is the bound, or 0 for [DefaultStates].
	States int
	// Unreduced tries every run in full, and merges no states. A search does so by itself where it finds that it must.
	Unreduced bool
	// Progress is called now and then, with the states so far and the length of the runs to them.
	Progress func(states, steps int)
}

// Search tries every order in which a program's messages can arrive, with up to
// some number of faults. It goes breadth first, and past its bound it makes random runs.
// The end of ctx stops it after the run in hand. It returns an error for a program that it cannot follow.
func Search(ctx context.Context, program Program, options Options) (Result, error) {
	if options.Faults < 0 || options.States < 0 {
		return Result{}, errors.New("a search's faults and states cannot be negative")
	}
	if options.Faults > 0 && options.NoFaults {
		return Result{}, errors.New("a search cannot have both Faults and NoFaults")
	}
	// A context makes its channel when it is first asked for it. If an actor did that, the
	// channel would belong to one replay's bubble, and Go would end the process in the next.
	ctx.Done()
	var assumed traits
	var longerForecast int
	if options.Unreduced {
		assumed = unmerged
	}
	for {
		s := newSearch(program, options, assumed.complete(), ctx.Err)
		s.longerForecast = longerForecast
		result, err := s.attempt()
		if !errors.Is(err, errNewTrait) {
			return result, err
		}
		assumed, longerForecast = assumed|s.found, s.longerForecast
	}
}

// These end an attempt early.
var (
	errNewTrait = errors.New("the program has a trait that the search does not cope with")
	errBadRun   = errors.New("a run breaks a check")
	errBound    = errors.New("the search has met its bound")
)

// search is one attempt, under one set of assumed traits.
type search struct {
	runner
	Options
	stopped   func() error
	maxFaults int
	random    *rand.Rand

	// model repeats the turns that are remembered. If it restores, it also runs the others for real.
	model        *Bench
	unopened     *world // before the opening
	allRestorers bool   // All actors are Restorers.

	exploring bool // It is going breadth first.
	nodes     []node
	seen      map[uint64]int32
	next      []entry            // the level being found
	depth     int                // of the level being expanded
	passing   int                // nodes that are only on the way to a state, and do not count as one
	checked   map[uint64]finding // by the actors' hashes
	buffer    []option

	graph   graph.Graph
	labels  []move                        // of the graph's edges, if the program has a check of Eventually
	waiters map[id][]int32                // the nodes in which each actor is blocked
	reached uint64                        // the goals that hold in some state
	tried   Fault                         // the kinds that some run has had
	reports struct{ expanded, turns int } // at the last call of Progress

	openingTurns int           // that a replay takes before its first decision
	promptEdges  []edge        // the moves that are not slow, while they are few
	firstSteps   []firstStep   // the replays that have had a new turn
	repeating    []int32       // the nodes in which a timer repeats
	longestWait  time.Duration // that the audit could try beside such a timer
	triedAll     bool          // The audit has made every run.

	bad      []pathStep // a run that breaks a check
	shortest bool
	livelock *Verdict // if what it breaks is that there is no way on
}

func newSearch(program Program, options Options, assumed traits, stopped func() error) *search {
	s := &search{
		runner: runner{program: program, names: newNames(), assumed: assumed, memo: map[turnKey]*outcome{}}, Options: options, stopped: stopped,
		maxFaults: cmp.Or(options.Faults, 1), random: rand.New(rand.NewPCG(1, 1)),
		seen: map[uint64]int32{}, checked: map[uint64]finding{}, waiters: map[id][]int32{},
	}
	s.States = cmp.Or(options.States, DefaultStates)
	if options.NoFaults {
		s.maxFaults = 0
	}
	return s
}

func (s *search) states() int { return max(len(s.nodes)-s.passing, 0) }

func (s *search) attempt() (Result, error) {
	stuck, err := s.watch(func() error { return s.diagnose(s.run()) })
	if stuck != nil {
		s.bad, s.shortest, err = s.path, s.exploring, errBadRun
		if s.path == nil {
			s.bad = s.pathFrom(s.origin)
		}
	}
	result := s.result()
	switch {
	case errors.Is(err, errBadRun):
		return s.explain(result)
	case errors.Is(err, errBound):
		result.interrupted = s.stopped() != nil
		return result, nil
	case err != nil:
		return result, err
	}
	for name := range s.model.admitted {
		if _, spawned := s.names.ids[name]; name != "" && !spawned {
			return result, fmt.Errorf("faults are admitted for %q, but no run has an actor of that name", name)
		}
	}
	result.Broken = s.unreachedGoal()
	result.Complete, result.Holds, result.unreached = true, result.Broken == nil, result.Broken != nil
	if result.unreached {
		return s.explainUnreached(result)
	}
	return result, nil
}

// run returns nil if the search is complete, and no run breaks a check.
func (s *search) run() error {
	err := s.searchModel()
	if err == nil {
		err = s.audit()
	}
	if errors.Is(err, errBound) && s.assumed&unrestorable != 0 {
		err = cmp.Or(s.searchAtRandom(liveRandomTurns), err)
	}
	if err == nil || errors.Is(err, errBound) {
		err = cmp.Or(s.findLivelock(), err)
	}
	if errors.Is(err, errBadRun) && s.livelock == nil {
		return s.confirm()
	}
	return err
}

// searchModel makes the model, and searches it. One that restores stays in its bubble for all of that.
func (s *search) searchModel() error {
	restoring := s.assumed&unrestorable == 0
	s.learning = true
	defer func() { s.learning = false }()
	err := s.open(nil, restoring, func(b *Bench) error {
		if s.Faults > 0 && len(b.admitted) == 0 {
			return errNothingAdmitted
		}
		s.model, s.unopened, s.allRestorers = b, b.clone(), b.host.hasOnlyRestorers()
		s.openingTurns = s.turns + len(b.letters)
		if !restoring {
			return nil
		}
		err := s.explore()
		if err == nil || errors.Is(err, errBound) {
			err = cmp.Or(s.rehearse(), err)
		}
		if errors.Is(err, errBound) {
			err = cmp.Or(s.searchAtRandom(modelRandomSteps), err)
		}
		return err
	})
	if err != nil || restoring {
		return err
	}
	s.model = &Bench{runner: &s.runner, rules: s.model.rules}
	return s.explore()
}

var errNothingAdmitted = errors.New("Options.Faults is set, but the program admits none: call Admit, or leave Faults out")

// Progress is called after so many nodes or so many turns, which take about as long.
const nodesBetweenReports, turnsBetweenReports = 512, 256

// pause gives the caller its turn. It returns an error if the search must not go on.
func (s *search) pause() error {
	if s.hasNewTrait() {
		return errNewTrait
	}
	if s.stopped() != nil || s.watchdog.Leaks > maxLeaks {
		return errBound
	}
	s.reports.expanded++
	if s.reports.expanded > 1 && s.reports.expanded < nodesBetweenReports && s.turns < s.reports.turns+turnsBetweenReports {
		return nil
	}
	s.reports.expanded, s.reports.turns = 1, s.turns
	if s.Progress == nil {
		return nil
	}
	return s.watchdog.Outside(func() { s.Progress(s.states(), s.depth) })
}

// explain replays the bad run, to tell it. That also shows that it is one.
func (s *search) explain(result Result) (Result, error) {
	var decisions []Decision
	for _, step := range s.bad {
		if step.verb != open || step.slowly {
			decisions = append(decisions, s.names.decision(step.move, ""))
		}
	}
	trace, err := Replay(s.program, decisions...)
	if err != nil {
		return result, err
	}
	result.Broken = firstBroken(trace.Last().Checks)
	if result.Broken == nil && s.livelock != nil {
		result.Broken = s.livelock
		result.Broken.Detail += goalDetail(trace, s.livelock.Name)
	}
	if result.Broken == nil {
		return result, fmt.Errorf("a check broke at step %d, but not when the run was replayed. %s", len(decisions), chanceAdvice)
	}
	result.Remarks = nil // They are about what may have been missed.
	result.Run, result.Trace, result.Shortest = append([]Decision{}, trace.Decisions()...), trace, s.shortest
	return result, nil
}

// explainUnreached adds what the check itself says, in the opening.
func (s *search) explainUnreached(result Result) (Result, error) {
	trace, err := Replay(s.program)
	if err != nil {
		return Result{}, err
	}
	result.Broken.Detail += goalDetail(trace, result.Broken.Name)
	result.Run, result.Trace = []Decision{}, trace
	return result, nil
}

// goalDetail returns why a goal does not hold at the end of a trace, in brackets.
func goalDetail(trace *Trace, name string) string {
	for _, v := range trace.Last().Checks {
		if v.Name == name && v.Detail != "" {
			return " (" + v.Detail + ")"
		}
	}
	return ""
}
