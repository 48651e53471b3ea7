package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxSteps is the most decisions that a run may have.
const MaxSteps = 1000

// Play runs a program, and asks choose for each decision until it returns "".
// With an error it also returns the steps before it. A broken check is no error: see [Trace.Broken].
func Play(program Program, choose func(*Trace) Decision) (*Trace, error) {
	r := &recorder{}
	return &r.trace, r.play(program, choose)
}

// Replay runs a program with some decisions. It does so twice, and returns an
// error that names the step if the program does not do the same both times.
func Replay(program Program, decisions ...Decision) (*Trace, error) {
	return playTwice(program, following(decisions, func(*Trace) Decision { return "" }))
}

// InOrder chooses the oldest message, or with none the next timer, until the actors are at rest.
func InOrder(t *Trace) Decision {
	for _, p := range slices.Concat(t.Last().InFlight, t.Last().Timers) {
		if len(p.Choices) > 0 && !p.Choices[0].Fault {
			return p.Choices[0].Decision
		}
	}
	return ""
}

func following(decisions []Decision, then func(*Trace) Decision) func(*Trace) Decision {
	return func(t *Trace) Decision {
		if taken := len(t.Steps) - 1; taken < len(decisions) {
			return cmp.Or(decisions[taken], " ") // an empty one is an error, and not the end
		}
		return then(t)
	}
}

func playTwice(program Program, choose func(*Trace) Decision) (*Trace, error) {
	first := &recorder{}
	err := first.play(program, choose)
	if first.last == nil || first.stuck {
		return &first.trace, err
	}
	_, again := watch(func(w *watchdog) error {
		b := open(program, w, false)
		defer b.close()
		return b.retrace(first.last)
	})
	if differs, ok := errors.AsType[*divergence](again); ok { // which may be why a decision could not be taken
		first.trace.Steps, err = first.trace.Steps[:min(differs.step+1, len(first.trace.Steps))], again
	}
	return &first.trace, cmp.Or(err, again)
}

// node is a state, as the way to it.
type node struct {
	parent *node
	option option
	hash   uint64
}

// path returns the nodes from the opening to n.
func (n *node) path() (path []*node) {
	for ; n != nil; n = n.parent {
		path = append(path, n)
	}
	slices.Reverse(path)
	return path
}

type divergence struct {
	step int
	move move
}

func (d *divergence) Error() string {
	where := "the opening"
	if d.step > 0 {
		where = fmt.Sprintf("step %d (%s)", d.step, d.move.decision(""))
	}
	return where + " went differently when it was replayed: an actor may depend only on its messages, " +
		"not on the time, random numbers, the order of a map, a router or state made outside the program"
}

// retrace takes a fresh bench to a node, and compares every state on the way.
func (b *Bench) retrace(to *node) error {
	for i, n := range to.path() {
		if i > 0 && b.fits(n.option) {
			b.step(n.option)
		}
		if b.hash() != n.hash {
			return cmp.Or(b.failure(), error(&divergence{i, n.option.move}))
		}
	}
	return b.failure()
}

// recorder plays a run, and writes its trace.
type recorder struct {
	trace    Trace
	last     *node
	taking   Decision
	stuck    bool
	statuses map[string]shownStatus
}

func (r *recorder) play(program Program, choose func(*Trace) Decision) error {
	stuck, err := watch(func(w *watchdog) error {
		b := open(program, w, true)
		defer b.close()
		r.trace.Drawing, r.statuses = b.drawing, map[string]shownStatus{}
		for taken := (option{}); b.failure() == nil; b.step(taken) {
			r.last = &node{r.last, taken, b.hash()}
			options := b.options(true)
			r.trace.Steps = append(r.trace.Steps, r.record(b, options))
			decision := choose(&r.trace)
			if decision == "" {
				return b.failure()
			}
			var err error
			if taken, err = b.find(decision, options); err != nil {
				return fmt.Errorf("step %d (%.80s) cannot be taken: %w", len(r.trace.Steps), decision, err)
			}
			if r.taking = b.decision(taken); len(r.trace.Steps) > MaxSteps {
				return fmt.Errorf("a run has at most %d steps", MaxSteps)
			}
		}
		return fmt.Errorf("step %d: %w", len(r.trace.Steps), b.failure())
	})
	if r.stuck = stuck != nil; r.stuck {
		step := Step{Decision: r.taking, Checks: []Verdict{*stuck}}
		if len(r.trace.Steps) > 0 {
			step.Picture, step.Faults = r.trace.Last().Picture, r.trace.Last().Faults
		}
		r.trace.Steps = append(r.trace.Steps, step)
	}
	return err
}

// find returns the option that a decision means, or says what could be decided instead.
func (b *Bench) find(d Decision, options []option) (option, error) {
	m, name, err := d.parse()
	if err != nil {
		return option{}, err
	}
	var others []string
	for _, o := range options {
		if o.move == m && (name == "" || b.decision(o) == m.decision(name)) {
			return o, nil
		}
		if (!o.fault || o.move == m) && len(others) < maxLines {
			others = append(others, string(b.decision(o)))
		}
	}
	if len(others) == 0 {
		return option{}, errors.New("the actors are at rest")
	}
	return option{}, errors.New("what can be is " + strings.Join(others, ", "))
}

func (b *Bench) decision(o option) Decision {
	if o.from == "" {
		return o.decision("")
	}
	return o.decision(b.letters[o.index].words.Name)
}
