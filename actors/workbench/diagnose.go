package workbench

import (
	"errors"
	"fmt"
	"slices"
)

const diagnosisTurns = 10_000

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
	case s.hasNewTrait():
		return errNewTrait
	case !f.broken && !s.assumed.replaysAll():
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
	case s.hasNewTrait() || errors.Is(err, errNewTrait):
		return errNewTrait
	case !diverged && err != nil && s.assumed&unrestorable == 0 && s.model != nil && !errors.Is(err, errBadRun) && !errors.Is(err, errBound):
		s.found |= unrestorable // The error may come from a state that was restored only in part.
		return errNewTrait
	case !diverged:
		return err
	}
	path := slices.Clone(d.path)
	if !d.real && !s.assumed.replaysAll() { // The model has only predicted its hashes, so the first replay finds the real ones.
		for i := range path {
			path[i].hash = 0
		}
	} else if !d.real {
		return d
	}
	for end := s.turns + s.budget(diagnosisTurns); s.turns < end; s.turns++ {
		if s.stopped() != nil {
			return errBound
		}
		err := s.live(path, func(b *Bench) error {
			if d.broken && !s.judgeLive(b, false).broken {
				return s.diverged(path)
			}
			return nil
		})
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
	if !s.hasNewTrait() {
		return s.diverged(path)
	}
	return errNewTrait
}
