package tests

import (
	"strings"
	"testing"
)

func TestATeacherMakesASceneAndAStudentHandsItIn(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const title, question = `<img src=x onerror=alert(1)> & **C++**?`, "[Lose](https://example.com) a <b>message</b>."
	s := serve(t)
	p := openTab(t, s.url+"/#/scene")
	p.phone()
	refuses := func(label, value, problem string) {
		t.Helper()
		p.fill(label, value)
		p.press("button", "Make the link")
		p.shows("[role=alert]", problem)
	}
	refuses("Moves", "1. e4 e4", "The move e4 is refused")
	refuses("Position, as a FEN", "nonsense", "FEN")
	p.lacks("[aria-label='Link to the scene']")
	refuses("Title", strings.Repeat("я", 101), "The title has 101 characters. It may have at most 100.")

	p.fill("Title", title)
	p.fill("Question", question+strings.Repeat("W", 500))
	p.fill("Position, as a FEN", "8/8/8/8/8/8/8/2B5")
	p.fill("Moves", "c1f4")
	p.press("label", "Lab board")
	p.press("label", "Crash an actor")
	p.press("button", "Make the link")
	p.sees("output", "No run of this scene breaks a check")
	refuses("Safeguard to turn off", "commit", "students need only press Forward")
	p.fill("Safeguard to turn off", "deadlines")
	p.press("button", "Make the link")
	p.sees("output", "A search has broken a check in 3 steps")
	p.press("a", "Open the scene")
	p.shows("h1", title)
	p.sees(".asked", question)
	p.lacks(".task :is(img, a, b)")
	p.fitsItsScreen()
	p.scrollTo("dd", "the coordinator's deadlines")

	p.decide("Deliver")
	p.scrollTo(".choices button", "Drop")
	p.shows(".stage", "")
	p.neverSays("Crash|Remove last|Find a bad run")
	p.lacks("[aria-label='Move to try']")
	p.decide("Drop", "Fire")
	p.shows("[aria-label='Link to hand in']", "")

	p = p.another(p.value("Link to hand in"))
	p.laptop()
	p.shows("h1", title)
	p.shows("h2", "Broken in 3 steps")
	p.press(".tabs a", "Mirror")
	p.sees("h3", "The fold")
	p.neverSays("Ask all 64")
}

func TestASceneLinkThatIsTypedByHand(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const title = "Is 1+1 два? 为什么?"
	s := serve(t)
	p := openTab(t, s.url+"/#/scene?title="+title+"&question=Who+waits?&move=e4&move=e5&faults=1&allow=drop")
	p.laptop()
	p.decide("Deliver")
	p.reloadAt("at=1")
	p.shows("h1", title)
	p.shows(".asked", "Who waits?")
	p.shows("dd", "Up to 1: drop")

	// A piece cannot be dragged, even when the run is at rest.
	p.fill("Speed", "Instant")
	p.press(".controls button", "Play")
	p.shows(".hand output", "no check is broken")
	start := await[string](p, `document.querySelector(".show").dataset.start`)
	p.drag("d2", "d4")
	p.press("button", "Try again")
	p.showsStep(start, "0")

	p.visit("#/scene?move=e4&question=" + strings.Repeat("x", 1001))
	p.shows("[role=alert]", "The question has 1,001 characters. It may have at most 1,000.")
	p.visit("#/scene?title=Mine&move=e4&break=luck")
	p.shows("[role=alert]", "No safeguard is called")
	p.shows("h1", "Mine")
}
