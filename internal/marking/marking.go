// Package marking marks the links that students hand in for puzzles and for a teacher's scenes.
//
// It believes nothing that a link says. It replays the link's decisions on the real
// actors, and has a search judge the fix. It never opens a link's address.
package marking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons"
)

// The limits on the work for one link.
const (
	MaxReplayTime = 10 * time.Second
	MaxSearchTime = 30 * time.Second
	maxStates     = 200_000
	maxFaults     = 32 // in a scene with no limit of its own, as in the page
)

// Mark is the verdict on an entry. If the entry's Err is set, it could not be marked.
type Mark struct {
	Entry
	Task
	// Steps is the step that breaks a check, if Solved. Otherwise Reason says why none does.
	Solved bool
	Steps  int
	Reason string
	// Par is the length of a shortest run that breaks a check, or 0 if that is not known.
	Par int
	// Fix is the letter of the chosen fix, or "" for none.
	Fix        string
	FixIsRight bool
}

// Marker marks entries. It remembers its searches, so a whole class pays for each once.
type Marker struct {
	find     func(start string) (workbench.Scene, error)
	searches map[string]search // by start
}

type search struct {
	workbench.Result
	err error
}

// NewMarker returns a marker for the course's puzzles and scenes.
func NewMarker() *Marker { return &Marker{find: lessons.Find, searches: map[string]search{}} }

// Mark replays an entry's link, and judges its fix.
func (m *Marker) Mark(ctx context.Context, entry Entry) Mark {
	mark := Mark{Entry: entry}
	if entry.Err == nil {
		mark.Err = m.judge(ctx, &mark)
	}
	return mark
}

func (m *Marker) judge(ctx context.Context, mark *Mark) error {
	c, err := parseLink(mark.Link)
	mark.Task = c.Task
	if err != nil {
		return err
	}
	scene, err := m.find(c.Start)
	if err != nil {
		return err
	}
	mark.Steps, err = replay(ctx, scene, c)
	if reason, failed := errors.AsType[unsolved](err); failed {
		mark.Reason = string(reason)
	} else if err != nil {
		return err
	}
	mark.Solved = mark.Reason == ""
	if !mark.Solved {
		return nil // The page offers no fix before that, and a search for par might be long.
	}
	found := m.search(ctx, c.Start)
	if found.err == nil && found.Shortest {
		mark.Par = len(found.Run)
	}
	if c.fix == "" {
		return nil
	}
	found = m.search(ctx, c.Start+"&fix="+url.QueryEscape(c.fix))
	if found.err == nil && !found.Holds && found.Broken == nil {
		return errors.New("the search of the fix was not complete")
	}
	mark.Fix, mark.FixIsRight = c.fix, found.Holds
	return found.err
}

// search tries as many faults as the program allows, or one if it has no limit.
func (m *Marker) search(ctx context.Context, start string) search {
	found, known := m.searches[start]
	if known {
		return found
	}
	scene, err := m.find(start)
	if err != nil {
		return search{err: err}
	}
	options := workbench.Options{States: maxStates}
	if limit := scene.FaultLimit; limit != nil {
		options.Faults, options.NoFaults = *limit, *limit == 0
	}
	ctx, cancel := context.WithTimeout(ctx, MaxSearchTime)
	defer cancel()
	found.Result, found.err = workbench.Search(ctx, scene.Program, options)
	found.Trace = nil
	m.searches[start] = found
	return found
}

// unsolved says why a run is no solution.
type unsolved string

func (u unsolved) Error() string { return string(u) }

// replay returns the step at which a claim's run first breaks a check.
func replay(ctx context.Context, scene workbench.Scene, c claim) (steps int, err error) {
	decisions := c.decisions
	// The page follows a lesson's script until the student departs from it.
	if len(decisions) <= len(scene.Script) && slices.Equal(decisions, scene.Script[:len(decisions)]) {
		decisions = scene.Script
	}
	scene.FaultLimit = cmp.Or(scene.FaultLimit, new(maxFaults))
	// The actors' clock is not the real one, so the time is measured by a timer that is set out here.
	ctx, cancel := context.WithTimeout(ctx, MaxReplayTime)
	defer cancel()
	trace, err := scene.Play(func(t *workbench.Trace) workbench.Decision {
		taken := len(t.Steps) - 1
		switch {
		case ctx.Err() != nil, isBroken(t.Last()), taken == c.steps:
			return ""
		case taken < len(decisions):
			return decisions[taken]
		default:
			return workbench.InOrder(t)
		}
	})
	steps = len(trace.Steps) - 1
	switch {
	case steps < 0:
		return 0, err
	case isBroken(trace.Last()):
		return steps, nil
	case err != nil:
		return 0, fmt.Errorf("the link is damaged or cut short: %w", err) // The page never makes such a link.
	case ctx.Err() != nil:
		return 0, fmt.Errorf("the replay takes more than %v", MaxReplayTime)
	case len(c.decisions) > 0 && !c.hasEnd:
		return 0, fmt.Errorf("the link seems cut short: it ends after step %d, and has no at", steps)
	case steps == 0:
		return 0, unsolved("the link has no steps")
	default:
		return 0, unsolved(fmt.Sprintf("no check is broken by step %d", steps))
	}
}

func isBroken(step workbench.Step) bool {
	return slices.ContainsFunc(step.Checks, func(check workbench.Verdict) bool { return check.Result == "broken" })
}
