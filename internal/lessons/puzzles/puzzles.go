// Package puzzles has the course's puzzles, in which the learner is the network.
//
// A puzzle is a program for the workbench, with a check to break. One small function of it is shown, and
// has a flaw. The learner finds a run that breaks the check, and then chooses among other versions of
// that function. Neither par nor the right fix is written here, since a search finds both.
//
// Each puzzle is in a file of its own, whose name begins with "puzzle_". Those about chess run
// boardd's real steps, behind a [chess.Tamper] that puts the shown function in place of one safeguard.
package puzzles

import (
	"fmt"
	"slices"

	"github.com/boardd/boardd/actors/workbench"
)

// All are the puzzles, from easy to hard.
var All = []Puzzle{
	tickets(),
	standoff(),
	vanish(),
	silence(),
	twice(),
	writtenTwice(),
	promise(),

	late(),
	rollback(),
	newborn(),
	doubt(),

	again(),
	echo(),
	counter(),
	lease(),
	trip(),
}

// The levels.
const (
	easy   = "easy"
	medium = "medium"
	hard   = "hard"
)

// Puzzle is a check to break, and then to mend. Its Story, Hints and Moral are Markdown.
type Puzzle struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Level  string `json:"level"`
	Lesson int    `json:"lesson"` // that teaches it
	Story  string `json:"story"`
	// Version has the flaw.
	Version
	// Check names the check to break. A program may have a second, so that a fix which does nothing fails.
	Check string `json:"check"`
	// Faults is the most that a run may have.
	Faults int      `json:"faults"`
	Hints  []string `json:"hints"`
	Fixes  []Fix    `json:"fixes"`
	Moral  string   `json:"moral"`
}

// Fix is one way to mend a puzzle. Its Label and Why are Markdown.
type Fix struct {
	Label string `json:"label"`
	Version
	// Why says why it works or fails.
	Why string `json:"why"`
}

// Named returns the puzzle that has a name.
func Named(name string) (Puzzle, error) {
	i := slices.IndexFunc(All, func(p Puzzle) bool { return p.Name == name })
	if i < 0 {
		return Puzzle{}, fmt.Errorf("no puzzle is called %.20q", name)
	}
	return All[i], nil
}

// Letter is what links call the fix at some place in a puzzle's list.
func Letter(place int) string { return string(rune('a' + place)) }

// Scene returns the puzzle with the fix that has a letter, or for "" with its flaw.
func (p Puzzle) Scene(letter string) (workbench.Scene, error) {
	scene, version := workbench.Scene{Title: p.Title, FaultLimit: &p.Faults}, p.Version
	for place, fix := range p.Fixes {
		if Letter(place) == letter {
			scene.Subtitle, version = fmt.Sprintf("With fix %c.", 'A'+place), fix.Version
		}
	}
	if letter != "" && scene.Subtitle == "" {
		return workbench.Scene{}, fmt.Errorf("the puzzle %q has the fixes a to %s, and not %.20q", p.Name, Letter(len(p.Fixes)-1), letter)
	}
	var err error
	scene.Program, err = version.program()
	return scene, err
}
