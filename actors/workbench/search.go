package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// DefaultStates bounds a search that sets no bound of its own.
const DefaultStates = 1_000_000

// Options shape a search.
type Options struct {
	// Faults is the most that one run may have, of the kinds that the program admits.
	Faults int
	// States is the bound, or 0 for [DefaultStates].
	States int
	// Unreduced tries every run in full, merging and skipping nothing. It is for
	// small programs whose actors share a variable through closures or globals.
	Unreduced bool
	// Progress is called now and then, with the states so far and the length of the runs to them.
	Progress func(states, steps int)
}

// Result is what a search found.
type Result struct {
	// Holds says that the search was complete, and that no run breaks a check.
	Holds bool `json:"holds"`
	// Complete says that every run was tried. It is false after a bound, and after a bad run.
	Complete bool `json:"complete"`
	States   int  `json:"states"`
	// Broken is a check that Run breaks at its last step, and no shorter run breaks any.
	// Or else it says that from there the actors go round for ever.
	Broken *Verdict   `json:"broken,omitempty"`
	Run    []Decision `json:"run,omitzero"`
	Trace  *Trace     `json:"-"`
}

// String says what was found, and tells a bad run.
func (r Result) String() string {
	switch {
	case r.Broken != nil:
		text := fmt.Sprintf("%v\nStep %d breaks %q: %s.", r.Trace, len(r.Run), r.Broken.Name, r.Broken.Detail)
		if r.Trace != nil && r.Trace.Broken() != nil {
			text += fmt.Sprintf("\nNo shorter run breaks a check (%d states searched).", r.States)
		}
		return text
	case r.Holds:
		return fmt.Sprintf("Every check holds. The search was complete, with %d states.", r.States)
	default:
		return fmt.Sprintf("The search was not complete: it stopped at its bound, after %d states. None of those breaks a check.", r.States)
	}
}

// Search tries every order in which a program's messages can arrive, with up to
// some number of faults. It goes breadth first, so a bad run that it finds is a
// shortest one. The end of ctx is a bound like any other.
func Search(ctx context.Context, program Program, options Options) (Result, error) {
	if options.Faults < 0 || options.States < 0 {
		return Result{}, errors.New("a search's faults and states cannot be negative")
	}
	options.States = cmp.Or(options.States, DefaultStates)
	s := &search{program: program, Options: options, admitted: map[string]bool{}}
	stuck, err := watch(func(w *watchdog) error {
		s.watchdog = w
		defer s.closeBench()
		s.latest = &node{hash: s.reopen().hash()}
		for name := range s.bench.admitted {
			if name != "" && s.bench.named[name] == nil {
				s.admitted[name] = false
			}
		}
		if err := s.run(ctx); err != nil || !s.complete {
			return err
		}
		return s.findTrap(ctx)
	})
	result := Result{States: s.states, Broken: cmp.Or(stuck, s.broken)}
	switch {
	case err != nil:
		return result, err
	case result.Broken != nil:
		return s.explain(result)
	}
	for name, spawned := range s.admitted {
		if s.complete && !spawned {
			return result, fmt.Errorf("faults are admitted for %q, but no run has an actor of that name", name)
		}
	}
	result.Holds, result.Complete = s.complete, s.complete
	return result, nil
}

type search struct {
	Options
	program  Program
	watchdog *watchdog
	bench    *Bench
	admitted map[string]bool // whether each name given to Admit has been an actor's

	seen   map[uint64]uint64 // for each state, the one that its first move without a fault leads to
	turns  []*node           // the states from which that move leads no further from the opening
	states int
	next   []*entry          // the level being found
	merged map[uint64]*entry // the same, by hash

	latest   *node // being reached or checked
	broken   *Verdict
	trapped  bool // what is broken is that there is no way on
	complete bool
	enough   func(*Bench) bool // ends a search for a way on
	ended    bool
}

// entry is a state whose moves are yet to be tried.
type entry struct {
	*node
	snapshot *snapshot
	// asleep are the moves that need not be tried here. Each was tried in an
	// earlier state and commutes with all since, so it leads nowhere new.
	asleep []tried
}

type tried struct {
	move      move
	footprint uint64
}

