package workbench

import (
	"cmp"
	"slices"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

type shownStatus struct {
	Status
	hash uint64
}

// record describes the step just taken. It follows a call of hash.
func (r *recorder) record(b *Bench, options []option) Step {
	step := Step{Decision: r.taking, Seen: b.seen, Checks: b.verdicts(), Faults: b.faults, AtRest: b.atRest()}
	if b.draw != nil {
		step.Picture = b.draw()
	}
	for _, l := range b.letters {
		words := *l.words
		words.Name = cmp.Or(words.Name, "message")
		step.InFlight = append(step.InFlight, Pending{Message: words})
	}
	for _, t := range b.timers {
		words := *b.timerWords(t)
		words.Fate = "in " + t.left.String()
		step.Timers = append(step.Timers, Pending{Message: words})
	}
	crashes := map[int][]Choice{}
	for _, o := range options {
		switch choice := (Choice{b.decision(o), o.fault}); {
		case o.verb == fire:
			step.Timers[o.index].Choices = []Choice{choice}
		case o.from == "":
			crashes[o.index] = []Choice{choice}
		default:
			step.InFlight[o.index].Choices = append(step.InFlight[o.index].Choices, choice)
		}
	}
	for i, c := range b.cells {
		if shown := r.statuses[c.name]; shown.hash != c.hash || !slices.Equal(shown.Choices, crashes[i]) {
			status := c.status()
			status.Choices = crashes[i]
			step.Actors, r.statuses[c.name] = append(step.Actors, status), shownStatus{status, c.hash}
		}
	}
	return step
}

func (c *cell) status() Status {
	s := Status{Name: c.name, Activity: "idle", Generation: c.generation, LastFailure: c.lastFailure, State: value.Print(c.state())}
	switch {
	case c.stopped:
		s.Activity = "stopped"
	case c.waiting != nil:
		s.Activity, s.WaitsFor = "waiting", c.waiting.target
	case c.hung:
		s.Activity = "hung"
	case c.suspended:
		s.Activity = "suspended"
	}
	return s
}
