package tests

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// restartInPlace starts a killed server again, at the address that its pages know.
func (s *server) restartInPlace() {
	s.flags = []string{"--http", strings.Trim(strings.TrimPrefix(s.url, "http://"), "/")}
	s.start()
}

// back may lose its answer with the page that it leaves, so its caller must wait for what follows.
func (p *tab) back() { _, _ = evaluate[bool](p, `(history.back(), true)`) }

func TestDashboardKeepsItsMemoryThroughARestart(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	p.drag("e2", "e5")
	p.sees(".why-not", "")
	p.click("Debugger")
	p.fill("Break on message", "append")
	p.click("Add")
	p.sees("button", "append at any actor")
	p.click("Pause game")
	p.sees(".caption", "The game is paused")
	s.kill()
	p.sees(".banner", "Reconnecting")
	s.restartInPlace()
	p.sees(".notice", "the game has resumed")
	p.sees("button", "append at any actor")

	p.clickMove("d2", "d4")
	p.sees("[data-held]", "coordinator → journal")
	if version := s.versionOf(id); version != 1 {
		t.Errorf("before its commit point the move has made version %d", version)
	}
	p.click("Drop")
	p.lacks("[data-held]")
	p.click("append at any actor")
	p.lacks("[title=Remove]")
	p.click("Fire deadline", "Resume")
	p.holds("d4", "white pawn")
	p.click("Sequence")
	p.sees(".exchange", "handed over again")
	p.sees("[aria-label=Operation]", "e2e5 · refused")
	s.audit(id)

	p.click("Debugger")
	p.fill("Victim", "a3")
	p.click("Hang", "Log")
	p.sees(".log", "hangs its receiver")
}

func TestDashboardKeepsItsMemoryWhileHidden(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	p.drag("e2", "e5")
	p.sees(".why-not", "")
	show := p.hide()
	for range 30 { // more than the server remembers
		must(s.TestMove(t.Context(), &boarddv1.TestMoveRequest{GameId: id, FromSquare: "g1", ToSquare: "f3"}))(t)
	}
	s.makeMoves(id, "d4")
	show()
	p.sees(".exchange", "testmove d4")
	p.sees("[aria-label=Operation]", "e2e5 · refused")

	p.click("Debugger", "Pause game")
	p.sees(".paused", "")
	p.drag("d7", "d5")
	p.sees("[data-held]", "call")
	p.hide()()
	p.click("Deliver next")
	p.sees("[data-held]", "testmove")
}

// With its cache the browser freezes the page that is left, and without it loads the page again.
func TestDashboardIsThereAfterBackFromAnotherSite(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Elsewhere</h1>") }))
	defer elsewhere.Close()
	for _, uncached := range []bool{false, true} {
		p := openTab(t, s.url+"/#/new", chromedp.Flag("disable-back-forward-cache", uncached))
		leaveAndReturn := func(meanwhile func()) {
			p.do(chromedp.Navigate(elsewhere.URL))
			meanwhile()
			// A frozen page fires no load event to wait for, and a poll does not outlast a navigation.
			p.back()
			eventually(t, "the page is back", func() bool {
				there, err := evaluate[bool](p, `!!document.querySelector("main")`)
				return err == nil && there
			})
		}
		p.click("Seated: each side gets a private link", "Create")
		link := p.value("White's link")
		await[bool](p, `!!history.state?.whiteToken`)
		leaveAndReturn(func() {})
		if again := p.value("White's link"); again != link {
			t.Errorf("after Back the link is %q", again)
		}

		id := s.create(&boarddv1.CreateGameRequest{})
		p.visit("#/game/" + id + "?tab=debugger")
		p.live()
		p.click("Pause game")
		p.sees(".paused", "")
		leaveAndReturn(func() {
			ctx, cancel := context.WithTimeout(t.Context(), pagePatience) // a pause that stayed would hold the move
			defer cancel()
			must(s.MakeMove(ctx, &boarddv1.MakeMoveRequest{GameId: id, Move: "e4"}))(t)
		})
		p.holds("e4", "white pawn")
		p.clickMove("e7", "e5")
		p.sees(".moves", "e5")
	}
}

