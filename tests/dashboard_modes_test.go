package tests

import (
	"math/rand/v2"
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
	p.holds("f3", "white knight")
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

// Each touch is made in a mode that the page has named. The marker, a real move, shows that none is still on its way.
func TestDashboardTouchesChangeNothingOutsidePlayingAndPlacing(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	s.makeMoves(id, "e4", "e5")
	p.holds("e5", "black pawn")
	random := rand.New(rand.NewPCG(17, 0))
	moves := [][2]string{{"d2", "d4"}, {"g1", "f3"}, {"f1", "c4"}, {"d1", "h5"}}
	for range 16 {
		move, inspecting := moves[random.IntN(len(moves))], random.IntN(2) == 0
		if inspecting {
			p.click([]string{"Actor", "Inspect the coordinator"}[random.IntN(2)])
			p.isIn("inspecting")
		} else {
			p.click("Sequence", []string{"Starting position", "1e4", "Previous message"}[random.IntN(3)])
			p.isIn("past")
		}
		switch {
		case random.IntN(2) == 0:
			p.drag(move[0], move[1])
		case inspecting:
			p.click(move[0], move[1])
			p.sees(".actor-title", move[1])
		default:
			p.click(move[0], move[1])
		}
	}
	p.click("Actor", "Back to play")
	p.clickMove("a2", "a3")
	p.holds("a3", "white pawn")
	if version := s.versionOf(id); version != 4 {
		t.Errorf("three moves have led to version %d", version)
	}
}

func TestDashboardLabBoardTakesOrders(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	other := s.create(&boarddv1.CreateGameRequest{Lab: true})
	p := openTab(t, s.url+"/#/game/"+s.create(&boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/5B2/8/8/8"}))
	p.live()
	p.drag("f4", "f5")
	p.sees(".notice", "f4 crashed with cannot_moveto")
	p.drag("f4", "h6")
	p.holds("h6", "white bishop")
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
