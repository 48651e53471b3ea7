package tests

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// These tests play the puzzle "No answer". Its check breaks if a message is dropped and the timer then fires.
// Fix B is wrong, and fix C is right.
const (
	silencePuzzle   = "/#/puzzle/silence"
	silenceSolution = silencePuzzle + "?do=deliver+client%3Ecoordinator+call,drop+coordinator%3Ec1+moveto,fire+coordinator&at=3"
	silenceEntry    = "[data-puzzle=silence]"
)

// decide presses the first button of each name among the choices, and waits for the step that it takes.
func (p *tab) decide(buttons ...string) {
	p.t.Helper()
	for _, button := range buttons {
		before := await[string](p, `document.querySelector(".show[aria-busy=false]")?.dataset.step`)
		p.press(".choices button", button)
		await[bool](p, `document.querySelector(".show").dataset.step !== %s`, before)
	}
}

// reloadAt waits until the address has caught up with the page, and then reloads it.
func (p *tab) reloadAt(part string) {
	p.t.Helper()
	await[bool](p, `location.hash.includes(%s)`, part)
	p.do(chromedp.Reload())
}

func (p *tab) showsStep(start, step string) {
	p.t.Helper()
	await[bool](p, `((show) => show?.start === %s && show.step === %s)(document.querySelector(".show")?.dataset)`, start, step)
}

// fitsItsScreen requires that the page cannot be scrolled sideways.
func (p *tab) fitsItsScreen() {
	p.t.Helper()
	await[bool](p, `document.documentElement.scrollWidth <= innerWidth`)
}

func TestAPuzzleIsSolvedAndMended(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/puzzle")
	for _, screen := range []func(*tab){(*tab).laptop, (*tab).phone} {
		screen(p)
		p.press("a", "No answer")
		p.shows("h1", "No answer")
		p.scrollTo(".goal", "Par is 3 steps")
		p.sees(".task pre", "keepWaiting")

		p.decide("Deliver")
		p.scrollTo(".choices button", "Drop")
		p.shows(".stage", "")
		p.shows(".choices .stamp", "stamp 1.3")
		p.shows(".tag", "Faults used: 0 of 1")
		p.neverSays("Find a bad run|Search|Debugger")
		p.fitsItsScreen()
		p.decide("Drop")
		p.reloadAt("at=2")
		p.scrollTo(".tag", "Faults used: 1 of 1")
		p.decide("Fire")
		p.shows("h2", "Broken in 3 steps")
		p.shows(".tag", "✓ Par is 3")
		p.shows("[aria-label='Link to this solution']", "")
		if link := p.value("Link to this solution"); link != s.url+silenceSolution {
			t.Errorf("the link is %s", link)
		}

		p.press("button", "Try fix B")
		p.shows("[data-fix=b] output", "This fix does not work")
		p.shows("[data-fix=b] output p", "half of the move may have happened")
		p.press("button", "Step through the bad run")
		p.shows(".guest", "A bad run with fix B")
		p.shows(".stage", "")
		p.press(".controls button", "Forward")
		p.showsStep("puzzle=silence&fix=b", "1")
		p.reloadAt("bad=1")
		p.showsStep("puzzle=silence&fix=b", "1")
		p.press("button", "Return to your run")
		p.showsStep("puzzle=silence", "3")

		p.press("button", "Try fix C")
		p.shows("[data-fix=c] output p", "Proved: this fix works")
		p.sees("[data-fix=c] output", "with up to 1 fault")
		p.shows(".remember", "Every wait needs a deadline")
		p.fitsItsScreen()
		link := p.value("Link to this solution")
		if link != s.url+strings.Replace(silenceSolution, "?", "?fix=c&", 1) {
			t.Errorf("the link is %s", link)
		}
		p.press("a", "Next puzzle")
		p.press("a", "All puzzles")
		p.do(chromedp.Reload())
		p.scrollTo(silenceEntry, "Broken in 3 steps, par 3")
		p.shows(silenceEntry, "Mended")

		// To a browser that has no progress, the link is someone else's.
		await[bool](p, `(localStorage.clear(), true)`)
		p = p.another(link)
		screen(p)
		p.showsStep("puzzle=silence", "3")
		p.scrollTo(".hint", "does not count as your progress")
		p.scrollTo("[data-fix=c] output p", "Proved")
		p.reloadAt("fix=c")
		p.sees("[data-fix=c] output", "Proved")
		p.press("a", "All puzzles")
		p.shows("p", "You have broken 0 of")
		p.neverSays("Broken in|Mended")
	}
}

