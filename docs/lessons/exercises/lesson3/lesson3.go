//go:build exercise

// Package lesson3 is the exercise of lesson 3.
package lesson3

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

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
}

func (s *scout) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case whoAreYou:
		ctx.Respond(iAm{m.token, s.name})
	case look:
		// TODO: this waits inside Receive. Send the question with ctx.Request,
		// remember what its token stands for, and return. The iAm then comes as
		// a message: late, out of order, or twice.
		if answer, err := ctx.RequestFuture(m.at, whoAreYou{}, time.Minute).Result(); err == nil {
			s.report(m.label, answer.(iAm).name)
		}
	}
}
