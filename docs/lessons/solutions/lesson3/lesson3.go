//go:build exercise

// Package lesson3 is a solution to the exercise of lesson 3.
package lesson3

import "github.com/asynkron/protoactor-go/actor"

type (
	// look tells a scout to ask another actor who it is, and to report that under a label.
	look struct {
		at    *actor.PID
		label string
	}
	whoAreYou struct{ token int }
	iAm       struct {
		token int // that of the question
		name  string
	}
)

type scout struct {
	name   string
	report func(label, name string)

	lastToken int
	pending   map[int]string // the label of each question that is still open
}

func (s *scout) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case whoAreYou:
		ctx.Respond(iAm{m.token, s.name})
	case look:
		if s.pending == nil {
			s.pending = map[int]string{}
		}
		s.lastToken++
		s.pending[s.lastToken] = m.label
		ctx.Request(m.at, whoAreYou{s.lastToken})
	case iAm:
		if label, open := s.pending[m.token]; open {
			delete(s.pending, m.token)
			s.report(label, m.name)
		}
	}
}
