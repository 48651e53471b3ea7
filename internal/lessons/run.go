package lessons

import (
	"cmp"
	"strings"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxUnreadShown = 8

// Run is what happened in a scene, as a transcript tells it.
type Run struct {
	Scene
	broken bool // the scene's safeguard was off

	entries   []Entry
	unread    []*boarddv1.Message // the first few of those that were still in flight at the end
	placement string              // at the end, by the squares themselves
	picture   string              // a drawing of that placement
	verdict   string
	damaged   bool // a check broke
}

// Play runs a scene, and if broken is set, without its safeguard.
func Play(name string, broken bool) (*Run, error) {
	scene, err := sceneCalled(name, broken)
	if err != nil {
		return nil, err
	}
	run := &Run{Scene: scene, broken: broken}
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
	last := len(p.trace.Steps) - 1
	// Step 0 is the start of the actors, which is no part of the story.
	for i := 1; i <= last; i++ {
		if note := p.notes[i]; note != "" {
			r.entries = append(r.entries, Entry{Note: note})
		}
		for _, m := range p.trace.Steps[i].Seen {
			r.entries = append(r.entries, Entry{Message: p.wireAt(i, m)})
		}
	}
	inFlight := p.trace.Last().InFlight
	for _, pending := range inFlight[:min(len(inFlight), maxUnreadShown)] {
		r.unread = append(r.unread, p.wireAt(last, pending.Message))
	}
}

// wireAt gives a message as it stands at a step. The workbench does not know that the script has delayed one.
func (p *performance) wireAt(step int, m workbench.Message) *boarddv1.Message {
	asSent := m
	asSent.Ignored = ""
	if asSent == p.late && step >= p.delayedAt {
		m.Fate = "delayed"
	}
	return wire(m)
}

func (r *Run) judge(trace *workbench.Trace) {
	r.placement = trace.Last().Picture
	if squares, err := board.ParsePlacement(r.placement); err == nil {
		r.picture = draw(squares)
	}
	var trouble string
	for _, check := range trace.Last().Checks {
		trouble = cmp.Or(trouble, check.Detail)
	}
	r.damaged = trouble != ""
	switch {
	case r.game != nil && r.damaged:
		r.verdict = "The audit fails: " + trouble + "."
	case r.game != nil:
		r.verdict = "The audit passes: the 64 squares, the mirror and the journal agree."
	case r.damaged:
		r.verdict = strings.ToUpper(trouble[:1]) + trouble[1:] + "."
	default:
		r.verdict = "The actors are idle, and every check holds."
	}
}

func wire(m workbench.Message) *boarddv1.Message {
	message := &boarddv1.Message{Sender: m.Sender, Receiver: m.Receiver, Name: m.Name, Detail: m.Detail, Stamp: m.Stamp, Fate: m.Fate, Ignored: m.Ignored}
	if m.Icon != "" {
		p, _ := piece.FromRune(rune(m.Icon[0]))
		message.Kind, message.Color = boarddv1.Kind_KIND_NONE+boarddv1.Kind(p.Kind()), boarddv1.Color_COLOR_WHITE+boarddv1.Color(p.Color())
	}
	return message
}
