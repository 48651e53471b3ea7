package tests

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// openGame opens a new game's page.
func (s *server) openGame(fen string) (*tab, string) {
	s.t.Helper()
	id := s.create(&boarddv1.CreateGameRequest{Fen: fen})
	p := openTab(s.t, s.url+"/#/game/"+id)
	p.live()
	return p, id
}

// clickMove clicks a piece, waits for its target to be marked as legal, and clicks that.
func (p *tab) clickMove(from, to string) {
	p.t.Helper()
	p.click(from)
	p.sees(fmt.Sprintf(":is(.target, .capture)[data-mark=%s]", to), "")
	p.click(to)
}

func TestDashboardPlaysAGame(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url)
	p.sees(".entry", "demo")
	p.sees(".figures", "awake")
	p.click("Start a game")
	p.live()
	p.clickMove("f2", "f3")
	p.holds("f3", "white pawn")
	p.drag("e7", "e5")
	p.holds("e5", "black pawn")
	p.clickMove("g2", "g4")
	p.holds("g4", "white pawn")
	p.click("Flip the board")
	p.drag("d8", "h4")
	p.sees("h1", "Black wins by checkmate")
	p.sees(".check[data-mark=e1]", "")
	p.sees(".moves", "Qh4#")
	p.isIn("watching")

	p.click("Undo", "Undo?")
	p.holds("d8", "black queen")
	p.isIn("playing")
	p.click("Redo")
	p.holds("h4", "black queen")

	p.click("New")
	p.fill("FEN", "4k3/1P6/8/8/8/8/8/4K3 w - - 0 1")
	p.click("Create")
	p.live()
	p.clickMove("b7", "b8")
	p.click("white rook")
	p.holds("b8", "white rook")
	p.do(chromedp.Focus("[data-square=e8]"), chromedp.KeyEvent(kb.Enter+kb.ArrowDown+kb.Enter))
	p.holds("e7", "black king")

	p.click("Games", "Watch it play itself")
	p.sees(".moves button:nth-child(6)", "")
}

func TestDashboardShowsOtherClientsAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	p.fill("Speed", "Fast")
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: id, Move: "Nf3"}))(t)
	p.holds("f3", "white knight")
	p.sees(".exchange", "testmove f3")
	p.click("g1 to f3: replace white knight")
	p.sees(".flight .label", "replace")
	p.holds("g1", "white knight")
	p.do(chromedp.Reload()) // the URL names that very message
	p.sees(".caption", "g1 tells f3 to hold a white knight")
	p.click("Go live")
	must(s.TestMove(t.Context(), &boarddv1.TestMoveRequest{GameId: id, FromSquare: "c8", ToSquare: "f5"}))(t)
	p.sees(".exchange", "passing d7 e6")

	s.kill()
	p.sees(".banner", "Reconnecting")
	s.restartInPlace()
	p.live()
	p.clickMove("d7", "d5")
	p.holds("d5", "black pawn")
	p.sees(".exchange", "testmove d5")
	p.holds("f3", "white knight")
}

func TestDashboardExplainsAPinAndSavesItsTrace(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p, _ := serve(t).openGame("4k3/8/8/8/1b6/2N5/8/4K3 w - - 0 1")
	explained := func() {
		t.Helper()
		p.sees(".why-not", "The knight on c3 is pinned by the bishop on b4. The coordinator said no.")
		p.sees(".blamed[data-mark=b4]", "pins")
		p.sees(".blamed[data-mark=c3]", "pinned")
		p.sees(".exchange", "yes white knight")
	}
	p.drag("c3", "d5")
	explained()
	_, mermaid := p.download("Mermaid")
	contains(t, mermaid, "sequenceDiagram\n", "coordinator->>c3: testmove d5\n", "c3-->>coordinator: yes white knight\n")
	trace, _ := p.download("Save trace")

	p.click("Traces")
	p.upload(write(t, filepath.Join(t.TempDir(), "other.json"), "{}"))
	p.sees(".notice", "other.json is not a trace")
	p.upload(trace)
	p.click("Replay")
	explained()
	p.holds("c3", "white knight")
	p.click("Open another trace")
	p.upload(trace)
	p.sees(".exchange", "testmove d5")
}

