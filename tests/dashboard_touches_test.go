package tests

import (
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestDashboardDragOnALabBoardAlwaysSendsMoveTo(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	id := s.create(&boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/8/8/8/8"})
	p := openTab(t, s.url+"/#/game/"+id)
	p.laptop()
	p.sees("[data-link=live]", "")
	// At this speed the replace is still in the air when the drag begins.
	p.fill("Speed", "Slow")
	p.click("white bishop", "c1")
	p.sees(".moves button", "")
	p.drag("c1", "f4")
	p.sees("[aria-label=Operation]", "MoveTo c1 f4")
	p.fill("Speed", "Instant")
	p.holds("f4", "white bishop")
	p.isIn("placing")

	p.drag("f4", "f5")
	p.shows(".caption", "f4 crashed with cannot_moveto")

	// A piece that is carried away and brought back is not put down anew.
	fromX, fromY := p.spot("f4")
	awayX, awayY := p.spot("b8")
	p.do(chromedp.MouseEvent("mousePressed", fromX, fromY, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", awayX, awayY, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseMoved", fromX, fromY, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", fromX, fromY, chromedp.ButtonLeft, chromedp.ClickCount(1)))

	p.press(".tabs a", "Actor")
	p.isIn("inspecting")
	p.drag("f4", "h6")
	p.holds("h6", "white bishop")
	p.lacks(".standing > :nth-child(2)")
	// The creation, one replace and two moves.
	if version := s.versionOf(id); version != 4 {
		t.Errorf("the board is at version %d, and not 4", version)
	}
}

// swipe drags with a finger.
func (p *tab) swipe(from, to string) {
	p.t.Helper()
	const stages = 8
	fromX, fromY := p.spot(from)
	toX, toY := p.spot(to)
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		must(chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)}))(p.t)
	}
	touch("touchStart", &input.TouchPoint{X: fromX, Y: fromY})
	for i := 1.0; i <= stages; i++ {
		touch("touchMove", &input.TouchPoint{X: fromX + (toX-fromX)*i/stages, Y: fromY + (toY-fromY)*i/stages})
	}
	touch("touchEnd")
}

func TestDashboardTakesAFingersDragOfAPieceThatIsNotDrawnYet(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/game/"+s.create(&boarddv1.CreateGameRequest{Lab: true, Fen: "8/8/8/8/8/8/8/8"}))
	p.do(chromedp.EmulateViewport(390, 664, chromedp.EmulateTouch))
	p.sees("[data-link=live]", "")
	p.fill("Speed", "Slow")
	p.click("white bishop", "c1")
	p.sees(".moves button", "")
	p.swipe("c1", "f4")
	p.sees("[aria-label=Operation]", "MoveTo c1 f4")
}

func TestDashboardOffersToCrashASquare(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p := openTab(t, serve(t).url)
	for _, screen := range []func(){p.laptop, p.phone} {
		screen()
		p.visit("#/")
		p.sees(".pitch", "crash one")
		p.press("button", "Start a game")
		p.live()
		p.shows("button", "Crash a square")
		p.press("button", "Crash a square")
		p.shows(".mode", "touch the square that is to crash")
		p.click("e2")
		p.shows(".caption", "a new e2, as the last crashed")
		p.isIn("playing")
		p.holds("e2", "white pawn")
		p.drag("e2", "e4")
		p.holds("e4", "white pawn")
		p.press("button", "Inspect")
		p.click("e2")
		p.shows(".actor-title", "e2")
		p.scrollTo(".facts div", "Generation2")
	}
}

func TestRunPageKeepsItsBranchesThroughATouch(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	start := url.Values{"fen": {beforeCastling}, "move": {"h1h5"}}.Encode()
	p := s.openRun(start)
	p.fill("Speed", "Instant")
	p.forwardTo(start, 0, 1)
	p.press(".tabs a", "Debugger")
	p.press("[data-held] button", "Drop")
	const branch = "2: testmove from coordinator to h1 is lost"
	p.shows(".branches [aria-current=true]", branch)
	p.press("button", "Play")
	p.holds("h5", "white rook")

	for _, tab := range []string{"Debugger", "Actor"} {
		p.press(".tabs a", tab)
		p.click("e8")
		p.sees(".inspected[data-mark=e8]", "")
		p.click("d7")
		p.sees(".inspected[data-mark=d7]", "")
	}
	p.shows(".actor-title", "d7")
	p.sees("[data-start='"+start+"']", "")

	// A move that is meant keeps the branch, and goes on from it.
	p.drag("e8", "d7")
	p.shows(".tried", "h1h5, e8d7")
	p.shows(".branches [aria-current=true]", branch)
	p.holds("d7", "black king")

	// After rewinding, it is made on the board on show.
	p.press(".tabs a", "Sequence")
	p.click("Start again")
	p.holds("h1", "white rook")
	p.click("e1", "d1")
	await[bool](p, `document.querySelector(".tried b").textContent === "e1d1"`)
	p.holds("d1", "white king")
	p.shows(".hint", "That has dropped 2 moves and 1 branch")
	p.press("button", "Take it back")
	p.shows(".tried", "h1h5, e8d7")
	p.shows(".branches [aria-current=true]", branch)

	// One move may follow another while that is still being played.
	p.fill("Speed", "Slow")
	p.drag("e1", "d1")
	p.shows("button", "Pause")
	p.drag("e8", "d8")
	p.shows(".tried", "e1d1, e8d8")
}

func TestRunPagePlaysTicTacToeOnTheBoardOnShow(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const start = "tictactoe=1&say=a1&say=b2&say=c3"
	p := serve(t).openRun(start)
	marked := func(square, mark string) { p.shows("[aria-label='"+square+", "+mark+"']", "") }
	p.fill("Speed", "Instant")
	p.press("button", "Play")
	marked("c3", "X")
	// Each command takes four steps.
	for step := 11; step >= 4; step-- {
		p.press("button", "Back")
		p.stands(start, step)
	}
	p.click("c3, free")
	marked("c3", "O")
	marked("a1", "X")
	marked("b2", "free")
	p.click("a1, X")
	p.shows(".verdict.order", "a1 was refused")

	p.press(".tabs a", "Actor")
	p.click("b2, free")
	p.shows(".actor-title", "b2")
	marked("b2", "free")
}
