package tests

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
)

// layoutRuns has a run for each kind of stage, and an actor that a touch on that stage inspects.
var layoutRuns = []struct{ lesson, start, touch, actor string }{
	{"6", "scene=castle&break=1", "[data-square=h1]", "h1"},
	{"8", "scene=noughts", "[aria-label='Inspect supervisor']", "supervisor"},
	{"9", "scene=transfer", "[aria-label='Inspect savings']", "savings"},
}

// eachLayout opens each of those runs in a lesson and on its own page, on a phone and on two screens of middle width.
func eachLayout(t *testing.T, check func(p *tab, start, touch, actor string)) {
	browser := openTab(t, serve(t).url+"/#/lesson")
	for _, width := range []int64{390, 600, 1000} {
		browser.do(chromedp.EmulateViewport(width, 664))
		for _, run := range layoutRuns {
			for _, page := range []string{"lesson/" + run.lesson + "?" + run.start, "run?start=" + url.QueryEscape(run.start)} {
				browser.subtest(fmt.Sprint(width, " ", page), func(p *tab) {
					p.visit("#/" + page)
					p.stands(run.start, 0)
					check(p, run.start, run.touch, run.actor)
				})
			}
		}
	}
}

// subtest runs a case in the same tab.
func (p *tab) subtest(name string, run func(p *tab)) {
	p.t.Run(name, func(t *testing.T) { run(&tab{t: t, ctx: p.ctx, downloads: p.downloads}) })
}

// showsEvery waits until a selector has elements, and all of them are in sight at once.
func (p *tab) showsEvery(selector string) {
	p.t.Helper()
	await[bool](p, `((all) => all.length > 0 && all.every(`+inSight+`))([...document.querySelectorAll(%s)])`, selector)
}

// showsTheRun requires all that a viewer needs in order to step through a run.
func (p *tab) showsTheRun() {
	p.t.Helper()
	p.shows(".show .stage", "")
	p.showsEvery(".controls button")
	p.shows(".show .caption", "")
	p.showsEvery(".show .caption > *")
}

func TestRunKeepsItsStageControlsAndCaptionInSight(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	eachLayout(t, func(p *tab, start, _, _ string) {
		for _, pixels := range []float64{60, 120, 240, 480} {
			p.showsTheRun()
			p.wheel(2, 660, pixels)
		}
		p.showsTheRun()
		p.shows(".panel", "")
		p.press(".tabs a", "Debugger")
		p.press(".controls button", "Forward")
		p.stands(start, 1)
		p.showsTheRun()
		p.press(".panel button", "Deliver")
		p.stands(start, 2)

		p.scrollTo("[aria-label=Speed]", "")
		p.playToTheEnd()
		p.showsTheRun()
		p.scrollTo(".desk .verdict p:last-child", "")
		p.showsTheRun()
	})
}

func TestRunShowsTheActorThatIsTouched(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	eachLayout(t, func(p *tab, _, touch, actor string) {
		p.playToTheEnd() // so that a verdict lies between the stage and the tabs
		p.press(".stage "+touch, "")
		p.shows(".tabs [aria-current]", "Actor")
		p.shows(".panel [aria-label=Actor]", "")
		p.shows(".actor-title", actor)
		p.showsTheRun()
	})
}

func (p *tab) playToTheEnd() {
	p.t.Helper()
	p.fill("Speed", "Instant")
	p.press(".controls button", "Play")
	p.sees(".controls :disabled", "Forward")
}