func TestDashboardStepsThroughACastlingWhoseRookCrashes(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("4k3/8/8/8/8/8/8/4K2R w K - 0 1")
	// deliver lets the first held message go, unless the page shows what is awaited.
	deliver := func(until string) bool {
		t.Helper()
		first := await[string](p, `document.querySelector(%s) ? "there" : document.querySelector("[data-held]")?.dataset.held`, until)
		if first != "there" {
			p.click("Deliver next")
			p.lacks(fmt.Sprintf("[data-held=%q]", first))
		}
		return first != "there"
	}
	p.click("Debugger", "Pause game")
	p.sees(".paused", "")
	p.clickMove("e1", "g1")
	for deliver(".standing:not(:has([data-on=h1]))") {
		p.holds("e8", "black king")
	}
	p.lacks(".standing [data-piece^=white]") // both pieces are in the air
	p.sees(".checks .pending", "agree with the mirror")
	if game := must(s.GetGame(t.Context(), &boarddv1.GetGameRequest{GameId: id}))(t).Game; game.Ply != 0 {
		t.Errorf("halfway, a caller sees %s", game.Fen)
	}

	p.fill("Victim", "h1")
	p.press(".panel button", "Crash")
	p.sees("[data-held]", "white rook, seat")
	for deliver(".moves button") {
		p.lacks(".checks .broken")
	}
	p.click("Resume")
	p.holds("g1", "white king")
	p.holds("f1", "white rook")
	p.lacks(".standing > :nth-child(4), .checks li:not(.holds)")
	s.audit(id)

	p.click("Tree")
	p.sees(".reborn", "h1gen 2")
	p.click("Mirror", "Ask all 64")
	p.sees("output", "in agreement")
	p.click("Log")
	p.fill("Message", "started")
	p.sees(".log li:first-child", "a new h1")
}

func TestDashboardDelaysRepeatsAndHangs(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	p.click("Debugger", "Add")
	p.sees("button", "replace at any actor")
	p.clickMove("e2", "e4")
	p.sees("[data-held]:nth-child(2)", "e2 → coordinator")
	p.click("replace at any actor")
	p.lacks("[title=Remove]")
	p.click("Delay")
	p.sees("[data-held]:nth-child(2)", "e2 → e4")
	p.click("Repeat")
	p.sees("[data-held]:first-child", "e2 → e4")
	p.sees("[data-held]:nth-child(2)", "e2 → coordinator")
	p.fill("Victim", "e4")
	p.click("Hang")
	p.sees("main", "hung")
	p.click("Fire deadline")
	p.sees("[data-held]", "seat")
	p.click("Resume")
	p.holds("e4", "white pawn")
	s.audit(id)
}

func TestDashboardBreakpointsAndLabBoards(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p, _ := serve(t).openGame("")
	p.click("Debugger", "Add")
	p.sees("button", "replace at any actor")
	p.clickMove("e2", "e4")
	p.sees("[data-held]:first-child", "e2 → e4")
	p.sees("[data-held]:nth-child(2)", "e2 → coordinator")
	p.click("replace at any actor")
	p.lacks("[title=Remove]")
	p.click("Drop")
	p.lacks(".held-list .order")
	p.click("Fire deadline")
	p.sees("[data-held]", "seat")
	p.click("Resume")
	p.holds("e4", "white pawn")
	p.click("Traffic")
	p.sees(".bars", "deadline")

	p.click("Games", "Open a lab board")
	p.live()
	p.click("white bishop", "c1")
	p.holds("c1", "white bishop")
	p.click("Actor", "c1")
	p.sees(".actor-title", "white bishop")
	p.sees(".closures .target[data-mark=h6]", "")
	p.fill("Message", "moveto")
	p.fill("To", "c2")
	p.click("Send")
	p.sees("output", "c1 crashed with cannot_moveto")
	p.sees(".facts", "Generation2")
}
