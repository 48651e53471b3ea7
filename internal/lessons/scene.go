// Package lessons has the scenes of the course in docs/lessons.
//
// A scene is a program for the workbench, with a script that picks one of its
// runs. Only there can a safeguard be turned off, and no game of a server is within its reach.
package lessons

import (
	"fmt"
	"slices"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Scene is something for a learner to run.
type Scene struct {
	Name   string `json:"name"`
	Lesson int    `json:"lesson"`
	Title  string `json:"title"`
	// Safeguard is what can be turned off, if anything.
	Safeguard string `json:"safeguard,omitempty"`
	// A scene with Commands is a game of tic-tac-toe.
	Commands []string `json:"commands,omitempty"`

	game     *boarddv1.CreateGameRequest // of a scene of chess
	calls    []any
	sabotage func(*chess.SquareTurn)
	actors   func(broken bool) workbench.Program // of a scene that is neither
	script   []cue
}

func sceneCalled(name string, broken bool) (Scene, error) {
	i := slices.IndexFunc(Scenes, func(scene Scene) bool { return scene.Name == name })
	if i < 0 {
		return Scene{}, fmt.Errorf("no scene is called %.20q", name)
	}
	if broken && Scenes[i].Safeguard == "" {
		return Scene{}, fmt.Errorf("the scene %q has no safeguard to turn off", name)
	}
	return Scenes[i], nil
}

func safeguardOff(title string) string { return "Safeguard off: " + title + "." }

func (s Scene) program(broken bool) (workbench.Program, error) {
	switch {
	case s.actors != nil:
		return s.actors(broken), nil
	case s.game == nil:
		return tictactoe.Program(nil, s.Commands), nil
	case broken: // the lessons are about messages that go astray, and a full disk would do its damage first
		faults := chess.AllFaults(chess.AnyKind)
		faults.Journal = 0
		return chess.Game{Creation: s.game, Calls: s.calls, Tamper: chess.Tamper{Square: s.sabotage}, Faults: faults}.Program()
	default:
		return chess.Game{Creation: s.game, Calls: s.calls}.Program()
	}
}
