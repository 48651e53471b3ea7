package workbench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardd/boardd/actors/workbench/internal/value"
)

type shownStatus struct {
	Status
	hash uint64
}

// record describes the step just taken, and returns what may be decided next.
func (p *player) record(b *Bench) (Step, []option) {
	step := Step{Decision: p.taking, Seen: b.seen, Faults: b.faults}
	b.host.sync()
	if b.draw != nil {
		step.Picture = b.draw()
	}
	// The actors are described first, since looking ahead may change them.
	statuses := map[id]shownStatus{}
	for _, c := range b.cells[firstActor:] {
		if c != nil {
			statuses[c.id] = p.status(b, c)
		}
	}
	verdicts, reached := b.judge(func() {
		if b.idle() {
			b.lookAhead(1, min(b.soonestTimer(nobody), horizon))
		}
	})
	p.reached |= reached
	b.judgeGoals(verdicts, p.reached)
	step.Checks, step.AtRest = append(b.builtIn(nil), verdicts...), b.atRest()

	options := b.options(nil, true)
	offered := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !p.allows(b, o) })
	crashes := b.listPending(&step, offered)
	for _, c := range b.cells[firstActor:] {
		if c == nil {
			continue
		}
		status, shown := statuses[c.id], p.statuses[c.id]
		status.Choices = crashes[c.id]
		if status.hash != shown.hash || !slices.Equal(status.Choices, shown.Choices) {
			step.Actors, p.statuses[c.id] = append(step.Actors, status.Status), status
		}
	}
	return step, options
}

// listPending gives a step its messages in flight and its timers. It returns the choices that are about an actor.
func (b *Bench) listPending(step *Step, options []option) map[id][]Choice {
	for _, l := range b.letters {
		words := *l.words
		words.Name = cmp.Or(words.Name, "message")
		step.InFlight = append(step.InFlight, Pending{Message: words})
	}
	if c := b.anyCell(choosing); c != nil {
		name := b.names.text[c.id]
		step.InFlight = append(step.InFlight, Pending{Message: Message{Sender: name, Receiver: name, Name: "choose", Detail: fmt.Sprint("one of ", c.choices)}})
	}
	for _, t := range b.timers {
		words := *b.timerWords(t)
		words.Fate = "in " + t.left.String()
		step.Timers = append(step.Timers, Pending{Message: words})
	}
	if len(b.forecast) > 0 {
		name := reservedNames[clock]
		words := Message{Sender: name, Receiver: name, Name: "wait", Detail: "for an actor's own timer", Fate: "in " + b.forecast[0].after.String()}
		step.Timers = append(step.Timers, Pending{Message: words})
	}
	crashes := map[id][]Choice{}
	for _, o := range options {
		choice := Choice{b.decision(o), o.fault != 0}
		var pending *Pending
		switch {
		case o.verb == fire:
			pending = &step.Timers[o.index]
		case o.verb == wait:
			pending = &step.Timers[len(step.Timers)-1]
		case o.verb == choose:
			pending = &step.InFlight[len(step.InFlight)-1]
		case o.from != nobody:
			pending = &step.InFlight[o.index]
		default:
			crashes[o.to] = []Choice{choice}
			continue
		}
		pending.Choices = append(pending.Choices, choice)
	}
	return crashes
}

func (p *player) status(b *Bench, c *cell) shownStatus {
	hash := c.hash
	for _, t := range c.times {
		hash = value.Mix(hash, uint64(t))
	}
	shown := p.statuses[c.id]
	if shown.hash == hash {
		return shown
	}
	s := Status{Name: b.names.text[c.id], Activity: "idle", Generation: c.generation, LastFailure: c.lastFailure}
	if m := b.host.mailboxes[c.id]; m.mayBeAsleep() {
		s.State, s.Fields, s.Picture = shown.State, shown.Fields, shown.Picture
	} else {
		s.State = value.Print(m.state())
		s.Fields, s.Picture = m.present()
	}
	switch {
	case c.stopped:
		s.Activity = "stopped"
	case c.pause != notPaused:
		s.Activity, s.WaitsFor = "waiting", b.askedBy(c)
	case c.hung:
		s.Activity = "hung"
	case c.suspended:
		s.Activity = "suspended"
	}
	return shownStatus{s, hash}
}
