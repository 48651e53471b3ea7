package tests

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// atAnyScroll looks at the page from its top, from the players' buttons and from its foot.
func (p *tab) atAnyScroll(look func()) {
	p.t.Helper()
	for _, place := range [][2]string{{".top a", "Watch"}, {"button", "Offer draw"}, {"summary", "Arbiter"}} {
		p.scrollTo(place[0], place[1])
		look()
	}
}

func TestDashboardKeepsTheClocksInView(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	game := s.seatedGame("Maxime Vachier-Lagrave, of the Chess Club of Asnières", "José Raúl Capablanca y Graupera")
	id, asWhite := game.Game.Id, bearing(t.Context(), game.WhiteToken)
	p := openTab(t, s.url+"/#/game/"+id+"?seat="+game.BlackToken)
	p.live()
	must(s.OfferDraw(asWhite, &boarddv1.OfferDrawRequest{GameId: id}))(t)
	must(s.OfferTakeback(asWhite, &boarddv1.OfferTakebackRequest{GameId: id}))(t)
	showsTheGame := func() {
		t.Helper()
		p.shows(".stage", "")
		p.shows("h1", "Black to move")
		p.shows(".clock[aria-label^=White]", ":")
		p.shows(".clock[aria-label^=Black]", ":")
		p.shows(".offer", "offers a draw")
		p.shows(".offer", "asks for a takeback")
	}
	for _, screen := range [][2]int64{{844, 390}, {667, 375}, {768, 1024}, {1024, 768}, {1280, 720}, {390, 664}} {
		p.do(chromedp.EmulateViewport(screen[0], screen[1]))
		p.atAnyScroll(showsTheGame)
	}

	s.kill()
	p.atAnyScroll(func() {
		showsTheGame()
		p.shows(".banner", clockMayRun)
	})
	s.restartInPlace()
	p.lacks(".banner")

	p.press("button", "Resign")
	p.press("button", "Resign?")
	p.scrollTo("summary", "Arbiter")
	p.shows("h1", "White wins by resignation")
	p.shows(".clock[aria-label^=Black]", ":")
}

func TestDashboardKeepsItsModeAndARefusalInView(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	game := s.seatedGame("Ada", "Bo")
	p := openTab(t, s.url+"/#/game/"+game.Game.Id+"?seat="+game.BlackToken)
	p.phone()
	p.live()
	showsMode := func(name string) {
		t.Helper()
		p.atAnyScroll(func() {
			p.shows(".stage", "")
			p.shows(".clock.running", ":")
			p.shows(".mode p", name)
			p.shows(".mode button", "Back to play")
		})
	}
	p.press(`[aria-label="Starting position"]:enabled`, "")
	showsMode("The past")
	p.press("button", "Back to play")
	p.isIn("playing")

	p.press("button", "Crash a square")
	showsMode("Crashing")
	p.sees("button:focus", "Back to play")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.isIn("playing")
	p.sees(".mode button:focus", "")

	p.types("Move", "f8f4"+kb.Enter)
	p.atAnyScroll(func() { p.shows(".why-not", "Why not?") })

	// The controls can still be reached when all that can be pinned is.
	asWhite := bearing(t.Context(), game.WhiteToken)
	p.press("button", "Inspect")
	showsMode("Inspecting")
	p.shows(".why-not", "Why not?")
	must(s.OfferDraw(asWhite, &boarddv1.OfferDrawRequest{GameId: game.Game.Id}))(t)
	must(s.OfferTakeback(asWhite, &boarddv1.OfferTakebackRequest{GameId: game.Game.Id}))(t)
	p.shows(".offer", "asks for a takeback")
	showsMode("Inspecting")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.isIn("playing")
}

func TestDashboardLeavesRoomUnderItsBoardOnAPhone(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/game/"+s.create(&boarddv1.CreateGameRequest{Lab: true}))
	p.phone()
	p.live()
	p.scrollTo("summary", "End or delete")
	p.press(`.palette [aria-label="white bishop"]`, "")
	p.press("[data-square=c1]", "")
	p.holds("c1", "white bishop")
	p.scrollTo("summary", "End or delete")
	p.shows(".mode", "Placing")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.isIn("playing")

	game := s.seatedGame("Ada", "Bo")
	must(s.OfferDraw(bearing(t.Context(), game.WhiteToken), &boarddv1.OfferDrawRequest{GameId: game.Game.Id}))(t)
	p.visit("#/game/" + game.Game.Id)
	p.shows(".offer", "offers a draw")
	p.press("button", "Inspect")
	p.press("[data-square=e4]", "")
	p.shows(".tabs", "Actor")
	p.shows(".actor-title", "e4")
	p.scrollTo(".closures", "Move closure")
}
