package workbench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/boardd/boardd/actors/workbench/internal/bubble"
)

const maxPanics = 8 // that a result lists

// runner replays a program again and again, for one search or one play.
type runner struct {
	program   Program
	watchdog  *bubble.Watchdog
	names     *names
	recording bool
	assumed   traits // what the runs are made to cope with
	found     traits // what they have shown

	memo             map[turnKey]*outcome // each different turn so far
	knownTurns       []*knownTurn         // the same, in order
	learning         bool                 // Turns are added to those.
	origin           origin               // of the step in hand
	readsOnlyRunning bool                 // Only the actors that run are read.

	pollingHorizon time.Duration // or 0 unless a goroutine polls
	longerForecast int           // or 0
	hasGoroutines  bool          // A turn has woken one, or an actor holds a channel.
	hasClosures    bool          // An actor holds something that cannot be read.

	turns  int // that real code has taken
	panics []string

	// These tell what was going on if the watchdog steps in.
	path      []pathStep
	inside    atomic.Pointer[worker] // nil while time passes
	anyWorker atomic.Uint64          // the goroutine of one in the latest bubble
}

// pathStep is a step of a path: a move, and a hash of where it leads.
type pathStep struct {
	move
	lag  time.Duration // by which the actors' clock jumps first, to test whether they notice
	hash uint64        // or 0 until the step has been taken
}

func (r *runner) notePanic(text string) {
	if len(r.panics) < maxPanics && !slices.Contains(r.panics, text) {
		r.panics = append(r.panics, text)
	}
}

// watch runs work under a watchdog. If an actor is stuck in Receive, it returns that as a verdict.
func (r *runner) watch(work func() error) (stuck *Verdict, err error) {
	isStuck, err := bubble.Watch(func(w *bubble.Watchdog) error {
		r.watchdog = w
		return work()
	})
	if !isStuck {
		return nil, err
	}
	w, suspect := r.inside.Load(), r.anyWorker.Load()
	inTurn := w != nil && w.busy.Load()
	if inTurn {
		suspect = w.number.Load()
	}
	where, same := bubble.Obstacle(suspect)
	switch {
	case strings.Contains(where, "Mutex"):
		return nil, fmt.Errorf("a lock is wanted (%s) while its holder waits or is between two messages, which the workbench cannot follow: "+
			"unlock before waiting, or guard with a channel", where)
	case !same || !inTurn:
		return nil, fmt.Errorf("a goroutine never comes to rest (%s), so time cannot pass: it spins, or waits for input or for a channel "+
			"from outside the program. Make the channel or the context inside the program, or give the actor a stand-in", where)
	default:
		return &Verdict{noWaiting, broken, fmt.Sprintf("hang: %s does not return from Receive (%s)", w.as.name, where)}, nil
	}
}

// live runs the program afresh, takes it along a path, and calls then. It fills in the path's missing hashes.
func (r *runner) live(path []pathStep, then func(*Bench) error) error {
	return r.open(path, false, func(b *Bench) error {
		for i := range path {
			// Where actors keep to themselves, only the last step can show anything new.
			r.path, r.readsOnlyRunning = path[:i+1], r.assumed&entangled == 0 && i < len(path)-1
			if err := b.takeLast(r.path); err != nil {
				return err
			}
		}
		r.readsOnlyRunning = false
		return then(b)
	})
}

// open runs the program's own code in a new bubble, and calls then.
func (r *runner) open(path []pathStep, restoring bool, then func(*Bench) error) error {
	plan := map[futureKey]time.Duration{}
	for _, s := range path {
		if s.future != 0 {
			plan[futureKey{s.to, int(s.future)}] = s.at
		}
	}
	template := takeTemplate()
	defer returnTemplate(template)
	r.path, r.readsOnlyRunning = nil, false
	return r.watchdog.Run(func() error {
		if len(path) > 0 {
			time.Sleep(path[0].lag)
		}
		b := &Bench{runner: r, rules: rules{admitted: map[string]Fault{}}, restoring: restoring}
		b.host = newHost(b, template, plan)
		defer b.host.close()
		learning := r.learning
		r.learning = false // The turns of Settle are no part of any run.
		r.program(b)
		r.learning = learning
		b.endSetup()
		if b.err != nil {
			return fmt.Errorf("step 0: %w", b.err)
		}
		return then(b)
	})
}

// endSetup reads every actor again, since the program may have written to one, or declared its supervisor late.
func (b *Bench) endSetup() {
	b.apply(b.host.collect(nil))
	b.host.sync()
	if b.restoring && b.found&entangled == 0 { // Search never goes back to before this.
		b.found &^= unrestorable
	}
	for _, m := range b.host.mailboxes {
		if m != nil && (b.restoring || m.supervised != m.isSupervised()) {
			m.touched = true
		}
	}
	b.apply(b.host.collect(nil))
	b.now, b.faultsByID = time.Since(b.host.began), nil
}

// takeLast takes the last step of a path.
func (b *Bench) takeLast(path []pathStep) error {
	number := len(path) - 1
	s := &path[number]
	if s.lag > 0 && s.verb != open {
		b.pass(s.lag)
	}
	b.step(s.move)
	if b.err != nil && !errors.Is(b.err, errNoSuchMove) {
		return fmt.Errorf("step %d: %w", number, b.err)
	}
	hash := b.hash()
	if b.err != nil || s.hash != 0 && s.hash != hash {
		return b.diverged(path)
	}
	s.hash = hash
	return nil
}

// walk is live for a run whose steps are chosen as it goes. Next returns the step to take from
// each state, if any. The run is replayed whenever its real actors cannot simply go on.
func (r *runner) walk(path []pathStep, next func(b *Bench, path []pathStep) (*pathStep, error)) ([]pathStep, error) {
	for again := true; again; {
		again = false
		err := r.live(path, func(b *Bench) error {
			for {
				s, err := next(b, path)
				if s == nil || err != nil {
					return err
				}
				if s.verb == open {
					path = nil
				}
				path = append(path, *s)
				again = s.verb == open || s.future != 0 || b.host.wokeAhead || time.Since(b.host.began) > b.now+s.lag+s.span
				if again {
					return nil
				}
				r.path, b.forecast, b.host.quietAhead = path, nil, false
				if err := b.takeLast(path); err != nil {
					return err
				}
			}
		})
		if err != nil {
			return path, err
		}
	}
	return path, nil
}

// divergence says that the last step of a path has not led where it did before.
type divergence struct {
	path     []pathStep
	decision Decision
	real     bool // Its hashes are those of a real run, which the search did not expect.
	broken   bool // That run has broken a check.
}

func (r *runner) diverged(path []pathStep) error {
	return &divergence{path: slices.Clone(path), decision: r.names.decision(path[len(path)-1].move, "")}
}

func (d *divergence) step() int { return len(d.path) - 1 }

func (d *divergence) Error() string {
	where := "the opening"
	if d.step() > 0 {
		where = fmt.Sprintf("step %d (%s)", d.step(), d.decision)
	}
	return where + " went differently when it was replayed. " + chanceAdvice
}

const chanceAdvice = "So it depends on chance, on the order of a map, or on state that the program does not make afresh. " +
	"For chance call workbench.Choose, and range over a map's sorted keys"
