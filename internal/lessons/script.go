package lessons

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/boardd/boardd/actors/workbench"
)

// cue is a line of a script. Between cues, messages arrive in the order they were sent.
type cue struct {
	// at is the message that must be next, such as "c1>f4 replace", or "" for none.
	at string
	// do is delay, release, the beginning of a decision, or nothing.
	do  string
	say string
}

const (
	delay   = "delay"   // all others overtake the message
	release = "release" // until this
)

// performance is a scene as its script has it go.
type performance struct {
	program workbench.Program
	trace   *workbench.Trace
	notes   map[int]string // by the step that follows them

	late      workbench.Message // a script delays at most one,
	delayedAt int               // before this step
	released  bool

	cues []cue // that are left
}

func (s Scene) perform(broken bool) (p *performance, err error) {
	p = &performance{cues: s.script, notes: map[int]string{}}
	if p.program, err = s.program(broken); err != nil {
		return nil, err
	}
	if p.trace, err = workbench.Play(p.program, p.choose); err == nil && len(p.cues) > 0 {
		err = fmt.Errorf("the scene ends before its cue %+v", p.cues[0])
	}
	return p, err
}

func (p *performance) choose(t *workbench.Trace) workbench.Decision {
	next, decision := p.next(t.Last())
	if len(p.cues) == 0 || p.cues[0].at != strings.TrimPrefix(string(decision), "deliver ") {
		return cmp.Or(decision, workbench.InOrder(t))
	}
	c, step := p.cues[0], len(t.Steps)
	if p.cues = p.cues[1:]; c.say != "" {
		p.notes[step] = c.say
	}
	switch c.do {
	case "":
	case delay:
		p.late, p.delayedAt = next, step
	case release:
		p.released = true
	default:
		return workbench.Decision(c.do + " " + c.at)
	}
	return p.choose(t)
}

// next returns the oldest message that can arrive and is not delayed.
func (p *performance) next(now workbench.Step) (workbench.Message, workbench.Decision) {
	for _, pending := range now.InFlight {
		if len(pending.Choices) > 0 && (p.released || pending.Message != p.late) {
			return pending.Message, pending.Choices[0].Decision
		}
	}
	return workbench.Message{}, ""
}
