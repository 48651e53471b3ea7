package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// types clicks the field that has a label, and types into it.
func (p *tab) types(label, keys string) {
	p.t.Helper()
	p.press(fmt.Sprintf("[aria-label=%q]", label), "")
	p.do(chromedp.KeyEvent(keys))
}

// keepNotices has a live page record each notice that comes into sight, since a notice may go before a busy test looks.
// A notice lets clicks through, so it is made solid for the moment in which the page is asked what covers it.
func (p *tab) keepNotices() {
	p.t.Helper()
	p.sees("[data-link=live]", "")
	await[bool](p, `(window.told = [], new MutationObserver(() => {
		const notice = document.querySelector(".notice");
		if (!notice) return;
		notice.style.pointerEvents = "auto";
		if (`+inSight+`(notice)) told.push(notice.textContent);
		notice.style.pointerEvents = "";
	}).observe(document.body, {subtree: true, childList: true, characterData: true}), true)`)
}

func (p *tab) wasTold(notice string) {
	p.t.Helper()
	await[bool](p, `told.includes(%s)`, notice)
}

func TestTheArbitersFormsDoWhatTheySayOnce(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	control := &boarddv1.TimeControl{Notation: "600"}
	created := must(s.CreateGame(t.Context(), &boarddv1.CreateGameRequest{GameId: "g", White: "Ada", Black: "Bo", Seated: true, TimeControl: control}))(t)
	arbiter := openTab(t, s.url+"/#/game/g")
	arbiter.laptop()
	player := arbiter.another(s.url + "/#/game/g?seat=" + created.BlackToken)
	player.phone()
	player.keepNotices()
	arbiter.keepNotices()
	arbiter.press("summary", "Arbiter")
	arbiter.press("button", "Set the name or tag")

	// The form takes nothing more until its own answer has emptied it, and that may come after the notice.
	emptied := func() { await[bool](arbiter, `document.querySelector("[aria-label=Time]").value === ""`) }
	arbiter.types("Time", "2:00"+kb.Enter)
	const added = "The arbiter added 2 minutes to White's clock."
	player.wasTold(added)
	arbiter.wasTold(added)
	emptied()
	arbiter.do(chromedp.KeyEvent(kb.Enter))
	arbiter.fill("Whose clock", "Black")
	arbiter.fill("Adjustment", "Subtract")
	arbiter.types("Time", "1:30"+kb.Enter+kb.Enter)
	const taken = "The arbiter took 1 minute 30 seconds from Black's clock."
	player.wasTold(taken)
	emptied()
	arbiter.types("Time", "99:00"+kb.Enter)
	arbiter.wasTold("Black would be left with no time, and must keep some: the clock shows 8:30.")
	player.visit("#/live")
	player.shows(".live-board small", added)
	player.shows(".live-board small", taken)
	player.shows(".live-board b", "Ada")

	arbiter.types("Value", "Eve"+kb.Enter)
	arbiter.wasTold("You have set White's name to “Eve”.")
	arbiter.press("button", "Remove the name")
	arbiter.press("button", "Remove the name?")
	arbiter.wasTold("You have removed White's name.")
	if version := s.versionOf("g"); version != 5 {
		t.Errorf("two adjustments and two edits led to version %d", version)
	}

	for _, side := range []string{"White", "Black"} {
		arbiter.press("button", "Replace "+side+"'s link")
		arbiter.press("button", "Replace "+side+"'s link?")
		arbiter.scrollTo("label", side+"'s new link")
	}
	arbiter.scrollTo("label", "White's new link")
	arbiter.do(chromedp.Reload())
	arbiter.press("summary", "Arbiter")
	player.visit(arbiter.value("White's new link"))
	player.sees(".side", "you")
	s.says([2]string{"reissue g white", "White now plays"})
	arbiter.lacks(`[aria-label="White's new link"]`)
	arbiter.scrollTo("label", "Black's new link")

	arbiter.press("summary", "End or delete")
	arbiter.press("button", "½–½")
	s.says([2]string{"adjudicate g 1-0", "White wins"})
	arbiter.sees("h1", "White wins")
	arbiter.neverSays("½–½\\?|1–0")
}

