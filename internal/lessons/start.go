package lessons

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/internal/lessons/puzzles"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
)

const (
	maxAudits        = 8
	maxCommands      = 100
	maxCommandLength = 20
	maxStartBytes    = 4 << 10
)

// Find returns the program that a run's start names. A start is a URL's query:
//
//	scene=late&break=1
//	fen=FEN&move=e4&move=undo, with chess960=1, lab=1 or retry=1
//	fen=FEN&move=e4&faults=1&allow=drop&allow=crash&break=rollback
//	puzzle=late&fix=a
//	tictactoe=1&say=b2&say=undo
//
// A move may also be audit. That is the only move that may follow a scene of chess.
func Find(start string) (workbench.Scene, error) {
	if len(start) > maxStartBytes {
		return workbench.Scene{}, fmt.Errorf("a run's start has at most %d bytes", maxStartBytes)
	}
	query, err := url.ParseQuery(start)
	switch {
	case err != nil:
		return workbench.Scene{}, fmt.Errorf("the run's start is damaged: %w", err)
	case countAudits(query["move"]) > maxAudits:
		return workbench.Scene{}, fmt.Errorf("a run has at most %d audits", maxAudits)
	case query.Has("scene"):
		return findScene(query)
	case query.Has("puzzle"):
		return findPuzzle(query.Get("puzzle"), query.Get("fix"))
	case query.Has("fen"):
		return findMoves(query)
	case query.Has("tictactoe"):
		return workbench.Scene{Title: "Tic-tac-toe", Program: tictactoe.Program(nil, query["say"])}, checkCommands(query["say"])
	default:
		return workbench.Scene{}, errors.New("a run starts with a scene, a puzzle, a fen or tictactoe")
	}
}

// IsAudit reports whether a start's move asks for an audit.
func IsAudit(move string) bool { return strings.EqualFold(move, "audit") }

func countAudits(moves []string) (audits int) {
	for _, text := range moves {
		if IsAudit(text) {
			audits++
		}
	}
	return audits
}

// checkSwitches refuses a value that would silently count as off.
func checkSwitches(query url.Values, names ...string) error {
	for _, name := range names {
		if value := query.Get(name); value != "" && value != "0" && value != "1" {
			return fmt.Errorf("%s takes 1 or 0 here, and not %.20q", name, value)
		}
	}
	return nil
}

// checkSceneStart refuses what a lesson's scene would have to ignore, since its script fits only its own program.
func checkSceneStart(query url.Values) error {
	for _, name := range []string{"fen", "chess960", "lab", "retry", "faults", "allow"} {
		if query.Get(name) != "" {
			return fmt.Errorf("a lesson's scene has its own position and faults, so it takes no %s", name)
		}
	}
	if len(query["move"]) > countAudits(query["move"]) {
		return errors.New("a lesson's scene has its own moves, and only an audit can follow them")
	}
	return checkSwitches(query, "break")
}

func findScene(query url.Values) (workbench.Scene, error) {
	if err := checkSceneStart(query); err != nil {
		return workbench.Scene{}, err
	}
	name, broken, audits := query.Get("scene"), query.Get("break") == "1", countAudits(query["move"])
	scene, err := sceneCalled(name, broken)
	if err != nil {
		return workbench.Scene{}, err
	}
	p, err := scene.perform(broken)
	if err != nil {
		return workbench.Scene{}, err
	}
	found := workbench.Scene{Title: scene.Title, Program: p.program, Script: p.trace.Decisions(), Notes: p.notes}
	if broken {
		found.Subtitle = safeguardOff(scene.Safeguard)
	}
	if audits == 0 {
		return found, nil
	}
	if scene.game == nil {
		return workbench.Scene{}, fmt.Errorf("the scene %q has no mirror to audit", name)
	}
	// The script still fits, since an audit begins only where the run without it ends.
	scene.calls = slices.Concat(scene.calls, slices.Repeat(calls(chess.Audit{}), audits))
	found.Program, err = scene.program(broken)
	return found, err
}

func findPuzzle(name, fix string) (workbench.Scene, error) {
	puzzle, err := puzzles.Named(name)
	if err != nil {
		return workbench.Scene{}, err
	}
	return puzzle.Scene(fix)
}

func checkCommands(commands []string) error {
	if len(commands) > maxCommands || len(strings.Join(commands, "")) > maxCommands*maxCommandLength {
		return errors.New("that is too long for one game: start again")
	}
	return nil
}
