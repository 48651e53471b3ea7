package workbench_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/ctxext"

	"github.com/boardd/boardd/actors/workbench"
)

// lastWins hears from x and from y, and only a step later shows which came last.
type lastWins struct {
	accounts   map[string]*int
	chosen     *int
	inContext  bool // it keeps the name there, and not as a pointer
	heard, won int
}

type choice string

var choiceID = ctxext.NextContextExtensionID()

func (choice) ExtensionID() ctxext.ContextExtensionID { return choiceID }

func (a *lastWins) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case string:
		if a.inContext {
			ctx.Set(choice(m))
		} else {
			a.chosen = a.accounts[m]
		}
		if a.heard++; a.heard == 2 {
			ctx.Send(ctx.Self(), 0)
		}
	case int:
		if a.inContext {
			a.chosen = a.accounts[string(ctx.Get(choiceID).(choice))]
		}
		*a.chosen++
		a.won = *a.accounts["x"]
	}
}

// reusing writes to a slice that it has sent.
type reusing struct {
	to     []*actor.PID
	buffer []string
}

func (a *reusing) Receive(ctx actor.Context) {
	switch ctx.Message() {
	case "go":
		a.buffer = []string{"old"}
		ctx.Send(a.to[0], a.buffer)
		ctx.Send(ctx.Self(), "again")
		ctx.Send(a.to[1], a.buffer)
		a.buffer = a.buffer[:0]
	case "again":
		a.buffer = append(a.buffer, "new")
		a.buffer = nil
	}
}

// subscriber keeps what it reads in a slice, or hears on the event stream.
type subscriber struct{ Heard string }

func (a *subscriber) Receive(ctx actor.Context) {
	self, system := ctx.Self(), ctx.ActorSystem()
	if m, ok := ctx.Message().([]string); ok {
		a.Heard = m[0]
	} else if ctx.Message() == "subscribe" {
		system.EventStream.Subscribe(func(event any) {
			if event == "news" {
				system.Root.Send(self, []string{"news"})
			}
		})
	}
}

func TestReductionsSeeStateThatIsInNoField(t *testing.T) {
	notUnderRace(t)
	choosing := func(inContext bool) workbench.Program {
		return func(b *workbench.Bench) {
			a := b.Spawn("a", func() actor.Actor {
				return &lastWins{accounts: map[string]*int{"x": new(0), "y": new(0)}, inContext: inContext}
			})
			for _, name := range []string{"x", "y"} {
				b.Send(b.Spawn(name, on(func(ctx actor.Context, _ string) { ctx.Send(a, name) })), "go")
			}
		}
	}
	won := func(b *workbench.Bench) string { return fmt.Sprint(b.Actor("a").(*lastWins).won) }
	newSubscriber := func() actor.Actor { return &subscriber{} }
	heard := func(b *workbench.Bench) string { return fmt.Sprint(b.Actor("x"), b.Actor("y")) }
	for name, c := range map[string]struct {
		program workbench.Program
		look    func(*workbench.Bench) string
		want    string
	}{
		"where a pointer points": {choosing(false), won, "0 | 1"},
		"the context":            {choosing(true), won, "0 | 1"},
		"a message that changes": {func(b *workbench.Bench) {
			to := []*actor.PID{b.Spawn("x", newSubscriber), b.Spawn("y", newSubscriber)}
			b.Send(b.Spawn("a", func() actor.Actor { return &reusing{to: to} }), "go")
		}, heard, "&{new} &{new} | &{new} &{old} | &{old} &{new} | &{old} &{old}"},
		"the event stream": {func(b *workbench.Bench) {
			b.Send(b.Spawn("x", newSubscriber), "subscribe")
			b.Send(b.Spawn("a", on(func(ctx actor.Context, _ string) { ctx.ActorSystem().EventStream.Publish("news") })), "go")
			b.Send(b.Spawn("y", newSubscriber), "subscribe")
		}, heard, "&{news} &{news} | &{news} &{} | &{} &{news} | &{} &{}"},
	} {
		if got, _ := ends(t, c.program, workbench.Options{}, c.look); strings.Join(got, " | ") != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// As by the order of a map, a hub sends the same messages in an order that changes from replay to replay.
func TestAnOrderThatChangesNeverHidesABadRun(t *testing.T) {
	for orders := range 64 {
		replays := 0
		result, _ := workbench.Search(t.Context(), func(b *workbench.Bench) { // an error will do
			to := []*actor.PID{b.Spawn("x", newListener), b.Spawn("y", newListener)}
			b.Send(b.Spawn("hub", func() actor.Actor {
				replays++
				return &hub{to, orders >> (replays % 6) & 1}
			}), "go")
			b.Always("x hears first", func() error {
				if len(b.Actor("y").(*listener).Heard) > len(b.Actor("x").(*listener).Heard) {
					return errors.New("y did")
				}
				return nil
			})
		}, workbench.Options{})
		if result.Holds {
			t.Errorf("with the orders %06b it holds", orders)
		}
	}
}

type hub struct {
	to    []*actor.PID
	first int
}

func (*hub) Snapshot() any { return 0 }

func (h *hub) Receive(ctx actor.Context) {
	if ctx.Message() == "go" {
		ctx.Send(h.to[h.first], "news")
		ctx.Send(h.to[1-h.first], "news")
	}
}

func TestFaultsForAMisspeltNameAreAnError(t *testing.T) {
	result, err := workbench.Search(t.Context(), func(b *workbench.Bench) {
		b.Send(b.Spawn("sink", deaf), "go")
		b.Admit(workbench.Drop, "snik")
	}, workbench.Options{Faults: 1})
	if contains(t, err, `"snik"`); result.Holds {
		t.Error(result)
	}
}
