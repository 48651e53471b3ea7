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
	p := newPlayer(program, choose)
	return &p.trace, p.play()
}

// Replay runs a program with some decisions. It does so twice, and returns an
// error that names the step if the program does not do the same both times.
func Replay(program Program, decisions ...Decision) (*Trace, error) {
	return newPlayer(program, following(decisions, func(*Trace) Decision { return "" })).playTwice()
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
			return cmp.Or(decisions[taken], " ") // An empty one is an error, and not the end.
		}
		return then(t)
	}
}

func (p *player) playTwice() (*Trace, error) {
	err := p.play()
	if len(p.taken) == 0 || p.stuck {
		return &p.trace, err
	}
	second := &runner{program: p.program, names: p.names, assumed: p.assumed}
	_, again := second.watch(func() error { return second.live(p.taken, func(*Bench) error { return nil }) })
	if differs, ok := errors.AsType[*divergence](again); ok { // That may be why a decision could not be taken.
		p.trace.Steps, err = p.trace.Steps[:min(differs.step()+1, len(p.trace.Steps))], again
	}
	return &p.trace, cmp.Or(err, again)
}

// player plays a run, and writes its trace.
type player struct {
	runner
	choose   func(*Trace) Decision
	trace    Trace
	taken    []pathStep // the steps that the trace has
	taking   Decision
	reached  uint64 // goals
	stuck    bool
	statuses map[id]shownStatus

	faultLimit *int // or nil for none
}

// allows reports whether an option stays within the limit of faults.
func (p *player) allows(b *Bench, o option) bool {
	return o.fault == 0 || p.faultLimit == nil || b.faults < *p.faultLimit
}

func newPlayer(program Program, choose func(*Trace) Decision) *player {
	return &player{runner: runner{program: program, names: newNames(), recording: true, assumed: ownTimers.complete()}, choose: choose}
}

var opening = move{aim: aim{open, 0, nobody, nobody}}

func (p *player) play() error {
	stuck, err := p.watch(func() error {
		_, err := p.walk([]pathStep{{move: opening}}, p.next)
		return err
	})
	if stuck != nil {
		step := Step{Decision: p.taking, Checks: []Verdict{*stuck}}
		if len(p.trace.Steps) > 0 {
			step.Picture, step.Faults = p.trace.Last().Picture, p.trace.Last().Faults
		}
		p.trace.Steps, p.stuck = append(p.trace.Steps, step), true
	}
	return err
}

// next records the step just taken, and asks for another.
func (p *player) next(b *Bench, path []pathStep) (*pathStep, error) {
	p.taken = path
	if len(path) == 1 {
		p.trace, p.statuses, p.reached = Trace{Drawing: b.drawing}, map[id]shownStatus{}, 0
	}
	step, options := p.record(b)
	if len(path) == 1 && path[0].slowly { // The decision has changed the opening itself, and does nothing more.
		first := step
		name := reservedNames[outside]
		first.Decision, step.Actors = "", nil
		step.Seen = []Message{{Sender: name, Receiver: name, Name: "open", Detail: "slowly, so the actors start in any order"}}
		p.trace.Steps = append(p.trace.Steps, first)
	}
	p.trace.Steps = append(p.trace.Steps, step)

	var decision Decision
	err := p.watchdog.Outside(func() { decision = p.choose(&p.trace) })
	if decision == "" || err != nil {
		return nil, err
	}
	o, err := b.find(decision, options, len(p.trace.Steps) == 1)
	if err == nil && !p.allows(b, o) {
		err = fmt.Errorf("it is one fault too many, since the limit here is %d", *p.faultLimit)
	}
	if err != nil {
		return nil, fmt.Errorf("step %d (%.80s) cannot be taken: %w", len(p.trace.Steps), decision, err)
	}
	if len(p.trace.Steps) > MaxSteps {
		return nil, fmt.Errorf("a run has at most %d steps", MaxSteps)
	}
	p.taking = b.decision(o)
	return &pathStep{move: o.move}, nil
}

// find returns the option that a decision means, or says what could be decided instead.
func (b *Bench) find(d Decision, options []option, isFirst bool) (option, error) {
	m, name, err := b.names.parse(d)
	if err != nil {
		return option{}, err
	}
	var others []string
	for _, o := range options {
		o.slowly = m.slowly
		if o.sameAs(m) && (name == "" || b.decision(o) == b.names.decision(m, name)) {
			return o, nil
		}
		if (o.fault == 0 || o.sameAs(m)) && len(others) < maxLines {
			others = append(others, string(b.decision(o)))
		}
	}
	switch {
	case m.verb == open && isFirst:
		return option{move: m}, nil
	case m.verb == wait && b.anyCell(choosing) == nil:
		m.fault = uint8(Deadline)
		return option{move: m}, nil
	case len(others) == 0:
		return option{}, errors.New("the actors are at rest")
	default:
		return option{}, errors.New("what can be is " + strings.Join(others, ", "))
	}
}

func (b *Bench) decision(o option) Decision {
	if o.from == nobody {
		return b.names.decision(o.move, "")
	}
	return b.names.decision(o.move, b.letters[o.index].words.Name)
}
