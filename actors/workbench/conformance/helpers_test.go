package conformance_test

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

var (
	defaults = workbench.Options{}
	noFaults = workbench.Options{NoFaults: true}
)

// noTimeout makes a future wait for as long as it takes.
const noTimeout time.Duration = -1

// A search takes ten times as long under the race detector. So it runs only
// the tests in which goroutines, timers or routers run beside a turn.
var underRace = regexp.MustCompile(`Goroutine|SleepMoves|Stock|Router`)

// search has a time limit only to end a test that has already failed.
func search(t *testing.T, program workbench.Program, options workbench.Options) (workbench.Result, error) {
	t.Helper()
	if testkit.Race && !underRace.MatchString(t.Name()) {
		t.Skip("is slow under the race detector, and adds nothing for it to see")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	return workbench.Search(ctx, program, options)
}

// onlyLongIf leaves the slower variants of a test to the long run.
func onlyLongIf(t *testing.T, slow bool) {
	t.Helper()
	if slow {
		testkit.OnlyLong(t, "takes seconds, and the short run has another variant")
	}
}

func wantHolds(t *testing.T, program workbench.Program, options workbench.Options) workbench.Result {
	t.Helper()
	result, err := search(t, program, options)
	if err != nil {
		t.Fatalf("every check should hold, but the search failed: %v", err)
	}
	if !result.Holds || !result.Complete {
		t.Fatalf("every check should hold, but:\n%v", result)
	}
	return result
}

func wantBroken(t *testing.T, program workbench.Program, options workbench.Options, check string) workbench.Result {
	t.Helper()
	result, err := search(t, program, options)
	if err != nil {
		t.Fatalf("%q should break, but the search failed: %v", check, err)
	}
	if result.Holds || result.Broken == nil || result.Broken.Name != check {
		t.Fatalf("%q should break, but:\n%v", check, result)
	}
	return result
}

// wantBadRun also requires that the run which was found breaks the same check when it is replayed.
func wantBadRun(t *testing.T, program workbench.Program, options workbench.Options, check string) workbench.Result {
	t.Helper()
	result := wantBroken(t, program, options, check)
	trace, err := workbench.Replay(program, result.Run...)
	if err != nil {
		t.Fatalf("the bad run %q does not replay: %v", result.Run, err)
	}
	if !strings.Contains(fmt.Sprint(trace.Broken()), check) {
		t.Fatalf("the replay of %q should break %q, but gives %v:\n%v", result.Run, check, trace.Broken(), trace)
	}
	return result
}

func wantRefused(t *testing.T, program workbench.Program, options workbench.Options, word string) {
	t.Helper()
	result, err := search(t, program, options)
	if err == nil || result.Holds {
		t.Fatalf("the search should fail with an error about %q, but:\n%v", word, result)
	}
	if !strings.Contains(err.Error(), word) {
		t.Fatalf("the error should mention %q: %v", word, err)
	}
}

// experiment sets up actors, and returns a function that says how a run has turned out.
type experiment func(*workbench.Bench) (outcome func() string)

// expecting adds the check that every run comes to rest with one outcome.
func (e experiment) expecting(check, want string) workbench.Program {
	return func(b *workbench.Bench) {
		outcome := e(b)
		b.AtRest(check, func() error { return equal(outcome(), want) })
	}
}

func (e experiment) inOneProcess() experiment {
	return func(b *workbench.Bench) func() string {
		b.OneProcess()
		return e(b)
	}
}

// outcomes returns, in order, all that a complete search reaches at rest.
func outcomes(t *testing.T, e experiment, options workbench.Options) []string {
	t.Helper()
	var mutex sync.Mutex
	reached := map[string]bool{}
	wantHolds(t, func(b *workbench.Bench) {
		outcome := e(b)
		b.AtRest("The outcome is noted", func() error {
			mutex.Lock()
			defer mutex.Unlock()
			reached[outcome()] = true
			return nil
		})
	}, options)
	return slices.Sorted(maps.Keys(reached))
}

func wantOutcomes(t *testing.T, e experiment, options workbench.Options, want ...string) {
	t.Helper()
	got := outcomes(t, e, options)
	want = slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		t.Fatalf("the search reaches %q, want %q", got, want)
	}
}

func equal[T comparable](got, want T) error {
	if got != want {
		return fmt.Errorf("got %#v, want %#v", got, want)
	}
	return nil
}

// copies makes each instance of an actor as a copy of one value.
func copies[T any, P interface {
	*T
	actor.Actor
}](first T) actor.Producer {
	return func() actor.Actor {
		instance := first
		return P(&instance)
	}
}

func does(receive func(actor.Context)) actor.Producer {
	return func() actor.Actor { return actor.ReceiveFunc(receive) }
}

// on is an actor that acts on one message, and ignores the others.
func on(message string, act func(actor.Context)) actor.Producer {
	return does(func(ctx actor.Context) {
		if ctx.Message() == message {
			act(ctx)
		}
	})
}

func is[T any](ctx actor.Context) bool {
	_, ok := ctx.Message().(T)
	return ok
}

// listener keeps the strings and the errors that it receives.
type listener struct{ Heard string }

func (l *listener) Receive(ctx actor.Context) {
	switch message := ctx.Message().(type) {
	case string, error:
		l.Heard = strings.TrimSpace(fmt.Sprint(l.Heard, " ", message))
	}
}

func spawnListener(b *workbench.Bench) (pid *actor.PID, heard func() string) {
	pid = b.Spawn("listener", copies(listener{}))
	return pid, func() string { return b.Actor("listener").(*listener).Heard }
}

// resultOf waits for a future, and gives its answer or its error as text.
func resultOf(future *actor.Future) string {
	answer, err := future.Result()
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(answer)
}

var (
	deadLetter = actor.ErrDeadLetter.Error()
	timedOut   = actor.ErrTimeout.Error()
)
