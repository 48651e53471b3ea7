package workbench_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

func is[T any](ctx actor.Context) bool {
	_, ok := ctx.Message().(T)
	return ok
}

// signing is a context decorator.
type signing struct{ actor.Context }

func (s signing) RequestFuture(pid *actor.PID, message any, timeout time.Duration) *actor.Future {
	return s.Context.RequestFuture(pid, fmt.Sprint("signed ", message), timeout)
}

// Each program reports to "out", and want is all that protoactor's own runtime can make it report, if no timeout comes early.
func TestARunEndsOnlyAsOnTheRealRuntime(t *testing.T) {
	notUnderRace(t)
	type stage struct {
		*workbench.Bench
		echo, out *actor.PID
	}
	start := func(s stage, name string, receive func(actor.Context), options ...actor.PropsOption) {
		s.Send(s.Spawn(name, does(receive), options...), "go")
	}
	for name, c := range map[string]struct {
		program func(stage)
		want    string
	}{
		"a watch of an actor that is stopping": {func(s stage) {
			start(s, "a", func(ctx actor.Context) {
				if ctx.Message() == "go" {
					ctx.Stop(s.echo)
					ctx.Watch(s.echo)
				} else if is[*actor.Terminated](ctx) {
					ctx.Send(s.out, "gone")
				}
			})
		}, "gone"},
		"two wait for one to stop": {func(s stage) {
			for _, name := range []string{"a", "b"} {
				start(s, name, func(ctx actor.Context) {
					if ctx.Message() == "go" {
						ctx.Send(s.out, fmt.Sprint(ctx.StopFuture(s.echo).Wait()))
					}
				})
			}
		}, "<nil><nil>"},
		"a pipe outlives its owner": {func(s stage) {
			start(s, "a", func(ctx actor.Context) {
				if ctx.Message() == "go" {
					ctx.RequestFuture(s.echo, "hi", time.Hour).PipeTo(s.out)
					ctx.Stop(ctx.Self())
				}
			})
		}, "hi!"},
		"a pipe races with its owner": {func(s stage) {
			start(s, "a", func(ctx actor.Context) {
				if ctx.Message() == "go" {
					ctx.RequestFuture(s.echo, "hi", time.Hour).PipeTo(s.out)
					ctx.Send(s.out, "asked")
				}
			})
		}, "askedhi! | hi!asked"},
		"one actor's answers keep their order": {func(s stage) {
			start(s, "a", func(ctx actor.Context) {
				for _, question := range []string{"1", "2"} {
					if ctx.Message() == "go" {
						ctx.ReenterAfter(ctx.RequestFuture(s.echo, question, time.Hour), func(answer any, _ error) { ctx.Send(s.out, answer) })
					}
				}
			})
		}, "1!2!"},
		"a child's name is used again": {func(s stage) {
			jobs, job := 0, actor.PropsFromFunc(func(ctx actor.Context) {
				if is[*actor.Started](ctx) {
					answer, _ := ctx.RequestFuture(s.echo, "hi", time.Hour).Result()
					ctx.Send(s.out, answer)
					ctx.Stop(ctx.Self())
				}
			})
			start(s, "a", func(ctx actor.Context) {
				if jobs < 2 && (ctx.Message() == "go" || is[*actor.Terminated](ctx)) {
					jobs++
					_, _ = ctx.SpawnNamed(job, "job") // a failure shows in what is reported
				}
			})
		}, "hi!hi!"},
		"a system message is not forwarded": {func(s stage) {
			worker := s.Spawn("worker", does(func(ctx actor.Context) {
				if is[*actor.Started](ctx) {
					ctx.Send(s.out, "started")
				}
			}))
			start(s, "proxy", func(ctx actor.Context) { ctx.Forward(worker) })
		}, "started"},
		"a panic leaves the receive timeout stopped": {func(s stage) {
			child := actor.PropsFromFunc(func(ctx actor.Context) {
				switch ctx.Message().(type) {
				case *actor.Started:
					ctx.SetReceiveTimeout(time.Hour)
				case *actor.ReceiveTimeout:
					ctx.Send(s.out, "timeout")
				case string:
					ctx.Send(s.out, "ouch")
					panic("ouch")
				}
			})
			start(s, "a", func(ctx actor.Context) {
				if ctx.Message() == "go" {
					ctx.Send(ctx.Spawn(child), "hi")
				}
			}, actor.WithSupervisor(actor.NewOneForOneStrategy(10, time.Hour, func(any) actor.Directive { return actor.ResumeDirective })))
		}, "ouch"},
		"timers that are due together race": {func(s stage) {
			for _, name := range []string{"a", "b"} {
				start(s, name, func(ctx actor.Context) {
					switch ctx.Message() {
					case "go":
						workbench.SendAfter(ctx, time.Hour, ctx.Self(), "due")
					case "due":
						ctx.Send(s.out, name)
						ctx.Send(s.out, name)
					}
				})
			}
		}, "aabb | abab | abba | baab | baba | bbaa"},
		"a decorator sees a request": {func(s stage) {
			start(s, "a", func(ctx actor.Context) {
				if ctx.Message() == "go" {
					ctx.RequestFuture(s.echo, "hi", time.Hour).PipeTo(s.out)
				}
			}, actor.WithContextDecorator(func(next actor.ContextDecoratorFunc) actor.ContextDecoratorFunc {
				return func(ctx actor.Context) actor.Context { return next(signing{ctx}) }
			}))
		}, "signed hi!"},
	} {
		t.Run(name, func(t *testing.T) {
			program := func(b *workbench.Bench) { c.program(stage{b, b.Spawn("echo", echo), b.Spawn("out", newListener)}) }
			got, _ := ends(t, program, workbench.Options{NoFaults: true}, func(b *workbench.Bench) string { return b.Actor("out").(*listener).Heard })
			if strings.Join(got, " | ") != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
