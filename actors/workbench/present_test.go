package workbench_test

import (
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// till takes one payment, and counts how often a trace asks about it.
type till struct {
	Paid  bool
	asked *int
}

func (t *till) Snapshot() any { return t.Paid }

func (t *till) Receive(ctx actor.Context) { t.Paid = t.Paid || ctx.Message() == "pay" }

func (t *till) Ignores(any) string {
	*t.asked++
	if t.Paid {
		return "it is paid"
	}
	return ""
}

func (t *till) Present() ([]workbench.Field, any) {
	*t.asked++
	return []workbench.Field{{Name: "drawer", Value: "shut"}}, map[string]bool{"paid": t.Paid}
}

func serving(program workbench.Program, body string) string {
	return post(workbench.Handler(func(string) (workbench.Scene, error) {
		return workbench.Scene{Title: "A shop", Subtitle: "After hours.", Program: program}, nil
	}), "run", body)
}

func TestATraceAsksAnActorWhatASearchDoesNot(t *testing.T) {
	asked := 0
	shop := func(b *workbench.Bench) {
		pid := b.Spawn("till", func() actor.Actor { return &till{asked: &asked} })
		b.Send(pid, "pay")
		b.Request(pid, "pay")
	}
	if result := search(t, shop, workbench.Options{}); !result.Holds || asked != 0 {
		t.Errorf("the search asked %d times: %v", asked, result)
	}
	contains(t, story(play(t, shop)), "outside -> till pay; ", "[ignored: it is paid]")
	contains(t, serving(shop, `{}`), `"title":"A shop","subtitle":"After hours."`,
		`"fields":[{"name":"drawer","value":"shut"}],"picture":{"paid":false}`, `"picture":{"paid":true}`, `"ignored":"it is paid"`)
}

// diary adds a page to itself for each message, and sends itself the next until it has enough.
type diary struct {
	Pages []string
	Most  int
}

func (d *diary) Receive(ctx actor.Context) {
	if len(d.Pages) < d.Most {
		d.Pages = append(d.Pages, strings.Repeat("x", 500))
		ctx.Send(ctx.Self(), "write")
	}
}

func diaryOf(pages int) workbench.Program {
	return func(b *workbench.Bench) { b.Spawn("diary", func() actor.Actor { return &diary{Most: pages} }) }
}

func TestAStateIsShownPastItsSummary(t *testing.T) {
	page := `"\"` + strings.Repeat("x", 500) + `\""`
	contains(t, serving(diaryOf(2), `{}`), `"fields":[{"name":"Pages","fields":[{"name":"0","value":`+page+`},{"name":"1","value":`+page+`}]},{"name":"Most","value":"2"}]`)
}

func TestLargeStatesCountAsAServedRunsWork(t *testing.T) {
	const mostBytes = 12 << 20
	answer := serving(diaryOf(900), `{}`)
	if !strings.Contains(answer, "take a decision to follow them") || len(answer) > mostBytes {
		t.Errorf("the answer has %d bytes, and ends %s", len(answer), answer[len(answer)-200:])
	}
}

func TestEachMishapShowsOnItsOwnMessage(t *testing.T) {
	program := func(b *workbench.Bench) {
		b.Describe(func(l workbench.Letter, m *workbench.Message) {
			if l.Message == "quiet" {
				m.Name = ""
			}
		})
		b.Spawn("a", does(func(ctx actor.Context) {
			if _, started := ctx.Message().(*actor.Started); started {
				ctx.Send(b.PID("b"), "quiet")
				ctx.Send(b.PID("b"), "toss")
				ctx.Send(b.PID("b"), "boom")
			}
		}))
		b.Spawn("b", on(func(ctx actor.Context, message string) {
			switch message {
			case "toss":
				workbench.Choose(ctx, 2)
				workbench.Note(ctx, "tossed")
			case "boom":
				panic("on purpose")
			}
		}))
	}
	contains(t, story(play(t, program, "drop a>b")), "a -> b quiet [dropped]; a -> b toss; b -> b choose 0; a -> b boom [makes its receiver panic]; b -> b panic")
}
