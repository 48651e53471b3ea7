package workbench

import (
	"fmt"
	"strings"
)

// Trace is what happened in a run.
type Trace struct {
	// Drawing is what the program passed to [Bench.Draw], or "".
	Drawing string `json:"drawing"`
	// Steps has the opening first, and then one step for each decision.
	Steps []Step `json:"steps"`
}

// Step is one decision, what followed from it, and how things stood afterwards.
type Step struct {
	Decision Decision `json:"decision"` // zero in the opening
	// Seen has the messages that arrived or were lost, in order.
	Seen     []Message `json:"seen,omitempty"`
	InFlight []Pending `json:"inFlight,omitempty"` // the oldest first
	Timers   []Pending `json:"timers,omitempty"`
	// Actors has all actors in the opening, and later those that have changed.
	Actors  []Status  `json:"actors,omitempty"`
	Checks  []Verdict `json:"checks,omitempty"`
	Picture string    `json:"picture,omitempty"`
	Faults  int       `json:"faults"` // so far
	AtRest  bool      `json:"atRest"`
}

// Message is a message in words.
type Message struct {
	Sender   string `json:"sender"`
	Receiver string `json:"receiver"`
	Name     string `json:"name"`
	Detail   string `json:"detail,omitempty"`
	// Fate is what became of it, if it was not simply received.
	Fate string `json:"fate,omitempty"`
	// Ignored is why its receiver ignored it, if that is an [Ignorer].
	Ignored string `json:"ignored,omitempty"`
	// Stamp and Icon are set only by a program's [Bench.Describe].
	Stamp string `json:"stamp,omitempty"`
	Icon  string `json:"icon,omitempty"`
}

// Pending is a message in flight or a timer, with what may be decided about it.
type Pending struct {
	Message
	Choices []Choice `json:"choices,omitempty"`
}

// Choice is a decision that may come next.
type Choice struct {
	Decision Decision `json:"decision"`
	Fault    bool     `json:"fault,omitempty"`
}

// Status is how an actor stands.
type Status struct {
	Name string `json:"name"`
	// Activity is idle, waiting (inside Receive), hung, suspended (until its supervisor decides) or stopped.
	Activity    string `json:"activity"`
	WaitsFor    string `json:"waitsFor,omitempty"`
	Generation  int    `json:"generation"`
	LastFailure string `json:"lastFailure,omitempty"`
	// State is a summary on one line, and Fields is the whole state as a tree.
	State  string  `json:"state,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Picture is what a [Presenter] gives the program's drawing. It is served as JSON.
	Picture any      `json:"picture,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
}

// Verdict is how a check stands.
type Verdict struct {
	Name string `json:"name"`
	// Result is holds, broken, or pending for a check that waits for rest.
	Result string `json:"result"`
	Detail string `json:"detail,omitempty"`
}

const (
	holds   = "holds"
	broken  = "broken"
	pending = "pending"
)

// String gives the message as a line of a transcript.
func (m Message) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%s -> %s  %s %s", m.Sender, m.Receiver, m.Name, m.Detail))
	if m.Fate != "" {
		text += " [" + m.Fate + "]"
	}
	if m.Ignored != "" {
		text += " [ignored: " + m.Ignored + "]"
	}
	return text
}

// Last returns the latest step.
func (t *Trace) Last() Step { return t.Steps[len(t.Steps)-1] }

// Decisions returns the decisions taken.
func (t *Trace) Decisions() (decisions []Decision) {
	for _, step := range t.Steps[1:] {
		decisions = append(decisions, step.Decision)
	}
	return decisions
}

// Broken returns the first check that broke, or nil.
func (t *Trace) Broken() error {
	for i, step := range t.Steps {
		for _, check := range step.Checks {
			if check.Result == broken {
				return fmt.Errorf("step %d breaks %q: %s", i, check.Name, check.Detail)
			}
		}
	}
	return nil
}

// maxLines is how many messages of one step a transcript shows.
const maxLines = 8

// String tells the run, with each step under its number.
func (t *Trace) String() string {
	var text strings.Builder
	for i, step := range t.Steps {
		number := fmt.Sprint(i)
		for n, m := range step.Seen {
			if n == maxLines-1 && len(step.Seen) > maxLines {
				fmt.Fprintf(&text, "%4s  and %d more\n", "", len(step.Seen)-n)
				break
			}
			fmt.Fprintf(&text, "%4s  %v\n", number, m)
			number = ""
		}
	}
	return text.String()
}
