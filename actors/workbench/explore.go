package workbench

import (
	"errors"
	"fmt"
	"slices"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

// node is a state, as a shortest way to it. Node 0 is the state before the opening.
type node struct {
	origin
	hash  uint64
	goals uint64 // that hold in it
	rests bool
}

// origin is a move from a node.
type origin struct {
	from int32
	move move
}

type edge struct{ from, to int32 }

// entry is a node whose moves are yet to be tried.
type entry struct {
	number int32
	world  *world
}

// finding is what the checks say of a state.
type finding struct {
	broken bool
	goals  uint64
}

// arrival is the state that a move has led to. It is good until the next move is made.
type arrival struct {
	*Bench
	hash    uint64
	finding *finding // or nil if the checks have not been made
}

// key tells states apart.
func (a arrival) key() uint64 { return a.hash + hashForecast(a.forecast) }

// explore goes breadth first through all states.
func (s *search) explore() error {
	s.exploring = true
	err := s.exploreLevels()
	s.exploring = false // This is not deferred, since the goroutine of a search that is stuck may end at any later time.
	return err
}

func (s *search) exploreLevels() error {
	s.nodes, s.passing, s.next = []node{{}}, 1, []entry{{0, s.unopened}}
	for ; len(s.next) > 0; s.depth++ {
		level := s.next
		s.next = nil
		for i, e := range level {
			if s.states() >= s.States || s.depth == MaxSteps || s.turns/turnsPerState > max(s.States, DefaultStates) {
				return errBound
			}
			if err := s.pause(); err != nil {
				return err
			}
			if err := s.expand(e); err != nil {
				return err
			}
			s.graph.Done()
			level[i] = entry{}
		}
	}
	return nil
}

// expand tries each move from a state.
func (s *search) expand(e entry) error {
	s.model.copyFrom(e.world)
	s.buffer = s.model.options(s.buffer, e.world.faults < s.maxFaults)
	options, err := s.narrow(e, s.buffer)
	if err != nil {
		return err
	}
	for _, o := range options {
		couldSlow, err := s.follow(e, o.move)
		if err == nil && couldSlow {
			o.slowly = true
			_, err = s.follow(e, o.move)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Where actors share variables, a Started may read one and show no sign of it.
// So up to this many are searched in every order, even if they seem to commute.
const racingStarts = 4

// narrow returns only one option if that is a Started which commutes with every other move. No check
// is made before it arrives, so nothing is lost, and n actors need not start in each of n! orders.
func (s *search) narrow(e entry, options []option) ([]option, error) {
	if s.assumed&keepsHistory != 0 || !e.world.starting() {
		return options, nil
	}
	starts := slices.DeleteFunc(slices.Clone(options), func(o option) bool {
		return o.verb != deliver || !e.world.letters[o.index].starts || o.from == o.to
	})
	if s.assumed&sharesMemory != 0 && len(starts) <= racingStarts {
		return options, nil
	}
	for _, o := range starts {
		a, err := s.take(e, o.move)
		if err != nil {
			return nil, err
		}
		if a.firstTurn.local {
			s.passing++
			return []option{o}, nil
		}
	}
	return options, nil
}

// follow makes a move, and takes note of the state that it leads to.
func (s *search) follow(e entry, m move) (couldSlow bool, err error) {
	a, err := s.take(e, m)
	if err != nil {
		return false, err
	}
	couldSlow = a.couldSlow
	s.tried |= Fault(m.fault)
	key := a.key()
	number, known := s.seen[key]
	if !known || s.assumed&unmerged != 0 {
		number = int32(len(s.nodes))
		s.seen[key] = number
		s.nodes = append(s.nodes, node{origin: s.origin, hash: a.hash, rests: a.atRest()})
		s.next = append(s.next, entry{number, a.clone()})
		s.noteWaiters(a.Bench, number)
		if a.repeats() {
			s.repeating = append(s.repeating, number)
		}
		known = false
	}
	s.addEdge(number, m)
	if !m.slowly && len(s.promptEdges) <= maxPromptEdges {
		s.promptEdges = append(s.promptEdges, edge{e.number, number})
	}
	if known && a.finding == nil {
		return couldSlow, nil
	}
	f, err := s.check(a)
	if err != nil {
		return false, err
	}
	s.nodes[number].goals, s.reached = s.nodes[number].goals|f.goals, s.reached|f.goals
	if f.broken {
		s.bad, s.shortest = s.pathFrom(s.origin), true
		return false, errBadRun
	}
	return couldSlow, nil
}

// take makes a move: on the model if it can, and otherwise by a replay.
func (s *search) take(e entry, m move) (arrival, error) {
	s.origin, s.path = origin{e.number, m}, nil
	if s.assumed.replaysAll() {
		return s.replay()
	}
	b := s.model
	b.copyFrom(e.world)
	b.err = nil
	b.step(m)
	switch {
	case s.hasNewTrait():
		return arrival{}, errNewTrait
	case errors.Is(b.err, errUnknownTurn):
		return s.replay()
	case b.err != nil:
		return arrival{}, fmt.Errorf("step %d: %w", s.depth, b.err)
	default:
		return arrival{Bench: b, hash: b.hash()}, nil
	}
}

// replay runs the program for real, up to the end of the step in hand.
func (s *search) replay() (a arrival, err error) {
	path, known := s.pathFrom(s.origin), len(s.knownTurns)
	err = s.live(path, func(b *Bench) error {
		a = arrival{b, path[len(path)-1].hash, new(s.judgeLive(b, true))}
		return nil
	})
	if len(s.knownTurns) > known {
		s.firstSteps = append(s.firstSteps, firstStep{s.origin, a.hash, len(path)})
	}
	if s.hasNewTrait() {
		return a, errNewTrait
	}
	return a, err
}

// judgeLive makes the checks on a real run. It looks ahead where that is needed, or is asked for.
func (s *search) judgeLive(b *Bench, lookAhead bool) finding {
	b.host.sync()
	verdicts, goals := b.judge(func() {
		if s.assumed&ownTimers != 0 {
			b.lookAhead(b.forecastLength(), horizon)
		} else if lookAhead || b.idle() && len(b.timers) == 0 {
			b.lookAhead(1, horizon)
		}
	})
	return finding{firstBroken(b.builtIn(verdicts)) != nil, goals}
}

// check returns what the checks say of a state. They see only the actors, so
// they are made once for all the states that differ only in what is in flight.
func (s *search) check(a arrival) (finding, error) {
	if a.finding != nil {
		return *a.finding, nil
	}
	rests := a.atRest()
	var buffer [2]Verdict
	if firstBroken(a.builtIn(buffer[:0])) != nil {
		return finding{broken: true}, nil
	}
	if !a.checkable() || !slices.ContainsFunc(a.checks, func(c check) bool { return rests || c.kind != atRest }) {
		return finding{}, nil
	}
	key := value.Bit(rests)
	for _, c := range a.cells {
		if c != nil {
			key += a.withTimes(c.hash, c.times)
		}
	}
	if s.assumed&readsClock != 0 { // A check may read it too.
		key = value.Mix(key, uint64(a.now))
	}
	f, known := s.checked[key]
	if known {
		return f, nil
	}
	if a.restoring {
		a.host.sync()
		verdicts, goals := a.judge(func() {})
		f = finding{firstBroken(verdicts) != nil, goals}
	} else {
		real, err := s.replay()
		if err != nil {
			return f, err
		}
		if real.hash != a.hash {
			return f, &divergence{path: s.pathFrom(s.origin)}
		}
		f = *real.finding
	}
	s.checked[key] = f
	return f, nil
}

// pathFrom returns the way to a node, and a move from it.
func (s *search) pathFrom(o origin) []pathStep {
	path := []pathStep{{move: o.move}}
	for n := o.from; n != 0; n = s.nodes[n].from {
		path = append(path, pathStep{move: s.nodes[n].move, hash: s.nodes[n].hash})
	}
	slices.Reverse(path)
	return path
}

func (s *search) pathTo(number int32) []pathStep { return s.pathFrom(s.nodes[number].origin) }