func TestAnOrganiserSeatsTheGamesOfAnEvent(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	s.create(&boarddv1.CreateGameRequest{GameId: "casual"})
	p := openTab(t, s.url+"/#/new")
	p.phone()
	p.types("White", "Ada")
	p.types("Black", "Bo")
	p.types("Event", "Club Night")
	p.types("Minutes each", "15")
	p.press("label", "Seated")
	p.press("button", "Create")
	p.shows("main header a", "Ada – Bo · Club Night · game ")
	p.shows("h2", "Bo plays Black")
	p.press("nav a", "New")
	p.shows("h1", "New game")
	p.back()
	p.press("a", "Create another")
	p.types("White", "Cy"+kb.Enter)
	p.shows("main header a", "Cy – Black · Club Night")
	p.press("a", "Watch the event")
	p.shows(".live-board", "Cy15:00")
	p.shows(".live-board", "Ada15:00")

	p.press("nav a", "Watch")
	p.sees("[data-game=casual]", "")
	p.types("Event", "club NIGHT ")
	await[bool](p, `location.hash.endsWith("NIGHT+") && !!document.querySelector("[data-link=live]")`)
	p.shows(".live-board", "Ada")
	p.lacks("[data-game=casual]")
}

func TestAnImportOfNoGameSaysSo(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p := openTab(t, serve(t).url+"/#/import")
	p.phone()
	p.types("PGN", "Dear all, the games follow.")
	p.press("button", "Import")
	p.shows(".warning", "This text holds no game.")
	p.neverSays("0 failed")
	p.upload(write(t, filepath.Join(t.TempDir(), "empty.pgn"), ""))
	p.shows(".warning", "“empty.pgn” holds no game.")
	p.neverSays("0 failed")
}

func TestMovesWithAndWithoutAClockLineUp(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/game/"+s.imports("", `1. e4 {[%clk 1:30:00]} e5 2. Nf3 *`))
	p.shows(".moves button", "Nf3")
	lefts := await[[]float64](p, `[...document.querySelectorAll(".moves small")].map((number) => number.getBoundingClientRect().x)`)
	if len(lefts) != 2 || lefts[0] != lefts[1] {
		t.Errorf("the moves' numbers begin at %v", lefts)
	}
	p.phone()
	p.scrollTo(".moves time", "1:30:00")
	gaps := await[[2]float64](p, `((time) => {
		const [own, next] = [time.previousSibling, time.parentElement.nextSibling.firstChild].map((text) => {
			const range = new Range();
			range.selectNode(text);
			return range.getBoundingClientRect();
		});
		const clock = time.getBoundingClientRect();
		return [clock.left - own.right, next.left - clock.right];
	})(document.querySelector(".moves time"))`)
	if gaps[0] >= gaps[1] {
		t.Errorf("White's clock is %v px from White's move, and %v px from Black's", gaps[0], gaps[1])
	}
}

// offers waits until the controls that could change a game, or make one from it, are just these.
func (p *tab) offers(link, want string) {
	p.t.Helper()
	p.visit(link)
	id, _, _ := strings.Cut(strings.TrimPrefix(link, "#/game/"), "?")
	p.sees("[data-link=live] .scoresheet", id)
	await[bool](p, `[...document.querySelectorAll("main :is(button:enabled, a, summary)")].map((control) => control.textContent.trim())
		.filter((name) => /^(Accept|Decline|Undo|Redo|Offer|Call off|Resign|Ask for|New from|Arbiter)/.test(name)).sort().join(", ") === %s`, want)
}

func (p *tab) useToken(token string) {
	p.t.Helper()
	p.click("Set a token")
	p.fill("Token", token)
	p.click("Use token")
	p.lacks(".popover")
}