func TestAPuzzlesHintsParAndProgress(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	list := openTab(t, s.url+"/#/puzzle")
	await[bool](list, `(localStorage["boardd.puzzle.silence"] = '{"steps": "<b>", "hints": -7, "query": {}}', localStorage["boardd.puzzle.twice"] = "null", true)`)
	p := list.another(s.url + silencePuzzle)
	p.laptop()
	p.fill("Speed", "Instant")
	p.press(".controls button", "Play")
	p.shows(".hand output", "no check is broken")
	p.press("button", "Try again")
	p.decide("Deliver", "Deliver", "Drop", "Fire")
	p.shows(".tag", "1 over par 3")
	list.sees(silenceEntry, "Broken in 4 steps, par 3")

	p.press("button", "Try for par")
	p.neverSays("Hint 1|Show the answer")
	p.press("button", "Show hint 1 of 2")
	p.shows(".hint", "a slow message from a lost one")
	p.neverSays("Hint 2|Show the answer")
	p.press("button", "Show hint 2 of 2")
	p.press("button:enabled", "Show the answer")
	p.shows("h2", "Broken in 3 steps")
	p.reloadAt("at=3")
	p.shows(".hand .hint", "the search's run")
	p.scrollTo(".hint", "Hint 2")
	list.sees(silenceEntry, "Answer seen")
	list.sees(silenceEntry, "Broken in 4 steps")

	// The first tab has been open all along, and its storage now refuses everything.
	list.laptop()
	list.press("a", "Told twice")
	list.press("button", "Show hint 1")
	p.press("a", "All puzzles")
	p.scrollTo(silenceEntry, "Broken in 4 steps")
	await[bool](p, `(Storage.prototype.getItem = Storage.prototype.setItem = () => { throw new Error("refused"); }, true)`)
	p.press("a", "No answer")
	p.decide("Deliver", "Drop", "Fire")
	p.press("a", "All puzzles")
	p.scrollTo(silenceEntry, "Broken in 3 steps")
}

func TestAPuzzleWithBadLinksAndUnfinishedSearches(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url+"/#/puzzle/nonsense")
	p.phone()
	p.shows("h1", "There is no such puzzle")
	p.visit(s.url + silencePuzzle + "?do=deliver+client>coordinator,swallow+it")
	p.shows(".hand [role=alert]", "Step 2 (swallow it) cannot be taken")
	p.press("a", "Start afresh")
	p.showsStep("puzzle=silence", "0")
	p.visit(s.url + "/#/puzzle/twice?do=deliver+client>coordinator,repeat+coordinator>c1,repeat+coordinator>c1")
	p.shows(".hand [role=alert]", "one fault too many")
	p.visit(s.url + silencePuzzle + "?start=scene%3Dlate%26break%3D1&at=99")
	p.scrollTo(".hand output", "no check is broken")
	p.visit(s.url + silenceSolution + "&fix=z")
	p.scrollTo(".warning", "a fix that this puzzle does not have")

	// The first search of a fix never answers, and the second one hits its bound.
	await[bool](p, `((real, searches) => window.fetch = (url, init) => {
		if (!String(url).endsWith("search") || !init.body.includes("fix=")) return real(url, init);
		if (searches++ > 0) return Promise.resolve(Response.json({holds: true, complete: false, states: 7, seconds: 1}));
		return new Promise((_, reject) => init.signal.addEventListener("abort", reject));
	})(fetch, 0) && true`)
	p.press("button", "Try fix C")
	p.press("button", "Stop searching")
	p.shows("[data-fix=c] output", "Nothing is proved. The search was stopped.")
	p.press("button", "Search again")
	p.shows("[data-fix=c] output", "Nothing is proved. The search hit its bound")
	p.neverSays("Proved|Next puzzle")

	// The text does not wait for an engine that is still loading.
	await[bool](p, `(window.fetch = () => new Promise(() => {}), true)`)
	p.visit("#/puzzle/twice")
	p.shows("h1", "Told twice")
	p.scrollTo(".task pre", "func obeys")
	p.lacks(".show")
}
