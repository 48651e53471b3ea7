package lessons

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxHeldShown = 8

// Run is what happened in a scene, as the /lessons/ routes and a transcript tell it.
type Run struct {
	Scene
	Broken bool   `json:"broken"`
	Steps  []Step `json:"steps"`
	// Damaged says that a check broke, and Verdict how things stand.
	Damaged bool   `json:"damaged"`
	Verdict string `json:"verdict"`

	picture string // of the board at the end
}

// Step is one action of a script, and what followed.
type Step struct {
	Action string `json:"action"` // call, deliver, delay or deadline
	Note   string `json:"note,omitempty"`
	// A call's method and request, or the message that is delivered or delayed.
	Method  string            `json:"method,omitempty"`
	Request proto.Message     `json:"request,omitempty"`
	Message *boarddv1.Message `json:"message,omitempty"`

	Seen      []*boarddv1.Message `json:"seen,omitempty"`
	Held      []*boarddv1.Message `json:"held,omitempty"`  // the first few of those in flight
	Stuck     []string            `json:"stuck,omitempty"` // the actors inside Receive
	Placement string              `json:"placement"`       // by the squares themselves
}

// Play runs a scene, and if broken is set, without its safeguard.
func Play(name string, broken bool) (*Run, error) {
	scene, err := sceneCalled(name, broken)
	if err != nil {
		return nil, err
	}
	run := &Run{Scene: scene, Broken: broken}
	if scene.Commands != nil {
		return run, run.playTicTacToe()
	}
	p, err := scene.perform(broken)
	if err == nil {
		run.tell(p)
		run.judge(p.trace)
	}
	return run, err
}

func (r *Run) tell(p *performance) {
	var standing Step // how the last step left things
	stuck, made, answered := map[string]bool{}, 0, 0
	for i, taken := range p.trace.Steps {
		first := len(r.Steps)
		if i > 0 && made == answered && made < len(r.calls) {
			call := standing
			call.Action, call.Request = "call", r.calls[made]
			call.Method = strings.TrimSuffix(string(proto.MessageName(call.Request).Name()), "Request")
			r.Steps, made = append(r.Steps, call), made+1
		}
		if i == 1 && r.actors != nil {
			standing.Action = "call"
			r.Steps = append(r.Steps, standing)
		}
		if i > 0 && i == p.delayedAt {
			wait := standing
			wait.Action, wait.Message = delay, wire(p.late)
			r.Steps = append(r.Steps, wait)
		}
		if standing = p.standingAfter(i, stuck); i == 0 {
			continue
		}
		step := standing
		for _, m := range taken.Seen {
			if step.Seen = append(step.Seen, p.wireAt(i, m)); m.Receiver == "client" {
				answered++
			}
		}
		if step.Action = "deadline"; !strings.HasPrefix(string(taken.Decision), "fire") {
			step.Action, step.Message = "deliver", step.Seen[0]
		}
		r.Steps = append(r.Steps, step)
		r.Steps[first].Note = p.notes[i]
	}
}

// standingAfter also brings up to date which actors are stuck.
func (p *performance) standingAfter(i int, stuck map[string]bool) Step {
	taken := p.trace.Steps[i]
	step := Step{Placement: taken.Picture}
	for _, a := range taken.Actors {
		stuck[a.Name] = a.Activity == "waiting" || a.Activity == "hung"
	}
	for at := range (^board.Bitboard(0)).Squares() {
		if stuck[at.String()] {
			step.Stuck = append(step.Stuck, at.String())
		}
	}
	for _, pending := range taken.InFlight[:min(len(taken.InFlight), maxHeldShown)] {
		step.Held = append(step.Held, p.wireAt(i, pending.Message))
	}
	return step
}

// wireAt gives a message as it stands at a step. The workbench does not know that the script has delayed one.
func (p *performance) wireAt(step int, m workbench.Message) *boarddv1.Message {
	if m == p.late && step >= p.delayedAt {
		m.Fate = "delayed"
	}
	return wire(m)
}

func (r *Run) judge(trace *workbench.Trace) {
	if squares, err := board.ParsePlacement(trace.Last().Picture); err == nil {
		r.picture = draw(squares)
	}
	var trouble string
	for _, check := range trace.Last().Checks {
		trouble = cmp.Or(trouble, check.Detail)
	}
	switch r.Damaged = trouble != ""; {
	case r.Game != nil && r.Damaged:
		r.Verdict = "The audit fails: " + trouble + "."
	case r.Game != nil:
		r.Verdict = "The audit passes: the 64 squares, the mirror and the journal agree."
	case r.Damaged:
		r.Verdict = strings.ToUpper(trouble[:1]) + trouble[1:] + "."
	default:
		r.Verdict = "The actors are idle, and every check holds."
	}
}

func wire(m workbench.Message) *boarddv1.Message {
	message := &boarddv1.Message{Sender: m.Sender, Receiver: m.Receiver, Name: m.Name, Detail: m.Detail, Stamp: m.Stamp, Fate: m.Fate}
	if m.Icon != "" {
		p, _ := piece.FromRune(rune(m.Icon[0]))
		message.Kind, message.Color = boarddv1.Kind_KIND_NONE+boarddv1.Kind(p.Kind()), boarddv1.Color_COLOR_WHITE+boarddv1.Color(p.Color())
	}
	return message
}