func TestDashboardKeepsSeatsAndTellsPlayersTheTruth(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	white := openTab(t, s.url+"/#/new")
	white.fill("Minutes each", "10")
	white.click("Seated: each side gets a private link", "Create")
	whiteLink, blackLink := white.value("White's link"), white.value("Black's link")
	await[bool](white, `!!history.state?.whiteToken`)
	white.click("Just watch")
	white.live()
	white.back()
	if again := white.value("Black's link"); again != blackLink {
		t.Errorf("after Back the link is %q", again)
	}
	white.visit(whiteLink[:len(whiteLink)-3])
	white.sees(".notice", "cut short")
	white.sees(".scoresheet", "you are watching")
	white.visit(whiteLink)
	white.sees(".side", "you")
	white.live()

	black := openTab(t, s.url)
	black.do(chromedp.EmulateViewport(390, 664))
	await[bool](black, `((now) => (Date.now = () => now() + 300_000, true))(Date.now)`)
	black.visit(blackLink)
	black.live()
	white.drag("f1", "c4")
	white.sees(".why-not", "blocked")
	black.sees(".exchange", "testmove c4")
	black.lacks(".why-not")
	white.clickMove("e2", "e4")
	black.holds("e4", "white pawn")
	black.clickMove("e7", "e5")
	black.sees(".clock.running", "9:")
	white.holds("e5", "black pawn")
	white.clickMove("g1", "f3")

	white.click("Offer draw")
	white.sees(".offer", "")
	black.sees(".offer", "Accept")
	await[bool](black, `(scrollTo(0, 0), true)`)
	black.showsWhole(".stage, .clock, .offer, .scoresheet h1")
	black.click("Decline")
	white.sees(".notice", "The draw was declined")
	black.click("Previous move")
	black.isIn("past")
	black.showsWhole(".stage")
	black.click("Debugger")
	black.spot("Crash")
	black.showsWhole(".stage")
	white.click("Resign", "Resign?")
	black.sees("h1", "Black wins")
	await[bool](black, `(scrollTo(0, 0), true)`)
	black.showsWhole(".stage, .clock, .scoresheet h1")
}

func (p *tab) showsWhole(selector string) {
	p.t.Helper()
	await[bool](p, `[...document.querySelectorAll(%s)].map((e) => e.getBoundingClientRect())
		.every(({top, bottom, left, right}) => top > -1 && left > -1 && bottom < innerHeight + 1 && right < innerWidth + 1)`, selector)
}

func TestDashboardRefusesAWrongToken(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	// Here a player needs no token, so no call of a player's would fail with a wrong one.
	p := openTab(t, serve(t, "--admin-token", "the-admins-secret").url+"/#/import")
	p.click("Set a token")
	p.fill("Token", "a-guess")
	p.click("Use token")
	p.sees(".notice", "does not know that token")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.lacks(".popover")
}

// Each tab has a stream and a call that waits, and a browser allows six connections to a host.
func TestDashboardInTenPausedTabs(t *testing.T) {
	testkit.OnlyLong(t, "opens ten tabs")
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	first := openTab(t, s.url+"/#/import")
	var tabs []*tab
	for range 10 {
		p := first.another(s.url + "/#/game/" + s.create(&boarddv1.CreateGameRequest{}) + "?tab=debugger")
		p.live()
		p.click("Pause game")
		p.sees(".paused", "")
		p.drag("e2", "e4")
		p.sees("[data-held]", "call")
		tabs = append(tabs, p)
	}
	for _, p := range tabs {
		must(chromedp.Call(p.ctx, page.BringToFront, chromedp.Void{}))(t)
		p.click("Resume")
		p.sees(".moves", "e4")
	}
}

func TestDashboardServesAPlayerBehindAProxysPrefix(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := (&server{t: t, data: t.TempDir(), environment: []string{"BOARDD_ADMIN_TOKEN=admin"}}).launch()
	proxy := httptest.NewServer(http.StripPrefix("/chess", httputil.NewSingleHostReverseProxy(must(url.Parse(s.url))(t))))
	t.Cleanup(proxy.Close)
	id := s.create(&boarddv1.CreateGameRequest{})
	p := openTab(t, proxy.URL+"/chess/#/game/"+id)
	p.live()
	p.clickMove("e2", "e4")
	p.holds("e4", "white pawn")
	p.drag("a7", "a3")
	p.sees(".why-not", "")
	p.click("Previous message")
	p.isIn("past")
	s.makeMoves(id, "e5") // which puts the refusal out of date, and so leaves nothing to look back at
	p.isIn("playing")
	p.holds("e5", "black pawn")
}
