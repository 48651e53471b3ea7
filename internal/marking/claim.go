package marking

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/workbench"
)

// Task is what a link is an answer to.
type Task struct {
	// Puzzle is a puzzle's name, or "" for a teacher's scene, which may have a Title.
	Puzzle, Title string
	// Start names the program. It is the same text for all links to that program.
	Start string
}

// claim is what a link says. None of it is known to be true.
type claim struct {
	Task
	decisions []workbench.Decision
	steps     int // Past the decisions, the messages go on in order.
	fix       string
	hasEnd    bool // A link to hand in ends with its step, so one without it may have been cut short.
}

// sceneParameters are those of a scene's address that make up its start.
var sceneParameters = []string{"scene", "fen", "chess960", "lab", "move", "faults", "allow", "break"}

func parseLink(link string) (claim, error) {
	_, fragment, _ := strings.Cut(link, "#/")
	path, rawQuery, _ := strings.Cut(fragment, "?")
	// A browser takes a semicolon as it is, and a link that was copied from HTML has &amp; for &.
	query, err := url.ParseQuery(strings.NewReplacer("&amp;", "&", ";", "%3B").Replace(rawQuery))
	if err != nil {
		return claim{}, fmt.Errorf("the link is damaged: %w", err)
	}
	task, err := taskOf(path, query)
	if err != nil {
		return claim{}, err
	}
	c := claim{Task: task}
	if task.Puzzle != "" {
		c.fix = query.Get("fix")
	}
	if start := query.Get("start"); start != "" {
		named, err := url.ParseQuery(start)
		if err != nil || named.Encode() != task.Start {
			return c, fmt.Errorf("the link's run is of another program, %.60q", start)
		}
	}
	for decision := range strings.FieldsFuncSeq(query.Get("do"), func(r rune) bool { return r == ',' }) {
		c.decisions = append(c.decisions, workbench.Decision(decision))
	}
	if at := query.Get("at"); at != "" {
		c.hasEnd = true
		c.steps, err = strconv.Atoi(at)
		if err != nil || c.steps < 0 {
			return c, fmt.Errorf("the link is damaged: %.20q is not the number of a step", at)
		}
	}
	// A student who has stepped back to look at the run has still made all its decisions.
	c.steps = max(c.steps, len(c.decisions))
	if c.steps > workbench.MaxSteps {
		return c, fmt.Errorf("a run has at most %d steps", workbench.MaxSteps)
	}
	return c, nil
}

func taskOf(path string, query url.Values) (Task, error) {
	page, name, _ := strings.Cut(strings.TrimSuffix(path, "/"), "/")
	switch {
	case page == "puzzle" && name == "":
		return Task{}, errors.New("the link is to the list of puzzles, and not to one of them")
	case page == "puzzle":
		return Task{Puzzle: name, Start: url.Values{"puzzle": {name}}.Encode()}, nil
	case page != "scene":
		return Task{}, errors.New("the link is not to a puzzle or a scene")
	}
	start := url.Values{}
	for _, name := range sceneParameters {
		for _, value := range query[name] {
			// The plus of a typed move that gives check has become a space.
			start.Add(name, strings.TrimSpace(value))
		}
	}
	if !start.Has("scene") && !start.Has("fen") {
		start.Set("fen", "")
	}
	return Task{Title: query.Get("title"), Start: start.Encode()}, nil
}
