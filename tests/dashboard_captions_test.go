package tests

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// decisionText matches a decision as links write it, such as "deliver a1>a4#2".
const decisionText = `\w>\w|\w#\d`

func (s *server) runLink(start string) string {
	return s.url + "/#/run?start=" + url.QueryEscape(start)
}

// openRun opens a run's own page at its first step, on a laptop.
func (s *server) openRun(start string) *tab {
	s.t.Helper()
	p := openTab(s.t, s.runLink(start))
	p.laptop()
	p.stands(start, 0)
	return p
}

// forwardTo presses Forward until the page is at a step.
func (p *tab) forwardTo(start string, from, to int) {
	p.t.Helper()
	for step := from + 1; step <= to; step++ {
		p.press("button", "Forward")
		p.stands(start, step)
	}
}

// stepOf returns the first step of a run that begins with a message of a name.
func stepOf(trace *workbench.Trace, name string) int {
	return slices.IndexFunc(trace.Steps, func(step workbench.Step) bool { return len(step.Seen) > 0 && step.Seen[0].Name == name })
}

// rests waits until no message is in the air.
func (p *tab) rests() {
	p.t.Helper()
	p.lacks(".flight .label:not(.held), .flight .spark")
}

// deliverUntil lets a paused game's messages go, one at a time, until one of a name is the next.
func (p *tab) deliverUntil(name string) {
	p.t.Helper()
	for {
		next := await[[2]string](p, `((row) => row && [row.dataset.held, row.querySelector(".name").textContent])(document.querySelector("[data-held]"))`)
		if next[1] == name {
			return
		}
		p.press("button", "Deliver next")
		p.lacks("[data-held='" + next[0] + "']")
	}
}

func TestRunPageRestsOnTheOutcomeOfAStep(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := s.openRun("scene=pin")
	refused := func(call, reason string) {
		t.Helper()
		p.shows(".verdict.order", call+" was refused")
		p.rests()
		p.shows(".caption", reason)
		p.lacks(".verdict.answer")
		if caption := await[string](p, `document.querySelector(".caption").innerText`); strings.Contains(caption, "says yes") {
			t.Errorf("the caption rests on %q", caption)
		}
	}
	p.fill("Speed", "Fast")
	p.forwardTo("scene=pin", 0, 3)
	refused("Nd5", "the knight on c3 is pinned by the bishop on b4")

	start := url.Values{"fen": {"4k3/8/8/8/8/8/3P4/2B1K3 w - - 0 1"}}.Encode()
	p.visit(s.runLink(start))
	p.stands(start, 0)
	p.drag("c1", "f4")
	refused("c1f4", "d2")

	// This run goes on after the answer, to sync the squares.
	p.visit(s.runLink("scene=crash") + "&at=4")
	p.shows(".caption", "This crashes c1: cannot_moveto")
	p.press("button", "Play")
	p.shows(".verdict.order", "ended with an error.c1 crashed with cannot_moveto")

	p.visit(s.runLink("scene=cost") + "&at=99")
	p.shows(".caption", "It is stored")
	p.shows(".verdict.answer", "6 of 6 checks hold")
}

func TestRunPageTellsOnlyWhatHappened(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := s.openRun("scene=late")
	p.fill("Speed", "Instant")
	late := s.playRun("scene=late")
	for step := range len(late.Steps) - 1 {
		p.neverSays(decisionText)
		p.forwardTo("scene=late", step, step+1)
	}
	p.shows(".caption", "is ignored by a4: its stamp, 1.3, is older")
	p.shows(".exchange[aria-current=true]", "[ignored]")
	p.neverSays("sends the piece's history")

	appended := stepOf(s.playRun("scene=cost"), "appended")
	p.visit(s.runLink("scene=cost") + "&tab=debugger")
	p.forwardTo("scene=cost", 0, appended-1)
	p.press("[data-held] button", "Drop")
	p.stands("scene=cost", appended)
	p.shows(".caption", "is lost, so the coordinator never hears of it")
	p.neverSays("It is stored|" + decisionText)
	p.press(".tabs a", "Mirror")
	p.shows(".panel .verdict", "on 2 of 64 squares")
	p.press("button", "First run")
	p.forwardTo("scene=cost", appended-1, appended)
	p.shows(".panel .verdict", "mirror XOR fold = 0")
}

