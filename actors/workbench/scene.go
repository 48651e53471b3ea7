package workbench

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/web"
)

const (
	maxServedFaults = 32 // Each may leave messages in flight, and every step lists them all.
	maxServedStates = 200_000

	// A run's work is its real turns, and the messages and states that its steps list. It is
	// replayed after each timer that the world does not keep, so that can grow quickly.
	maxServedWork  = 300_000
	maxUnaskedWork = 40_000 // Past this it does not go on by itself.
	bytesPerWork   = 256    // of an actor's state, which is about what a listed message takes
)

// Scene is a program as the dashboard shows it.
type Scene struct {
	Title string
	// Subtitle says how the program differs from its usual self, if it does.
	Subtitle string
	Program  Program
	// Script is the run that it opens with, or nil for [InOrder]. Notes are its captions, by step.
	Script []Decision
	Notes  map[int]string
	// FaultLimit is the most faults that a run or a search may have, or nil for the dashboard's own limit.
	FaultLimit *int
}

// Play is [Play] for the scene's program. A decision that its FaultLimit forbids is an error, as in the dashboard.
func (s Scene) Play(choose func(*Trace) Decision) (*Trace, error) {
	p := s.player(choose)
	return &p.trace, p.play()
}

func (s Scene) player(choose func(*Trace) Decision) *player {
	p := newPlayer(s.Program, choose)
	p.faultLimit = s.FaultLimit
	return p
}

// Serve shows a program in the browser, at an address such as "localhost:7070".
// It prints the link, which opens after some decisions, and returns only with an error.
func Serve(address string, program Program, decisions ...Decision) error {
	handler := Handler(func(string) (Scene, error) { return Scene{Title: "Workbench", Program: program}, nil })
	return web.Serve(address, handler, func(dashboard string) {
		fmt.Println("The workbench is at", Run{Decisions: decisions}.Link(dashboard))
	})
}

// Handler serves the dashboard, and plays and searches runs for it. Find is given
// a run's start. It keeps nothing for anyone, and uses at most half of one core.
// Short runs and searches do not wait for long ones. Find may be called more than once for a request.
func Handler(find func(start string) (Scene, error)) http.Handler {
	return web.Handler(func(start string) (web.Program, error) {
		scene, err := find(start)
		return servedScene(scene), err
	}, MaxSteps)
}

type servedScene Scene

type runResponse struct {
	Title    string `json:"title"`
	Subtitle string `json:"subtitle,omitempty"`
	*Trace
	Notes map[int]string `json:"notes"`
	Error string         `json:"error,omitempty"`

	FaultLimit *int `json:"faultLimit,omitempty"`
}

// Run plays the decisions and goes on to rest, so that the page can step forward by itself.
func (s servedScene) Run(ctx context.Context, asked []string, progress web.Progress) (any, error) {
	var decisions []Decision
	for _, d := range asked {
		decisions = append(decisions, Decision(d))
	}
	scripted := 0
	for scripted < min(len(decisions), len(s.Script)) && decisions[scripted] == s.Script[scripted] {
		scripted++
	}
	if scripted == len(decisions) {
		decisions, scripted = s.Script, len(s.Script)
	}
	response := runResponse{Title: s.Title, Subtitle: s.Subtitle, Notes: map[int]string{}, FaultLimit: s.FaultLimit}
	for step, note := range s.Notes {
		if step <= scripted {
			response.Notes[step] = note
		}
	}
	p, choose, listed := Scene(s).player(nil), following(decisions, InOrder), 0
	p.choose = func(t *Trace) Decision {
		listed += len(t.Last().InFlight)
		for _, status := range t.Last().Actors {
			listed += sizeOf(status.Fields) / bytesPerWork
		}
		decision, work := choose(t), p.turns+listed
		progress(work)
		switch {
		case decision == "":
		case ctx.Err() != nil:
			response.Error = "the request has ended"
		case t.Last().Faults > maxServedFaults:
			response.Error = fmt.Sprintf("a run here has at most %d faults", maxServedFaults)
		case work > maxServedWork:
			response.Error = "this run is too long to be replayed here"
		case work > maxUnaskedWork && len(t.Steps) > len(decisions):
			response.Error = "the actors go on from here: take a decision to follow them"
		}
		return Decision(when(response.Error == "", string(decision)))
	}
	trace, err := p.playTwice()
	response.Trace = trace
	if err != nil && len(trace.Steps) > 0 {
		response.Error, err = err.Error(), nil
	}
	return response, err
}

type searchResponse struct {
	Result
	Seconds float64 `json:"seconds"`
}

// Search takes faults as the page offers them for any program, even one that admits none.
func (s servedScene) Search(ctx context.Context, faults int, progress web.Progress) (any, error) {
	if s.FaultLimit != nil {
		faults = min(faults, *s.FaultLimit)
	}
	began, work := time.Now(), 0
	options := Options{Faults: faults, NoFaults: faults == 0, States: maxServedStates, Progress: func(int, int) {
		work += turnsBetweenReports
		progress(work)
	}}
	program := func(b *Bench) {
		b.Admit(0)
		s.Program(b)
	}
	result, err := Search(ctx, program, options)
	result.Trace = nil
	return searchResponse{result, time.Since(began).Seconds()}, err
}
