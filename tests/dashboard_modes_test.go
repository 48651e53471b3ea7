package tests

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func (p *tab) isIn(mode string) {
	p.t.Helper()
	p.sees("[data-mode="+mode+"]", "")
}

func (s *server) makeMoves(id string, moves ...string) {
	s.t.Helper()
	for _, move := range moves {
		must(s.MakeMove(s.t.Context(), &boarddv1.MakeMoveRequest{GameId: id, Move: move}))(s.t)
	}
}

func (s *server) versionOf(id string) uint64 {
	s.t.Helper()
	return must(s.GetGame(s.t.Context(), &boarddv1.GetGameRequest{GameId: id}))(s.t).Game.Version
}

func TestDashboardShowsAnEarlierMoveWithItsOwnMessages(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	s.makeMoves(id, "e4", "e5", "Nf3")
	p.sees(".moves", "Nf3")
	p.sees(".exchange", "testmove f3")
	p.click("1e4")
	p.isIn("past")
	p.sees(".exchange", "testmove e4")
	p.holds("e7", "black pawn")
	p.click("coordinator to e2: testmove e4")
	p.holds("e2", "white pawn")
	p.click("Go live")
	p.holds("f3", "white knight")

	p.click("Starting position")
	p.sees(".panel", "not remembered")
	p.drag("d7", "d5")
	p.isIn("playing")
	p.clickMove("b8", "c6") // which is refused if the drag has moved
	p.holds("c6", "black knight")

	p.visit("#/game/" + id + "?op=999999&at=1")
	p.sees(".notice", "no longer remembered")
}

func TestDashboardShowsTheMessagesOfMovesThatWereNotRecorded(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p, _ := s.openGame("")
	must(s.CreateGame(t.Context(), &boarddv1.CreateGameRequest{GameId: "earlier"}))(t)
	s.makeMoves("earlier", "e4", "e5", "Nf3")
	s.kill()
	s.restartInPlace()

	p.visit("#/game/earlier?ply=2")
	p.sees(".exchange", "testmove e5")
	p.sees("[aria-label=Operation]", "e5 · replayed")
	p.click("1e4")
	p.click("coordinator to e2: testmove e4")
	p.holds("e2", "white pawn")
	p.click("Starting position")
	p.sees(".panel", "not remembered")
}

func TestDashboardLabBoardTakesOrders(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	other := s.create(&boarddv1.CreateGameRequest{Lab: true})
	p := openTab(t, s.url+"/#/game/"+s.create(&boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/5B2/8/8/8"}))
	p.live()
	p.drag("f4", "f5")
	p.sees("[aria-label=Operation]", "Repair")
	p.sees(".caption", "f4 crashed with cannot_moveto")
	p.drag("f4", "h6")
	p.holds("h6", "white bishop")
	p.lacks(".why-not")
	p.click("black queen")
	p.sees("[data-mode=placing]", "puts down a black queen")
	p.visit("#/game/" + other)
	p.sees(".scoresheet", other)
	p.isIn("playing")
}

func TestDashboardPromotionBelongsToItsPosition(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("4k3/1P6/8/8/8/8/8/4K3 w - - 0 1")
	p.clickMove("b7", "b8")
	p.sees(".promotion", "")
	await[bool](p, `((real) => (window.fetch = (url, init) => String(url).endsWith("ListLegalMoves") ? new Promise(() => {}) : real(url, init), true))(fetch)`)
	s.makeMoves(id, "Kd1", "Kd7")
	p.holds("d7", "black king")
	p.lacks(".promotion")

	p.drag("b7", "b8") // though the legal moves never come
	p.sees(".promotion :focus", "")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.holds("b8", "white queen")
	p.sees("[data-square=b8]:focus", "")
}

func TestDashboardTakesADoubleClickOnce(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	games := func() int { return len(must(s.ListGames(t.Context(), &boarddv1.ListGamesRequest{}))(t).Games) }
	before := games()
	p := openTab(t, s.url+"/#/new")
	p.fill("Seconds added a move", "2")
	p.click("Create")
	p.sees(".warning", "give the minutes too")
	p.fill("Minutes each", "0")
	p.click("Create")
	p.sees(".warning", "Time control")
	p.fill("Minutes each", "")
	p.fill("Seconds added a move", "")
	p.doubleClick("Create", func() {})
	p.live()
	p.doubleClick("Resign", func() { p.sees("button", "Resign?") })

	p.click("Debugger", "Add")
	p.sees("button", "replace at any actor")
	p.clickMove("e2", "e4")
	p.sees("[data-held]:nth-child(2)", "")
	p.doubleClick("Drop", func() { p.lacks("[data-held]:nth-child(2)") })
	p.click("replace at any actor")
	p.lacks("[title=Remove]")
	p.sees("[data-held]", "changed")
	p.click("Fire deadline")
	p.sees(".exchange, [data-held]", "seat")
	p.click("Resume", "Sequence")
	p.holds("e4", "white pawn")
	if made := games() - before; made != 1 {
		t.Errorf("it has made %d games", made)
	}

	p.click("Resign", "Resign?")
	p.sees("h1", "by resignation")
	p.click("Undo")
	p.sees("button", "Undo?")
}

func TestDashboardTakesEveryBreakpointThatItOffers(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p, _ := serve(t).openGame("")
	p.click("Debugger")
	for _, name := range await[[]string](p, `document.querySelector("[aria-label='Break on message']")?.innerText.split("\n").slice(1)`) {
		p.fill("Break on message", name)
		p.click("Add", name+" at any actor")
		p.lacks("[title=Remove]")
	}
}