func TestRunPageLeadsWithTheCauseOfABadRun(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	printed, _ := run(t, "explore", "castle", "--break")
	link := regexp.MustCompile(`/#/run\S+`).FindString(printed)
	p := openTab(t, s.url+link)
	p.laptop()
	p.shows("h1", "A bad run")
	p.shows("header small", "Safeguard off: rollback")
	p.shows(".account p", "Step 6 Fault: moveto from coordinator to h1 is lost")
	p.shows(".account p", "Step 27 The check “The squares agree with the mirror” fails. A white king is lost")
	p.scrollTo(".branches [aria-current=true]", "6: moveto from coordinator to h1 is lost")
	p.neverSays("[Cc]rash|" + decisionText)
	p.press(".account button", "Step 6")
	p.shows(".caption", "is lost, so h1 never hears of it")
	p.shows(".account p", "Step 27")
	p.fill("Speed", "Instant")
	p.press(".tabs a", "Mirror")
	p.press("button", "Ask all 64")
	p.shows(".panel output.trouble", "e1")
	p.shows(".account p", "Step 27 The check")

	p.visit(s.runLink("scene=transfer&break=1") + "&at=99")
	p.shows(".account p", "Step 3 Fault: receipt from savings to checking is lost")
	p.shows(".account p", "The check “The coins have moved, once” fails")
	p.visit(s.runLink("scene=standoff&break=1") + "&at=99")
	p.shows(".account p", "No fault is needed")

	// A lesson does not give a scene's title to another run either.
	p.visit("#/lesson/9?scene=transfer&break=1&tab=search")
	p.press("button", "Find a bad run")
	p.shows(".off-script", "A bad run")
	p.shows(".account p", "deposit from checking to savings is repeated")
	p.scrollTo(".branches [aria-current=true]", "is repeated")
}

func TestDashboardTellsOfACrashAndOfAnIgnoredMessage(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/game/"+s.create(&boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/8/8/8/2B5"}))
	p.laptop()
	p.live()
	p.drag("c1", "c2")
	p.shows(".caption", "c1 crashed with cannot_moveto")
	p.neverSays("said no")

	p.press(".tabs a", "Debugger")
	p.press("button", "Pause game")
	p.sees(".paused", "")
	p.drag("c1", "f4")
	p.deliverUntil("replace")
	p.press("[data-held]:first-child button", "Repeat")
	p.sees("[data-held]", "[repeated]")
	p.deliverUntil("replace")
	p.press("button", "Deliver next")
	p.shows(".caption:has(.muted)", "is ignored by f4: ")
	p.press("button", "Resume")
	p.holds("f4", "white bishop")
	p.press(".tabs a", "Sequence")
	p.shows(".exchange[aria-current=true]", "answer ok") // Until then the diagram grows, and moves under the mouse.
	p.press(".exchange", "ignored]")
	p.shows(".caption", "is ignored by f4: ")

	p.press(".tabs a", "Debugger")
	p.press("button", "Pause game")
	p.isIn("playing")
	p.sees(".paused", "")
	p.press("button", "Crash a square")
	p.click("a1")
	p.shows(".caption:has(.muted)", "a new a1, as the last crashed with an injected fault. Paused. Next:")
}

func TestDashboardPausedGameCommitsInSight(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	p.laptop()
	p.press(".tabs a", "Debugger")
	p.press("button", "Pause game")
	p.sees(".paused", "")
	p.drag("e2", "e4")
	p.deliverUntil("append")
	p.shows("[data-held]", "coordinator → journal")
	p.shows(".caption", "Paused. Next: append from coordinator to journal")
	if version := s.versionOf(id); version != 1 {
		t.Errorf("before the append is let go, the game is at version %d", version)
	}
	p.deliverUntil("appended")
	p.press("[data-held] button", "Drop")
	p.lacks("[data-held]")
	p.shows(".caption", "is lost, so the coordinator never hears of it. Paused. Nothing is in flight. To go on, fire the deadline")
	p.press(".tabs a", "Mirror")
	p.shows(".panel .verdict", "on 2 of 64 squares")
	p.press("button", "Ask all 64")
	p.shows("output", "The audit is waiting for its turn")
	p.press(".tabs a", "Sequence")
	p.press(".exchange", "appended [dropped]")
	p.shows(".caption", "is lost, so the coordinator never hears of it")
	p.neverSays("It is stored")
	p.press(".tabs a", "Debugger")
	p.press("button", "Resume")
	p.sees(".moves", "e4")

	// One hung square holds up no other.
	p.press("button", "Pause game")
	p.sees(".paused", "")
	p.fill("Victim", "a1")
	p.press("button", "Hang")
	p.shows(".down[data-mark=a1]", "hung")
	p.shows(".caption", "A fault strikes a1: it hangs. Paused. Nothing is in flight")
	p.drag("e7", "e5")
	p.deliverUntil("appended")
	p.press("button", "Deliver next")
	p.sees(".moves", "e5")
	p.shows(".down[data-mark=a1]", "hung")

	p.drag("d2", "d4")
	p.deliverUntil("appended")
	p.fill("Victim", "coordinator")
	p.press("button", "Hang")
	p.shows(".node", "hung")
	p.press("button", "Deliver next")
	p.shows(".caption", "is not handled: the coordinator is hung. Paused.")
	p.press(".tabs a", "Log")
	p.press(".log button", "waits for its hung receiver")
	p.shows(".caption", "is not handled: the coordinator is hung")
}
