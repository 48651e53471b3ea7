package tests

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const clockMayRun = "The connection is lost, and the clock may be running"

// network lies between a browser and a site, and can lose packets without closing anything.
type network struct {
	*testkit.Relay
	url, site string
}

func networkTo(t *testing.T, site string) *network {
	t.Helper()
	address := must(url.Parse(site))(t)
	relay := testkit.StartRelay(t, address.Host)
	return &network{relay, address.Scheme + "://" + relay.Address, address.Host}
}

// cut silences all connections, and those that are made from now on.
func (n *network) cut() { n.Switch("") }

// change lets new connections work. Those that there are stay silent, as for a phone that has changed networks.
func (n *network) change() { n.Switch(n.site) }

// withoutSockets puts a proxy that passes no WebSocket before a server, and returns its address.
func (s *server) withoutSockets() string {
	routes := http.NewServeMux()
	routes.Handle("/", httputil.NewSingleHostReverseProxy(must(url.Parse(s.url))(s.t)))
	routes.Handle("/socket", http.NotFoundHandler())
	proxy := httptest.NewServer(routes)
	s.t.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
	})
	return proxy.URL
}

// seatedGame starts a game of an hour each, in which Black is to move and the clocks run.
func (s *server) seatedGame(white, black string) *boarddv1.CreateGameResponse {
	s.t.Helper()
	control := &boarddv1.TimeControl{Notation: "3600"}
	created := must(s.CreateGame(s.t.Context(), &boarddv1.CreateGameRequest{Seated: true, White: white, Black: black, TimeControl: control}))(s.t)
	s.moveAs(created.WhiteToken, created.Game.Id, "e4")
	s.moveAs(created.BlackToken, created.Game.Id, "e5")
	s.moveAs(created.WhiteToken, created.Game.Id, "Nf3")
	return created
}

func (s *server) moveAs(token, id, move string) {
	s.t.Helper()
	must(s.MakeMove(bearing(s.t.Context(), token), &boarddv1.MakeMoveRequest{GameId: id, Move: move}))(s.t)
}

func TestDashboardNoticesASilentConnection(t *testing.T) {
	t.Parallel()
	const admin = "BOARDD_ADMIN_TOKEN=admin-secret" // so that a seat follows its game with WatchGame
	play := func(s *server, site string, flags ...chromedp.ExecAllocatorOption) {
		game := s.seatedGame("", "")
		net := networkTo(s.t, site)
		white := openTab(s.t, net.url+"/#/game/"+game.Game.Id+"?seat="+game.WhiteToken, flags...)
		white.phone()
		white.live()
		white.sees(".moves", "Nf3")
		white.scrollTo("button", "Offer draw")

		net.change()
		s.moveAs(game.BlackToken, game.Game.Id, "Nc6")
		white.shows("h1", "White to move")
		white.lacks(".banner")
		white.shows(".clock.running[aria-label^=White]", "59:")
		white.clickMove("f1", "b5")
		white.sees(".moves", "Bb5")
	}
	t.Run("on a WebSocket", func(t *testing.T) {
		t.Parallel()
		s := (&server{t: t, data: t.TempDir(), environment: []string{admin}}).launch()
		play(s, s.url)
	})
	t.Run("in HTTP/2", func(t *testing.T) {
		t.Parallel()
		s, trust := serveToBrowser(t, admin)
		play(s, s.url, trust)
	})
	t.Run("behind a proxy that passes no WebSocket", func(t *testing.T) {
		testkit.OnlyLong(t, "waits for several of the page's timeouts")
		t.Parallel()
		s := (&server{t: t, data: t.TempDir(), environment: []string{admin}}).launch()
		play(s, s.withoutSockets())
	})
}

func TestDashboardSendsAMoveAgainThatWasLost(t *testing.T) {
	testkit.OnlyLong(t, "waits for several of the page's timeouts")
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	game := s.seatedGame("", "")
	net := networkTo(t, s.url)
	black := openTab(t, net.url+"/#/game/"+game.Game.Id+"?seat="+game.BlackToken)
	black.live()
	black.sees(".moves", "Nf3")
	net.cut()
	black.drag("b8", "c6")
	black.shows(".banner", clockMayRun)
	black.shows(".unanswered", "is waiting")
	before := net.Accepted()
	eventually(t, "an attempt to reconnect is lost too", func() bool { return net.Accepted() > before })
	net.change()
	black.shows("h1", "White to move")
	black.holds("c6", "black knight")
	black.lacks(".banner")
}

