package tests

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestRunPageAndAGameShowASquaresClosures(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := s.openRun("scene=become")
	reaches := func(piece, yes, no string) {
		t.Helper()
		p.shows(".actor-title", piece)
		p.shows("figure:has(.target[data-mark="+yes+"])", "Move closure")
		p.shows("figure:has(.capture[data-mark="+yes+"])", "Capture closure")
		p.lacks(".closures [data-mark=" + no + "]")
	}
	p.fill("Speed", "Instant")
	p.click("c1")
	reaches("white bishop", "h6", "b3")
	p.press("button", "Play")
	reaches("white knight", "b3", "h6")

	p.visit("#/game/" + s.create(&boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/8/8/3P4/2B5"}))
	p.press("button", "Inspect")
	p.click("c1")
	reaches("white bishop", "h6", "b3")
}

func TestRunPageAsksAll64(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := s.openRun("scene=fold")
	p.press(".tabs a", "Mirror")
	p.shows("h3", "The mirror")
	p.fill("Speed", "Fast")
	p.press("button", "Ask all 64")
	p.shows(".panel output", "in agreement")
	p.shows(".panel .verdict", "mirror XOR fold = 0")
	p.holds("f4", "white bishop")
	p.press(".tabs a", "Sequence")
	p.press(".exchange", "what_am_i and answers")
	p.press(".tabs a", "Mirror")
	p.scrollTo("h3", "of 64 answers")

	p.visit(s.runLink("scene=late&break=1") + "&tab=mirror")
	p.stands("scene=late&break=1", 0)
	p.fill("Speed", "Instant")
	p.press("button", "Ask all 64")
	p.shows(".panel output.trouble", "a4")
}

func TestRunPageShowsAnActorsStateAndMailbox(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const start = "scene=transfer"
	p := serve(t).openRun(start)
	p.fill("Speed", "Instant")
	p.forwardTo(start, 0, 1)
	p.click("Inspect savings")
	p.shows(".state h3", "not changed by this step")
	p.shows("[data-held]", "checking → savings")
	p.shows("[data-held]", "Coins: 30")
	p.press("[data-held] button", "Deliver")
	p.stands(start, 2)
	p.shows(".state h3", "with what this step changed")
	changed := await[[2]int](p, `((row) => row && ["del", "ins"].map((tag) => Number(row.querySelector(tag).textContent)))(document.querySelector(".state li:has(> del + ins)"))`)
	if changed[1]-changed[0] != 30 {
		t.Errorf("the deposit of 30 coins is shown as a change from %d to %d", changed[0], changed[1])
	}
	p.shows(".panel", "No message is on its way to savings")
}

type sale struct{ Item string }

// shop has far more state than a line can hold.
type shop struct{ Stock map[string]int }

func (s *shop) Receive(ctx actor.Context) {
	if m, ok := ctx.Message().(sale); ok {
		s.Stock[m.Item]--
	}
}

func TestRunPageShowsWhatChangedInALargeState(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	program := func(b *workbench.Bench) {
		pid := b.Spawn("the-shop-on-the-corner", func() actor.Actor {
			stock := map[string]int{}
			for i := range 200 {
				stock[fmt.Sprintf("item-%03d", i)] = 5
			}
			return &shop{stock}
		})
		b.Send(pid, sale{"item-190"})
		b.Send(pid, sale{"item-007"})
	}
	served := httptest.NewServer(workbench.Handler(func(string) (workbench.Scene, error) { return workbench.Scene{Program: program}, nil }))
	t.Cleanup(served.Close)
	p := openTab(t, served.URL+"/?workbench#/run")
	p.laptop()
	p.forwardTo("", 0, 1)
	p.press(".actor", "corner")
	p.shows(".state li", `"item-190" 5 4 changed`)
	p.shows("[data-held]", "item-007")
	p.press("summary", "and 199 unchanged")
	p.scrollTo(".state b", "item-199")
}
