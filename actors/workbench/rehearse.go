package workbench

import "errors"

// A turn that goes another way when it is run again depends on chance, on the clock or on a global.
// Each different turn is run again so many times, as far as the budget allows, and far more often if there are few.
const (
	restoredRepeats, restoredBudget = 40, 400_000 // turns
	replayedRepeats, replayedBudget = 16, 60_000

	leastRestoredTurns = 4000
	leastReplays       = 500
)

// firstStep is a step in which a turn was first run, and a hash of where it led.
type firstStep struct {
	origin
	hash   uint64
	length int // of its path
}

// rehearse runs each turn again on the model that restores, and lets time pass after the first round.
func (s *search) rehearse() error {
	b, turns := s.model, s.knownTurns
	n := max(len(turns), 1)
	rounds := max(leastRestoredTurns/n, min(restoredRepeats, restoredBudget/n), 1)
	if s.trustsRestorers() {
		turns = turns[:min(len(turns), s.budget(leastRestoredTurns))]
		rounds = max(s.budget(leastRestoredTurns)/n, 1)
	}
	for round := range rounds {
		if round < 2 {
			s.reset()
			b.lookAhead(1, horizon)
		}
		s.readsOnlyRunning = true
		for _, t := range turns {
			if err := s.pause(); err != nil {
				return err
			}
			s.origin = t.origin
			m := b.host.mailboxes[t.cell.id]
			m.restore(t.cell)
			b.setCell(t.cell)
			if b.host.perform(t.stimulus).hash != t.hash {
				return &divergence{path: s.pathFrom(t.origin)}
			}
			b.setCell(m.cell)
		}
	}
	s.reset()
	return s.pause()
}

func (s *search) reset() {
	s.readsOnlyRunning = false
	s.model.copyFrom(s.unopened)
	s.model.host.restoreAll()
}

// rehearseByReplay is rehearse for actors that cannot be restored. Each
// replay begins at another time, and the clock jumps just before its last step.
func (s *search) rehearseByReplay() error {
	turns := 1
	for _, step := range s.firstSteps {
		turns += s.openingTurns + step.length
	}
	rounds := max(leastReplays/max(len(s.firstSteps), 1), min(replayedRepeats, replayedBudget/turns), 1)
	for round := range rounds {
		for _, step := range s.firstSteps {
			if err := s.replayMoved(step, round == 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *search) replayMoved(step firstStep, far bool) error {
	path := s.pathFrom(step.origin)
	for i := range path {
		path[i].hash = 0
	}
	last := &path[len(path)-1]
	if s.mayJump() {
		last.lag = s.anyJump()
		if far {
			last.lag = month
		}
		last.at += last.lag
	}
	if s.assumed&absoluteTime == 0 {
		path[0].lag = s.anyTimeOfDay()
	}
	var f finding
	err := s.live(path, func(b *Bench) error {
		f = s.judgeLive(b, false) // A check may see what no hash does.
		return nil
	})
	if d, ok := errors.AsType[*divergence](err); ok { // A step of the path could not be taken.
		return &divergence{path: d.path[:d.step()], real: true}
	}
	if err != nil {
		return err
	}
	if last.hash != step.hash || f.broken {
		return &divergence{path: path, real: true, broken: f.broken}
	}
	return s.pause()
}