// run searches from the latest state, which the bench is in.
func (s *search) run(ctx context.Context) error {
	s.seen, s.merged = map[uint64]uint64{}, map[uint64]*entry{}
	if err := s.arrive(nil); err != nil || s.ended {
		return err
	}
	for steps, expanded := 0, 0; len(s.next) > 0; steps++ {
		level := s.next
		s.next, s.merged = nil, map[uint64]*entry{}
		for i, e := range level {
			if expanded++; s.Progress != nil && expanded%64 == 0 {
				s.Progress(s.states, steps)
			}
			if s.states >= s.States || steps == MaxSteps || ctx.Err() != nil {
				return nil
			}
			if err := s.expand(e); err != nil || s.ended {
				return err
			}
			level[i] = nil
		}
	}
	s.complete = true
	return nil
}

// expand tries each move from a state.
func (s *search) expand(e *entry) error {
	if err := s.goTo(e); err != nil {
		return err
	}
	asleep, moved := e.asleep, false
	for i, o := range s.bench.options(s.bench.faults < s.Faults) {
		isFirst := i == 0 && !o.fault // findTrap needs to know where that leads
		if !isFirst && slices.ContainsFunc(e.asleep, func(t tried) bool { return t.move == o.move }) {
			continue
		}
		if moved {
			if err := s.goTo(e); err != nil {
				return err
			}
		}
		if !s.bench.fits(o) { // the replay has sent the same messages in another order
			return &divergence{len(e.path()) - 1, e.option.move}
		}
		s.latest, moved = &node{parent: e.node, option: o}, true
		s.bench.step(o)
		s.latest.hash = s.bench.hash()
		footprint := s.bench.touched
		if err := s.arrive(commuting(asleep, footprint)); err != nil || s.ended {
			return err
		}
		if isFirst {
			if s.seen[e.hash] = s.latest.hash; s.merged[s.latest.hash] == nil {
				s.turns = append(s.turns, e.node)
			}
		}
		if !s.Unreduced && footprint != everything {
			asleep = append(asleep, tried{o.move, footprint})
		}
	}
	return nil
}

func commuting(moves []tried, footprint uint64) (kept []tried) {
	for _, t := range moves {
		if t.footprint&footprint == 0 {
			kept = append(kept, t)
		}
	}
	return kept
}

// arrive takes note of the state that the bench is in.
func (s *search) arrive(asleep []tried) error {
	b, hash := s.bench, s.latest.hash
	if err := b.failure(); err != nil {
		return fmt.Errorf("step %d: %w", len(s.latest.path())-1, err)
	}
	if _, known := s.seen[hash]; known && !s.Unreduced {
		// A move stays asleep only if it is so on every way here. A longer way
		// need not count, since each state is also reached by a shortest one.
		if e := s.merged[hash]; e != nil {
			e.asleep = slices.DeleteFunc(e.asleep, func(t tried) bool { return !slices.Contains(asleep, t) })
		}
		return nil
	}
	e := &entry{s.latest, b.snapshot(), asleep}
	s.seen[hash], s.merged[hash], s.next = 0, e, append(s.next, e)
	s.states++
	for name, spawned := range s.admitted {
		s.admitted[name] = spawned || b.named[name] != nil
	}
	s.broken = firstBroken(b.verdicts())
	s.ended = s.broken != nil || (s.enough != nil && s.enough(b))
	return nil
}

// goTo puts the bench in a state: from a snapshot, or else by a replay.
func (s *search) goTo(e *entry) error {
	if s.bench.restore(e.snapshot) {
		return nil
	}
	s.latest = e.node
	b := s.reopen()
	for _, n := range e.path()[1:] {
		if b.fits(n.option) {
			b.step(n.option)
		}
	}
	if b.hash() == e.hash {
		return b.failure()
	}
	return cmp.Or(s.reopen().retrace(e.node), error(&divergence{len(e.path()) - 1, e.option.move}))
}

func (s *search) reopen() *Bench {
	s.closeBench()
	s.bench = open(s.program, s.watchdog, false)
	return s.bench
}

func (s *search) closeBench() {
	if b := s.bench; b != nil {
		s.bench = nil
		b.close()
	}
}

// explain replays the bad run, to tell it. That also shows that it is one.
func (s *search) explain(result Result) (Result, error) {
	var decisions []Decision
	for _, n := range s.latest.path() {
		if n.parent != nil {
			decisions = append(decisions, n.option.decision(""))
		}
	}
	trace, err := Replay(s.program, decisions...)
	if err == nil && trace.Broken() == nil && !s.trapped {
		err = fmt.Errorf("%q broke at step %d, but not when the run was replayed: a check may depend only on the actors", result.Broken.Name, len(decisions))
	}
	if err != nil {
		return Result{States: result.States}, err
	}
	result.Run, result.Trace = append([]Decision{}, trace.Decisions()...), trace
	return result, nil
}
