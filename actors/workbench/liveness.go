package workbench

import (
	"fmt"
	"maps"
	"slices"
)

func (s *search) addEdge(to int32, m move) {
	if s.model.hasCheck(eventually) {
		s.graph.Add(to, m.fault != 0)
		s.labels = append(s.labels, m)
	} else if m.fault == 0 {
		s.graph.Add(to, false)
	}
}

func (s *search) noteWaiters(b *Bench, number int32) {
	for _, c := range b.cells {
		if c != nil && c.pause == blocked {
			s.waiters[c.id] = append(s.waiters[c.id], number)
		}
	}
}

// findLivelock looks for a state from which something that must happen is out of reach.
func (s *search) findLivelock() error {
	for _, actor := range slices.Sorted(maps.Keys(s.waiters)) {
		goesOn := func(n int32) bool {
			_, waits := slices.BinarySearch(s.waiters[actor], n)
			return !waits
		}
		if s.findTrap(goesOn) {
			return s.describeEndlessWait(actor)
		}
	}
	if s.model.hasCheck(atRest) && s.findTrap(func(n int32) bool { return s.nodes[n].rests }) {
		s.livelock = &Verdict{"The actors come to rest", broken, "from here they go round for ever, so the checks at rest are never made"}
		return errBadRun
	}
	for _, c := range s.model.checks {
		if c.kind != eventually {
			continue
		}
		holds := func(n int32) bool { return s.nodes[n].goals&c.goal != 0 }
		trapped := s.graph.Trapped(len(s.nodes), holds)
		trapped[0] = false // A run has at least its opening.
		edges, found := s.graph.Way(trapped, holds)
		if found {
			for _, edge := range edges {
				s.bad = append(s.bad, pathStep{move: s.labels[edge]})
			}
			s.livelock = &Verdict{c.name, broken, "it has not held yet, and no way on from here makes it hold"}
			return errBadRun
		}
	}
	return nil
}

// findTrap reports whether some state has no way to a goal. The way to the first such is then the bad run.
func (s *search) findTrap(goal func(node int32) bool) bool {
	first := slices.Index(s.graph.Trapped(len(s.nodes), goal)[1:], true)
	if first >= 0 {
		s.bad = s.pathTo(int32(first + 1))
	}
	return first >= 0
}

func (s *search) describeEndlessWait(actor id) error {
	return s.live(s.bad, func(b *Bench) error {
		s.livelock = &Verdict{noWaiting, broken, fmt.Sprintf("hang: %s, and whatever the others do, it never goes on", b.describeWait(b.cells[actor]))}
		return errBadRun
	})
}

// unreachedGoal returns a check of Sometimes that holds in no state, or nil.
func (s *search) unreachedGoal() *Verdict {
	for _, c := range s.model.checks {
		if c.kind == sometimes && s.reached&c.goal == 0 {
			return &Verdict{c.name, broken, "it holds after no step of any run"}
		}
	}
	return nil
}
