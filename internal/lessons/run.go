// Package lessons runs the scenes of the course in docs/lessons.
//
// A scene is a script that delivers the messages of real actors one at a time.
// It runs in a sandbox with a journal, a clock and games of its own. Only there
// can a safeguard be turned off, by tampering with messages in the post, so no
// game of a server is within its reach.
package lessons

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Scene is something for a learner to run.
type Scene struct {
	Name   string `json:"name"`
	Lesson int    `json:"lesson"`
	Title  string `json:"title"`
	// Safeguard is what can be turned off, if anything.
	Safeguard string `json:"safeguard,omitempty"`

	// A scene with a Game can be played again on any server, through the debugger.
	Game  *boarddv1.CreateGameRequest  `json:"game,omitempty"`
	Fault *boarddv1.InjectFaultRequest `json:"fault,omitempty"`
	// A scene with Commands is a game of tic-tac-toe.
	Commands []string `json:"commands,omitempty"`

	script   func(*sandbox)
	sabotage sabotage
}

// Run is what happened in a scene.
type Run struct {
	Scene
	Broken bool   `json:"broken"`
	Steps  []Step `json:"steps"`
	// Damaged says that the board did not come through, and Verdict how it stands.
	Damaged bool   `json:"damaged"`
	Verdict string `json:"verdict"`

	picture string // of the board at the end
}

// The things that a script does.
const (
	actionCall     = "call"
	actionDeliver  = "deliver"
	actionDelay    = "delay"
	actionDeadline = "deadline"
)

// Step is one action of a script, and what followed.
type Step struct {
	Action string `json:"action"`
	Note   string `json:"note,omitempty"`
	// A call's method and request, or the message that is delivered or delayed.
	Method  string            `json:"method,omitempty"`
	Request proto.Message     `json:"request,omitempty"`
	Message *boarddv1.Message `json:"message,omitempty"`

	Seen      []*boarddv1.Message `json:"seen,omitempty"`
	Held      []*boarddv1.Message `json:"held,omitempty"`  // the first few of those in flight
	Stuck     []string            `json:"stuck,omitempty"` // the actors inside Receive
	Placement string              `json:"placement"`       // by the squares' own reports
}

// Play runs a scene, and if broken is set, without its safeguard.
func Play(ctx context.Context, name string, broken bool) (*Run, error) {
	i := slices.IndexFunc(Scenes, func(scene Scene) bool { return scene.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("no scene is called %.20q", name)
	}
	run := &Run{Scene: Scenes[i], Broken: broken}
	if broken && run.Safeguard == "" {
		return nil, fmt.Errorf("the scene %q has no safeguard to turn off", name)
	}
	if run.Commands != nil {
		return run, run.playTicTacToe(ctx)
	}
	return run, run.playInSandbox()
}

// Messages returns all that was said, in the order of delivery.
func (r *Run) Messages() (messages []*boarddv1.Message) {
	for _, step := range r.Steps {
		messages = append(messages, step.Seen...)
	}
	return messages
}
