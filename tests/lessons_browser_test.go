package tests

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/boardd/boardd/internal/testkit"
)

// Every link to a scene is followed. The first of each lesson is its prediction's.
func TestLessonsScenesInTheBrowser(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url)
	p.click("Short lessons")
	p.sees("td", "How do four actors change as one?")
	link := regexp.MustCompile(`http://127.0.0.1:8064/(#/lesson/\d\?(scene=\w+(&break=1)?))`)
	for n, page := range lessonPages(t, "[1-9]-*.md") {
		text := readText(t, page)
		for i, found := range link.FindAllStringSubmatch(text, -1) {
			start, run := found[2], s.playRun(found[2])
			if i == 0 {
				p.visit(found[1])
			} else {
				await[bool](p, `(document.querySelector(%s).click(), true)`, fmt.Sprintf("a[href=%q]", found[1]))
			}
			p.stands(start, 0)
			p.sees(".caption", "Next:")
			p.fill("Speed", "Instant")
			if i == 0 {
				p.predict(page, n%2 == 0)
			} else {
				p.click("Forward")
				p.stands(start, 1)
				p.click("Play")
			}
			p.ended(start, run)
			if broken := found[3] != ""; broken {
				p.sees(".verdict.trouble", "fails")
			}
		}
		p.sees("h1", strconv.Itoa(n+1)+". ")
		p.sees("pre", exerciseCommand)
		drawn := await[string](p, `String(document.querySelectorAll("figure .exchange").length)`)
		if arrows := regexp.MustCompile(`(?m)^    \w+-.*: `).FindAllString(text, -1); drawn != strconv.Itoa(len(arrows)) {
			t.Errorf("%s has %d arrows, and the page %s", page, len(arrows), drawn)
		}
	}
	p.click("Teach")
	p.sees("h2", "The plan")
}

// predict chooses an answer, and runs the scene to learn whether it was right.
func (p *tab) predict(page string, rightly bool) {
	p.t.Helper()
	_, _, letter, _ := predictionOf(p.t, page)
	choice, verdict := letter, "Right."
	if !rightly {
		choice, verdict = map[string]string{"A": "B", "B": "C", "C": "A"}[letter], "It is "+letter
	}
	p.click(choice + ".")
	p.lacks(".prediction output")
	p.click("Run the scene")
	p.sees(".prediction output", verdict)
}

// A browser allows six connections to a host, so ten tabs work only if none holds one.
func TestLessonsInTenTabsStepWithoutAToken(t *testing.T) {
	testkit.OnlyLong(t, "opens ten tabs")
	ofThePageAlone(t)
	t.Parallel()
	const start = "scene=castle"
	link := serve(t, "--token", "the-admins-secret-token").url + "/#/lesson/6?" + start
	tabs := []*tab{openTab(t, link)}
	for len(tabs) < 10 {
		tabs[len(tabs)-1].stands(start, 0)
		tabs = append(tabs, tabs[0].another(link))
	}
	for _, p := range tabs {
		must(chromedp.Call(p.ctx, page.BringToFront, chromedp.Void{}))(t)
		p.click("Forward", "Debugger", "Drop") // the fork needs the server
		p.stands(start, 2)
		p.sees(".branches [aria-current=true]", "is lost")
	}
	p := tabs[len(tabs)-1]
	p.click("Mirror")
	p.sees("h3", "The fold")
	p.click("e1", "h1") // which inspects, and is no move
	p.stands(start, 2)
	p.sees(".actor-title", "h1")
	p.sees(".actor-title [aria-label='white rook']", "")
}

// failNext has the page's next request to a route fail, as if the server were away.
func (p *tab) failNext(route string) {
	await[bool](p, `((real) => window.fetch = (url, init) => String(url).endsWith(%s) ? (window.fetch = real, Promise.reject()) : real(url, init))(fetch) && true`, route)
}

func TestLessonsOnAPhoneWithAPoorConnection(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p := openTab(t, serve(t).url+"/#/import")
	p.phone()
	p.failNext("lessons/course")
	p.visit("#/lesson/5")
	p.sees("h1", "cannot be reached")
	p.failNext("workbench/run")
	p.click("Try again", "Show the scene")
	p.shows("aside .warning", "cannot be reached")
	p.click("Try again")
	p.sees(".caption", "Next:")

	p.visit("#/run?start=scene%3Dcastle%26break%3D1&tab=search")
	p.sees(".run header", "Safeguard off: rollback")
	p.click("Find a bad run")
	p.sees(".blamed[data-mark=e1]", "")
	p.shows(".stage", "")
}

// The page's long timers fire only when the test says, so each loop that plays then takes one step.
func TestLessonsPlayInOneLoopHoweverOftenHeld(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const start = "scene=castle"
	p := openTab(t, serve(t).url+"/#/lesson/6?"+start)
	p.stands(start, 0)
	await[bool](p, `((set, clear, timers = new Map()) => {
		window.setTimeout = (wake, ms) => ms < 200 ? set(wake, ms) : (timers.set(wake, wake), wake);
		window.clearTimeout = (timer) => timers.delete(timer) || clear(timer);
		return window.passTime = () => [...timers.keys()].map((wake) => timers.delete(wake) && wake());
	})(setTimeout, clearTimeout) && true`)
	p.click("Play", "Pause", "Play", "Pause", "Play")
	p.stands(start, 3)
	await[bool](p, `passTime() && true`)
	p.click("Pause")
	p.sees("button", "Play")
	p.stands(start, 4)
}

func TestLessonsTicTacToeCanBePlayed(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p := openTab(t, serve(t).url+"/#/lesson/8")
	p.stands("scene=noughts", 0)
	p.fill("Speed", "Instant")
	marked := func(square, mark string) { p.sees(fmt.Sprintf("[aria-label='%s, %s']", square, mark), "") }
	for i, square := range strings.Fields("a1 a2 b1 b2 c1") {
		p.click(square + ", free")
		marked(square, string("XO"[i%2]))
	}
	p.sees(".caption", "X has won")
	p.sees(".caption", "The game is over")
	p.click("Crash", "Undo")
	marked("c1", "free")
	p.sees(".exchange", "seat nobody")

	p.linked()
	p.do(chromedp.Reload())
	marked("b2", "O")
	p.click("Clear")
	marked("a1", "free")
	p.visit("#/lesson/99")
	p.sees("h1", "no such lesson")
}