func TestAGamesPageOffersNothingThatWouldBeRefused(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := (&server{t: t, data: t.TempDir(), environment: []string{"BOARDD_TOKEN=player", "BOARDD_ADMIN_TOKEN=admin", "BOARDD_WATCH_TOKEN=spectator"}}).launch()
	admin := bearing(t.Context(), "admin")
	for _, id := range []string{"offered", "locked", "resigned", "stopped"} {
		must(s.CreateGame(admin, &boarddv1.CreateGameRequest{GameId: id, TimeControl: &boarddv1.TimeControl{Notation: "86400"}}))(t)
		must(s.MakeMove(admin, &boarddv1.MakeMoveRequest{GameId: id, Move: "e4"}))(t)
		must(s.OfferDraw(admin, &boarddv1.OfferDrawRequest{GameId: id}))(t)
	}
	s.says([2]string{"lock locked --token admin", "locked"}, [2]string{"resign resigned --token admin", "wins"},
		[2]string{"undo stopped --token admin", "White to move"}, [2]string{"clock stopped stop --token admin", "stopped"},
		[2]string{"new laboratory --lab --token admin", "laboratory"})
	archived := "#/game/" + s.imports("player", "1. e4 e5 1-0")
	seats := must(s.CreateGame(admin, &boarddv1.CreateGameRequest{GameId: "seated", Seated: true}))(t)
	white := bearing(t.Context(), seats.WhiteToken)
	must(s.MakeMove(white, &boarddv1.MakeMoveRequest{GameId: "seated", Move: "e4"}))(t)
	must(s.OfferDraw(white, &boarddv1.OfferDrawRequest{GameId: "seated"}))(t)

	guest := openTab(t, s.url+"/#/new")
	guest.shows("h1", "Creating a game needs a player's token")
	guest.offers("#/game/seated?seat="+seats.WhiteToken, "Ask for a takeback, Call off, Resign")
	guest.offers("#/game/seated?seat="+seats.BlackToken, "Accept, Call off, Decline, Offer draw, Resign")
	s.says([2]string{"reissue seated black --token admin", "Black now plays"})
	guest.shows("main p", "The arbiter has replaced your link")
	guest.do(chromedp.Reload())
	guest.shows("main p", "The arbiter has replaced your link")

	p := guest.another(s.url + "/#/import")
	p.useToken("spectator")
	p.shows("h1", "Importing needs a player's token")
	p.shows("main p", "This tab has a spectator's token")
	for _, link := range []string{"#/game/offered", "#/game/seated", "#/game/resigned", archived} {
		p.offers(link, "")
	}

	p.useToken("player")
	p.offers("#/game/offered", "Accept, Decline, New from FEN, Resign, Undo")
	p.offers("#/game/resigned", "New from FEN, Undo")
	p.offers("#/game/stopped", "New from FEN, Offer draw, Resign")
	for _, link := range []string{"#/game/locked", "#/game/seated", archived} {
		p.offers(link, "New from FEN")
	}
	p.visit("#/new")
	p.shows("h1", "New game")
	p.lacks("option[value=lab]")
	p.visit("#/import")
	p.shows("h1", "Import games")
	p.neverSays("Lock the games")

	p.useToken("admin")
	p.offers("#/game/locked", "Arbiter, New from FEN")
	p.offers("#/game/seated", "Arbiter, New from FEN")
	p.offers("#/game/laboratory", "New from FEN")
	p.offers(archived, "Arbiter, New from FEN, Undo")
	p.press("button", "Undo")
	p.press("button", "Undo?")
	p.sees("h1", "Black to move")
}

func TestWatchKeepsTheEveningsResults(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const relayed = `[Event "Open"][Site "Wijk"][Date "2025.01.18"][Round "1"][White "Ada"][Black "Bo"] 1. e4 `
	s := serve(t)
	s.says([2]string{"new long", "game long"}, [2]string{"new short", "game short"}, [2]string{"resign short", "Black wins"})
	s.importsText(relayed+"*", "1 imported, 0 already there, 0 bad")
	p := openTab(t, s.url+"/#/live")
	p.laptop()
	lists := func(want string) {
		t.Helper()
		await[bool](p, `[...document.querySelectorAll("[data-link=live] .live-results a")].filter(`+inSight+`).map((a) => a.textContent).join(", ") === %s`, want)
	}
	lists("short")
	p.shows(".live-board", "Ada")
	s.importsText(relayed+"e5 1-0", "1 updated")

	var archive strings.Builder
	for round := range 125 {
		fmt.Fprintf(&archive, "[Date \"1950.03.01\"][Round \"%d\"][White \"Old\"] 1. d4 1-0\n\n", round)
	}
	s.importsText(archive.String(), "125 imported, 0 already there, 0 bad")
	s.says([2]string{"resign long", "Black wins"})
	const evening = "long, Ada – Bo, short"
	lists(evening)

	p.press(".live-results a", "short")
	p.shows("h1", "Black wins")
	p.back()
	lists(evening)
	s.kill()
	s.restartInPlace()
	p.do(chromedp.Reload())
	lists(evening)
	p.neverSays("Old")

	// Nor do an archive's unfinished games displace those that are being played here, or relayed.
	s.says([2]string{"new tonight", "game tonight"})
	second := strings.Replace(relayed, "Ada", "Cy", 1)
	s.importsText(second+"*", "1 imported, 0 already there, 0 bad")
	s.importsText(second+"c5 *", "1 updated")
	s.importsText(strings.NewReplacer("1-0", "*", "Old", "Adjourned").Replace(archive.String()), "125 imported, 0 already there, 0 bad")
	s.says([2]string{"new last", "game last"}, [2]string{"resign last", "Black wins"})
	showsTheEvening := func() {
		t.Helper()
		p.shows("[data-link=live] .live-results a", "last")
		p.scrollTo("[data-game=tonight]", "")
		p.sees(".live-board:nth-child(-n+3)", "Cy")
	}
	showsTheEvening()
	p.phone()
	p.do(chromedp.Reload())
	showsTheEvening()
}
