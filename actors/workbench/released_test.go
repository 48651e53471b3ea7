package workbench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// busyOffice has futures, timers, children, watches and stops, in several actors at once.
func busyOffice(b *workbench.Bench) {
	e, out := b.Spawn("echo", echo), b.Spawn("out", newListener)
	for i, timeout := range []time.Duration{time.Second, time.Second, time.Minute} {
		b.Send(b.Spawn(fmt.Sprint("clerk", i), does(func(ctx actor.Context) {
			switch ctx.Message() {
			case "go":
				ctx.RequestFuture(e, "piped", 2*timeout).PipeTo(out)
				answer, err := ctx.RequestFuture(e, "awaited", timeout).Result()
				ctx.Send(out, fmt.Sprint(answer, err))
				workbench.SendAfter(ctx, timeout, ctx.Self(), "leave")
			case "leave":
				ctx.Stop(ctx.Self())
			}
		})), "go")
	}
	b.Spawn("boss", does(func(ctx actor.Context) {
		switch ctx.Message().(type) {
		case *actor.Started:
			ctx.Watch(b.PID("clerk0"))
			ctx.Send(ctx.Spawn(actor.PropsFromProducer(func() actor.Actor { return &fragile{} })), 0)
			ctx.SetReceiveTimeout(time.Hour)
		case *actor.ReceiveTimeout:
			ctx.ReenterAfter(ctx.PoisonFuture(e), func(any, error) { ctx.Stop(ctx.Self()) })
		}
	}))
}

// Release 95704c4 took these runs at random, faults included. Never rewrite the file.
func TestReleasedRunsReplay(t *testing.T) {
	var runs []struct {
		Decisions []workbench.Decision
		Story     string
	}
	text, err := os.ReadFile("testdata/runs-95704c4.json")
	if err == nil {
		err = json.Unmarshal(text, &runs)
	}
	if err != nil || len(runs) == 0 {
		t.Fatal(err)
	}
	for _, run := range runs {
		trace, err := workbench.Replay(busyOffice, run.Decisions...)
		got := strings.ReplaceAll(story(trace), " [makes its receiver panic]", "") // That release did not mark such a message.
		if err != nil || got != run.Story || !trace.Last().AtRest {
			t.Errorf("%q: %v\ngot  %s\nwant %s", run.Decisions, err, got, run.Story)
		}
	}
}
