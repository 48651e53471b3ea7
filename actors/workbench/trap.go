package workbench

import (
	"context"
	"fmt"
	"slices"
)

// findTrap follows a complete search. It looks for a state from which the actors go
// round for ever: they never come to rest, if a check waits for that, or one never stops waiting.
// Taking every state's first move leads into a cycle there, so only such cycles need a second look.
func (s *search) findTrap(ctx context.Context) error {
	for _, n := range s.turns {
		if !s.isOnCycle(n.hash) {
			continue
		}
		if err := s.goTo(&entry{node: n}); err != nil {
			return err
		}
		left := hopesOf(s.bench)
		onward := &search{program: s.program, watchdog: s.watchdog, bench: s.bench, latest: n, enough: left.strikeOff}
		onward.States = s.States
		err := onward.run(ctx)
		if s.bench = onward.bench; err != nil || !onward.ended {
			if s.complete = onward.complete; s.complete {
				s.latest, s.broken, s.trapped = n, left.verdict(), true
			}
			return err
		}
	}
	return nil
}

// isOnCycle follows first moves from a state. It forgets those that it has followed, unless they lead into a cycle elsewhere.
func (s *search) isOnCycle(start uint64) bool {
	way, at := map[uint64]bool{}, start
	for ; at != 0 && !way[at]; at = s.seen[at] {
		way[at] = true
	}
	if at == 0 || at == start {
		for passed := range way {
			s.seen[passed] = 0
		}
	}
	return at == start
}

// hopes are what must still be possible in some state.
type hopes struct {
	rest    bool
	waiters [][2]string // who waits, and for whom
}

func hopesOf(b *Bench) *hopes {
	h := &hopes{rest: slices.ContainsFunc(b.checks, func(c check) bool { return c.atRest })}
	for _, c := range b.cells {
		if c.waiting != nil {
			h.waiters = append(h.waiters, [2]string{c.name, c.waiting.target})
		}
	}
	return h
}

// strikeOff notes what has come true in a state, and reports whether all has.
func (h *hopes) strikeOff(b *Bench) bool {
	h.rest = h.rest && !b.atRest()
	h.waiters = slices.DeleteFunc(h.waiters, func(w [2]string) bool { return b.named[w[0]].waiting == nil })
	return !h.rest && len(h.waiters) == 0
}

func (h *hopes) verdict() *Verdict {
	if len(h.waiters) > 0 {
		return &Verdict{noWaiting, broken, fmt.Sprintf("hang: %s waits for %s, and whatever the others do, no answer comes", h.waiters[0][0], h.waiters[0][1])}
	}
	return &Verdict{"The actors come to rest", broken, "from here they go round for ever, so the checks at rest are never made"}
}
