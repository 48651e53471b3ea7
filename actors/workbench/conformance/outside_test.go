package conformance_test

import (
	"fmt"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

func TestSpawnPropsNamesItsActor(t *testing.T) {
	// The props are made once, as a user's are, so no run may leave anything in them.
	props := actor.PropsFromProducer(copies(listener{}))
	wantOutcomes(t, func(b *workbench.Bench) func() string {
		b.Send(b.SpawnProps("a", props), "first")
		b.Send(b.PID("a"), "second")
		return func() string { return b.Actor("a").(*listener).Heard }
	}, defaults, "first second")
}

func TestRequestFromOutside(t *testing.T) {
	for _, c := range []struct {
		name    string
		answers []string
		want    string
	}{
		{"no answer", nil, "<nil>"},
		{"one answer", []string{"pong"}, "pong"},
		{"two answers", []string{"first", "second"}, "first"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantOutcomes(t, func(b *workbench.Bench) func() string {
				answer := b.Request(b.Spawn("a", on("ping", func(ctx actor.Context) {
					for _, answer := range c.answers {
						ctx.Respond(answer)
					}
				})), "ping")
				return func() string { return fmt.Sprint(answer()) }
			}, defaults, c.want)
		})
	}
	t.Run("in a race", func(t *testing.T) {
		wantOutcomes(t, func(b *workbench.Bench) func() string {
			pid := b.Spawn("counter", copies(tally{}))
			b.Send(b.Spawn("a", on("go", func(ctx actor.Context) { ctx.Send(pid, "add") })), "go")
			answer := b.Request(pid, "read")
			return func() string { return fmt.Sprint(answer()) }
		}, defaults, "0", "1")
	})
}

type tally struct{ Count int }

func (c *tally) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "add":
		c.Count++
	case "read":
		ctx.Respond(fmt.Sprint(c.Count))
	}
}

func TestStopFromOutside(t *testing.T) {
	stopping := func(stopsFirst bool) experiment {
		return func(b *workbench.Bench) func() string {
			pid, heard := spawnListener(b)
			working := b.Spawn("a", does(func(ctx actor.Context) {
				switch {
				case ctx.Message() == "work":
					ctx.Send(pid, "worked")
				case is[*actor.Stopped](ctx):
					ctx.Send(pid, "stopped")
				}
			}))
			if stopsFirst {
				b.Stop(working)
			}
			b.Send(working, "work")
			if !stopsFirst {
				b.Stop(working)
			}
			return heard
		}
	}
	t.Run("may overtake a message", func(t *testing.T) { wantOutcomes(t, stopping(false), defaults, "stopped", "worked stopped") })
	t.Run("is never overtaken", func(t *testing.T) { wantOutcomes(t, stopping(true), defaults, "stopped") })
}

// triangle has an actor send the listener one message directly, and another by way of a relay.
func triangle(directFirst bool) experiment {
	return func(b *workbench.Bench) func() string {
		pid, heard := spawnListener(b)
		relay := b.Spawn("relay", on("relayed", func(ctx actor.Context) { ctx.Forward(pid) }))
		b.Send(b.Spawn("a", on("go", func(ctx actor.Context) {
			if directFirst {
				ctx.Send(pid, "direct")
			}
			ctx.Send(relay, "relayed")
			if !directFirst {
				ctx.Send(pid, "direct")
			}
		})), "go")
		return heard
	}
}

func TestOneProcess(t *testing.T) {
	const check, inOrder, overtaken = "The direct message comes first", "direct relayed", "relayed direct"
	t.Run("only a network lets an effect overtake its cause", func(t *testing.T) {
		wantBadRun(t, triangle(true).expecting(check, inOrder), defaults, check)
		wantHolds(t, triangle(true).inOneProcess().expecting(check, inOrder), defaults)
	})
	t.Run("a relay can act between two sends of one Receive", func(t *testing.T) {
		wantOutcomes(t, triangle(false).inOneProcess(), defaults, inOrder, overtaken)
		wantBadRun(t, triangle(false).inOneProcess().expecting(check, inOrder), defaults, check)
	})
	t.Run("unrelated senders still race", func(t *testing.T) {
		wantOutcomes(t, func(b *workbench.Bench) func() string {
			b.OneProcess()
			pid, heard := spawnListener(b)
			for _, name := range []string{"a", "b"} {
				b.Send(b.Spawn(name, on("go", func(ctx actor.Context) { ctx.Send(pid, name) })), "go")
			}
			return heard
		}, defaults, "a b", "b a")
	})
}
