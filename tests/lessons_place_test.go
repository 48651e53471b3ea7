package tests

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

// reader has a lesson open. On a phone the scene covers the text, and on a laptop it is beside it.
type reader struct {
	*tab
	onPhone bool
}

// asEachReader runs a test on a phone and on a laptop, each in a browser of its own.
func asEachReader(t *testing.T, link string, read func(r reader)) {
	for name, onPhone := range map[string]bool{"phone": true, "laptop": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := openTab(t, link)
			p.laptop()
			if onPhone {
				p.phone()
			}
			read(reader{p, onPhone})
		})
	}
}

func (r reader) turnToScene() {
	r.t.Helper()
	if r.onPhone {
		r.shows("button", "Show the scene")
		r.press("button", "Show the scene")
	}
	r.showsTheRun()
}

func (r reader) turnToText() {
	r.t.Helper()
	if r.onPhone {
		r.shows("button", "Return to the text")
		r.press("button", "Return to the text")
	}
}

// readTo scrolls to a part of the text. The function that it returns waits until that part is in sight at the same height again.
func (r reader) readTo(selector, text string) (isThere func()) {
	r.t.Helper()
	r.scrollTo(selector, text)
	const height = `String([...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s))?.getBoundingClientRect().top)`
	before := await[string](r.tab, height, selector, text)
	return func() {
		r.t.Helper()
		r.shows(selector, text)
		// A line may begin at a fraction of a pixel, but a page scrolls by whole ones.
		await[bool](r.tab, `Math.abs(`+height+` - %s) <= 1`, selector, text, before)
	}
}

// traverse presses the browser's Back or Forward, and waits for the other address.
func (r reader) traverse(steps int) {
	r.t.Helper()
	await[bool](r.tab, fmt.Sprintf(`await new Promise((arrived) => {
		addEventListener("hashchange", () => arrived(true), {once: true});
		history.go(%d);
	})`, steps))
}

func TestLessonsKeepThePlaceInTheText(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	asEachReader(t, serve(t).url+"/#/lesson/5", func(r reader) {
		const link = "article a[href$='scene=late&break=1']"
		r.press(".option", "B.")
		atTheLink := r.readTo(link, "watch it")
		r.do(chromedp.Reload())
		atTheLink()

		r.press(link, "watch it")
		r.stands("scene=late&break=1", 0)
		r.showsTheRun()
		r.traverse(-1)
		atTheLink()
		r.traverse(1)
		r.stands("scene=late&break=1", 0)
		r.press(".controls button", "Forward")
		r.linked()
		r.do(chromedp.Reload())
		r.stands("scene=late&break=1", 1)
		r.showsTheRun()
		if r.onPhone {
			r.wheel(2, 660, 2000) // the scene has the wheel, even past its own end
			r.wheel(2, 660, 2000)
		}
		r.turnToText()
		atTheLink()
		r.turnToScene()
		r.stands("scene=late&break=1", 1)
		r.turnToText()

		atTheEnd := r.readTo("article p a", "6. All or nothing")
		r.press("article p a", "6. All or nothing")
		r.shows("h1", "6. All or nothing")
		inTheNext := r.readTo("h2", "The commit point")
		r.traverse(-1)
		atTheEnd()
		r.traverse(1)
		inTheNext()

		r.visit("#/import")
		r.sees(".drop", "")
		r.do(chromedp.Reload())
		r.sees(".drop", "")
		r.traverse(-1)
		inTheNext()

		// A link begins at the top, and leaves the earlier visit's place as it was.
		r.visit("#/lesson/5")
		r.shows("h1", "5. Let it crash")
		r.scrollTo(".option[aria-pressed=true]", "B.")
		r.traverse(-2)
		atTheEnd()
	})
}

func TestLessonsShowAPredictionsAnswerWhereTheReaderIs(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	asEachReader(t, serve(t).url+"/#/lesson/5", func(r reader) {
		r.fill("Speed", "Instant")
		r.press(".option", "B.")
		r.press("button", "Run the scene")
		r.shows("output", "It is A.")
		r.showsTheRun()
		r.turnToText()
		atTheAnswer := r.readTo(".prediction output", "It is A.")
		r.do(chromedp.Reload())
		atTheAnswer()

		// This reader chooses, reads on, and only then steps through the scene.
		r.visit("#/lesson/6")
		r.stands("scene=castle", 0)
		r.press(".option", "That the move was made.")
		furtherOn := r.readTo("h2", "The commit point")
		r.turnToScene()
		r.playToTheEnd()
		r.shows("output", "Right.")
		r.press("[aria-label='Close the answer']", "")
		r.scrollTo(".panel", "")
		r.turnToText()
		furtherOn()

		// This one sees the scene first, and chooses last.
		r.visit("#/lesson/7")
		r.stands("scene=cost", 0)
		r.turnToScene()
		r.playToTheEnd()
		r.turnToText()
		r.press(".option", "Two.")
		r.shows("output", "It is B.")
	})
}
