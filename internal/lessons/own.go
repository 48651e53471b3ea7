package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/lessons/puzzles"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file reads a start that has a position and moves of its own.

const (
	maxMoves = 8
	// A search for more faults would not end in the time that the page gives it.
	maxFaultLimit = 2
)

var faultKinds = map[string]workbench.Fault{
	"drop": workbench.Drop, "repeat": workbench.Repeat, "reorder": workbench.Reorder, "crash": workbench.Crash,
	"hang": workbench.Hang, "deadline": workbench.Deadline, "fail": workbench.Fail, "fail-after": workbench.FailAfter,
}

func findMoves(query url.Values) (scene workbench.Scene, err error) {
	if len(query["move"])-countAudits(query["move"]) > maxMoves {
		return scene, fmt.Errorf("a run has at most %d moves", maxMoves)
	}
	if err := checkSwitches(query, "chess960", "lab", "retry"); err != nil {
		return scene, err
	}
	scene.Title = "What if?"
	game := chess.Game{
		Creation: &boarddv1.CreateGameRequest{Fen: query.Get("fen"), Chess960: query.Get("chess960") == "1", Lab: query.Get("lab") == "1"},
		Retry:    query.Get("retry") == "1",
	}
	for _, text := range query["move"] {
		game.Calls = append(game.Calls, callOf(text, game.Creation.Lab))
	}
	scene.FaultLimit, err = faultLimit(query.Get("faults"))
	if err != nil {
		return scene, err
	}
	game.Faults, err = allowedFaults(query["allow"])
	if err != nil {
		return scene, err
	}
	if game.Faults != nil {
		scene.FaultLimit = cmp.Or(scene.FaultLimit, new(1)) // Only a run with a limit is held to what is offered.
	}
	safeguard, err := brokenSafeguard(query["break"], game.Retry)
	if err != nil {
		return scene, err
	}
	if safeguard.Name != "" {
		scene.Subtitle, game.Tamper = safeguardOff(safeguard.Title), safeguard.Tamper
	}
	scene.Program, err = game.Program()
	return scene, err
}

func callOf(text string, lab bool) any {
	intent, err := board.ParseCoordinates(text)
	switch {
	case strings.EqualFold(text, "undo"):
		return coordinator.Undo{Plies: 1}
	case IsAudit(text):
		return chess.Audit{}
	case lab && len(text) == len("c1f4") && err == nil:
		return coordinator.MoveTo{Intent: intent}
	default:
		return move(text)
	}
}

// faultLimit returns nil if the start sets none.
func faultLimit(text string) (*int, error) {
	if text == "" {
		return nil, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 0 || limit > maxFaultLimit {
		return nil, fmt.Errorf("faults is a number from 0 to %d, and not %.20q", maxFaultLimit, text)
	}
	return &limit, nil
}

// allowedFaults returns nil, which allows all, if the start names no kind. A value may have several, with commas between them.
func allowedFaults(values []string) (*chess.Faults, error) {
	var allowed workbench.Fault
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(values, " "), ",", " ")) {
		kind := faultKinds[strings.ToLower(name)]
		if kind == 0 {
			return nil, fmt.Errorf("no fault is called %.20q: allow takes %s", name, strings.Join(slices.Sorted(maps.Keys(faultKinds)), ", "))
		}
		allowed |= kind
	}
	if allowed == 0 {
		return nil, nil
	}
	return chess.AllFaults(allowed), nil
}

// brokenSafeguard returns the zero value if the start turns none off.
func brokenSafeguard(names []string, retry bool) (puzzles.Safeguard, error) {
	switch {
	case strings.Join(names, "") == "":
		return puzzles.Safeguard{}, nil
	case len(names) > 1:
		return puzzles.Safeguard{}, errors.New("a run can turn off only one safeguard")
	case retry:
		return puzzles.Safeguard{}, errors.New("a run with retry cannot turn off a safeguard")
	default:
		return puzzles.SafeguardNamed(names[0])
	}
}
