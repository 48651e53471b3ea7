package lessons

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxMoves         = 8
	maxCommands      = 100
	maxCommandLength = 20
	maxStartBytes    = 4 << 10
)

// Find returns the program that a run's start names. A start is a URL's query:
//
//	scene=late&break=1
//	fen=FEN&move=e4&move=undo, with chess960=1, lab=1 or retry=1
//	tictactoe=1&say=b2&say=undo
func Find(start string) (workbench.Scene, error) {
	if len(start) > maxStartBytes {
		return workbench.Scene{}, fmt.Errorf("a run's start has at most %d bytes", maxStartBytes)
	}
	query, err := url.ParseQuery(start)
	switch {
	case err != nil:
		return workbench.Scene{}, fmt.Errorf("the run's start is damaged: %w", err)
	case query.Has("scene"):
		return findScene(query.Get("scene"), query.Get("break") == "1")
	case query.Has("fen"):
		return findMoves(query)
	case query.Has("tictactoe"):
		return workbench.Scene{Title: "Tic-tac-toe", Program: tictactoe.Program(nil, query["say"])}, checkCommands(query["say"])
	default:
		return workbench.Scene{}, errors.New("a run starts with a scene, a fen or tictactoe")
	}
}

func findScene(name string, broken bool) (workbench.Scene, error) {
	scene, err := sceneCalled(name, broken)
	if err != nil {
		return workbench.Scene{}, err
	}
	p, err := scene.perform(broken)
	if err != nil {
		return workbench.Scene{}, err
	}
	return workbench.Scene{Title: scene.Title, Program: p.program, Script: p.trace.Decisions(), Notes: p.notes}, nil
}

func findMoves(query url.Values) (workbench.Scene, error) {
	if len(query["move"]) > maxMoves {
		return workbench.Scene{}, fmt.Errorf("a run has at most %d moves", maxMoves)
	}
	game := chess.Game{
		Creation: &boarddv1.CreateGameRequest{Fen: query.Get("fen"), Chess960: query.Get("chess960") == "1", Lab: query.Get("lab") == "1"},
		Retry:    query.Get("retry") == "1",
	}
	for _, text := range query["move"] {
		var call any = move(text)
		intent, err := board.ParseCoordinates(text)
		if strings.EqualFold(text, "undo") {
			call = coordinator.Undo{Plies: 1}
		} else if game.Creation.Lab && len(text) == len("c1f4") && err == nil {
			call = coordinator.MoveTo{Intent: intent}
		}
		game.Calls = append(game.Calls, call)
	}
	program, err := game.Program()
	return workbench.Scene{Title: "What if?", Program: program}, err
}

func checkCommands(commands []string) error {
	if len(commands) > maxCommands || len(strings.Join(commands, "")) > maxCommands*maxCommandLength {
		return errors.New("that is too long for one game: start again")
	}
	return nil
}