func TestDashboardTakesNoSecondMoveBehindOneThatWaits(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	id := s.create(&boarddv1.CreateGameRequest{TimeControl: &boarddv1.TimeControl{Notation: "3600"}})
	net := networkTo(t, s.url)
	p := openTab(t, net.url+"/#/game/"+id)
	p.phone()
	p.live()
	p.keepNotices()
	p.scrollTo("button", "Resign")
	net.cut()
	p.types("Move", "e4"+kb.Enter)
	p.types("Move", "e5"+kb.Enter)
	p.wasTold("Your move e4 is still waiting, so e5 was not sent.")
	p.shows(".unanswered", "Your move e4 is waiting")
	net.change()
	p.holds("e4", "white pawn")
	p.lacks(".unanswered, .banner")
	p.drag("c7", "c5") // which is refused if e5 has been played
	p.holds("c5", "black pawn")
}

func TestDashboardListsNoticeASilentConnection(t *testing.T) {
	testkit.OnlyLong(t, "waits for several of the page's timeouts")
	ofThePageAlone(t)
	t.Parallel()
	for name, page := range map[string]struct{ address, game string }{"Watch": {"live", ".live-board"}, "Games": {"", ".entry"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t)
			s.create(&boarddv1.CreateGameRequest{White: "Ada"})
			net := networkTo(t, s.url)
			p := openTab(t, net.url+"/#/"+page.address)
			p.sees(page.game, "Ada")
			net.cut()
			s.create(&boarddv1.CreateGameRequest{White: "Bo"})
			p.scrollTo(".warning", "Trying again")
			net.change()
			p.sees(page.game, "Bo")
			p.lacks(".warning")
		})
	}
}

// A second tab loses its connection, which shows that the first has been quiet for long enough to be taken for dead.
func TestDashboardTakesNoQuietGameForDead(t *testing.T) {
	testkit.OnlyLong(t, "waits for several of the page's timeouts")
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	id := s.create(&boarddv1.CreateGameRequest{})
	steady, failing := networkTo(t, s.url), networkTo(t, s.url)
	p := openTab(t, steady.url+"/#/game/"+id+"?tab=debugger")
	p.live()
	p.click("Pause game")
	p.sees(".paused", "")
	p.drag("e2", "e4")
	p.sees("[data-held]", "call")
	await[bool](p, `(new MutationObserver(() => { window.alarmed ||= !!document.querySelector(".banner") })
		.observe(document.body, {childList: true, subtree: true}), true)`)
	show := p.hide()

	other := p.another(failing.url + "/#/game/" + s.create(&boarddv1.CreateGameRequest{}))
	other.live()
	failing.cut()
	other.sees(".banner", "Reconnecting")
	failing.change()
	other.lacks(".banner")

	show()
	p.click("Deliver next")
	p.sees("[data-held]", "testmove")
	if await[string](p, `String(window.alarmed)`) == "true" {
		t.Error("the page has said that the connection was lost")
	}
}

func TestDashboardDoubtsItsClocksWithoutAConnection(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	id := s.create(&boarddv1.CreateGameRequest{TimeControl: &boarddv1.TimeControl{Base: durationpb.New(10 * time.Minute)}})
	s.makeMoves(id, "e4", "e5")
	p := openTab(t, s.url+"/#/game/"+id)
	p.live()
	p.keepNotices()
	const marks = `[...document.querySelectorAll(".clock")].map((clock) => getComputedStyle(clock, "::after").content).join() === %s`
	s.kill()
	p.shows(".banner", clockMayRun)
	p.neverSays("server is away")
	p.drag("d2", "d4")
	p.wasTold("That was not sent, because the connection is lost.")
	p.click("Resign", "Resign?")
	await[bool](p, marks, `"?","?"`)
	await[bool](p, `((now) => (Date.now = () => now() + 300_000, true))(Date.now)`)
	p.shows(".clock.running", "4:")

	// The server charges nobody for the time in which it was down.
	s.restartInPlace()
	p.lacks(".banner")
	p.shows(".clock.running", "9:")
	await[bool](p, marks, "none,none")
	p.drag("g1", "f3") // which is refused if the move or the resignation has been sent after all
	p.holds("f3", "white knight")
}
