package web

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"time"
)

// The budgets are in [Progress]'s work and not in time, so a loaded machine does not make a short job a long one.
// The shorter lanes get more of the core, and about as many jobs may wait as a lane can serve within maxWait.
const (
	shortBudget, shortSlice, shortWaiting    = 1 << 10, 80 * time.Millisecond, 128
	mediumBudget, mediumSlice, mediumWaiting = 1 << 14, 40 * time.Millisecond, 16
	longSlice, longWaiting                   = 10 * time.Millisecond, 3

	maxWait = 30 * time.Second // for all lanes together
)

var errOverBudget = errors.New("the job has passed its lane's budget")

// track is the lanes that one kind of job passes, each with a larger budget than the one before.
// A job grows only while it holds a lane, so the lanes also bound the memory.
type track struct {
	core    *core
	lanes   []*lane
	maxTime time.Duration // on the core, after which a job is told to stop and its answer stands
}

func newLongLane(name string) *lane {
	return &lane{name: "long " + name, budget: math.MaxInt, slice: longSlice, maxWaiting: longWaiting}
}

func newTrack(c *core, name string, long *lane, maxTime time.Duration) *track {
	return &track{core: c, maxTime: maxTime, lanes: []*lane{
		{name: name, budget: shortBudget, slice: shortSlice, maxWaiting: shortWaiting, newestFirst: true},
		{name: name, budget: mediumBudget, slice: mediumSlice, maxWaiting: mediumWaiting, newestFirst: true},
		long,
	}}
}

// task returns what is sent as JSON. It may be stopped and called again.
type task func(context.Context, Progress) (any, error)

// do returns a task's answer, from the first lane whose budget is enough.
func (t *track) do(ctx context.Context, work task) ([]byte, error) {
	arrived := time.Now()
	for level := 0; ; level++ {
		if err := t.lanes[level].enter(ctx, arrived); err != nil {
			return nil, err
		}
		body, err := t.try(ctx, &level, work)
		if !errors.Is(err, errOverBudget) {
			return body, err
		}
	}
}

// try runs a task in the lane that it has entered, and then leaves that. Past the budget the
// task moves to the next lane if that is free. Otherwise it is stopped, and its work is thrown away.
func (t *track) try(ctx context.Context, level *int, work task) ([]byte, error) {
	defer func() { t.lanes[*level].leave() }()
	t.core.take()
	defer t.core.release()

	wanted, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	inTime, timeOut := context.WithCancel(wanted)
	defer timeOut()
	var used time.Duration
	response, err := work(inTime, func(done int) {
		if inTime.Err() != nil {
			return
		}
		if done > t.lanes[*level].budget {
			moved := t.lanes[*level+1].tryEnter()
			if !moved {
				abandon(errOverBudget)
				return
			}
			t.lanes[*level].leave()
			*level++
		}
		used += t.core.share(t.lanes[*level].slice)
		if used >= t.maxTime {
			timeOut()
		}
	})
	switch {
	case wanted.Err() != nil:
		return nil, context.Cause(wanted)
	case err != nil:
		return nil, err
	default:
		return json.Marshal(response)
	}
}
