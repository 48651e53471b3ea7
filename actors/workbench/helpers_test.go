package workbench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
)

func does(receive func(actor.Context)) actor.Producer {
	return func() actor.Actor { return actor.ReceiveFunc(receive) }
}

// on is an actor that heeds only strings.
func on(receive func(ctx actor.Context, message string)) actor.Producer {
	return does(func(ctx actor.Context) {
		if message, ok := ctx.Message().(string); ok {
			receive(ctx, message)
		}
	})
}

var (
	deaf = on(func(actor.Context, string) {})
	echo = on(func(ctx actor.Context, message string) { ctx.Respond(message + "!") })
)

// listener keeps the strings that it gets.
type listener struct{ Heard string }

func (l *listener) Receive(ctx actor.Context) {
	if message, ok := ctx.Message().(string); ok {
		l.Heard += message
	}
}

func newListener() actor.Actor { return &listener{} }

// story tells a run's messages on one line.
func story(trace *workbench.Trace) string {
	var lines []string
	for _, step := range trace.Steps {
		for _, m := range step.Seen {
			lines = append(lines, strings.Join(strings.Fields(m.String()), " "))
		}
	}
	return strings.Join(lines, "; ")
}

// play takes some decisions, and goes on in order.
func play(t *testing.T, program workbench.Program, decisions ...workbench.Decision) *workbench.Trace {
	t.Helper()
	trace, err := workbench.Play(program, func(so *workbench.Trace) workbench.Decision {
		if len(so.Steps) <= len(decisions) {
			return decisions[len(so.Steps)-1]
		}
		return workbench.InOrder(so)
	})
	if err == nil {
		_, err = workbench.Replay(program, trace.Decisions()...)
	}
	if err != nil {
		t.Fatalf("%v\n%v", err, trace)
	}
	return trace
}

// notUnderRace is for a test that takes ten times as long under the race detector, and adds nothing for it to see.
func notUnderRace(t *testing.T) {
	t.Helper()
	if testkit.Race {
		t.Skip("is slow under the race detector, where other tests have futures, timers and goroutines")
	}
}

func search(t *testing.T, program workbench.Program, options workbench.Options) workbench.Result {
	t.Helper()
	result, err := workbench.Search(t.Context(), program, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func contains(t *testing.T, got any, parts ...string) {
	t.Helper()
	rest := fmt.Sprint(got)
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is not in its place in:\n%v", part, got)
			return
		}
	}
}
