package tests

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// instruction is a passage of a lesson that tells the reader to use a control, and the steps that follow it.
type instruction struct {
	page   string // as pageName gives it
	says   string
	follow func(r reader)
}

var lessonInstructions = []instruction{
	{"README", "You let the messages go one at a time, and can go back", func(r reader) {
		r.openScene("1", "ask")
		r.press(".controls button", "Forward")
		r.stands("scene=ask", 1)
		r.press(".controls button", "Back")
		r.stands("scene=ask", 0)
		r.shows(".caption", "Next")
	}},
	{"README", "**Break it**, in lessons 3, 5, 6 and 9.", func(r reader) {
		r.openScene("3", "handover")
		r.press(".scenes button", "Two squares ask each other")
		r.breakScene("standoff")
		for lesson, scene := range map[string]string{"5": "late", "6": "castle", "9": "transfer"} {
			r.openScene(lesson, scene)
			r.breakScene(scene)
		}
	}},
	{"2", "In the scene, open **Actor** and choose c1", func(r reader) {
		r.openSceneAt("2", "become", "to see where each of its closures says yes")
		r.showsClosuresOfC1("f4")
	}},
	{"4", "run a scene to its end, open **Mirror** and press **Ask all 64**.", func(r reader) {
		r.openSceneAt("4", "pin", "Ask all 64")
		r.playToTheEnd()
		r.openMirror()
		r.press(".panel button", "Ask all 64")
		r.showsEvery(".plane")
		r.scrollTo(".panel output", "agree")
		r.showsTheRun()
	}},
	{"5", "open **Search** and press **Find a bad run**.", func(r reader) {
		r.openLesson("5")
		r.press("article a", "without stamps")
		r.stands("scene=late&break=1", 0)
		r.press(".tabs a", "Search")
		r.press(".panel button", "Find a bad run")
		r.scrollTo(".desk .verdict.trouble b", "fails")
	}},
	{"9", "press **Back**, open **Debugger**, and make a different decision.", func(r reader) {
		r.openSceneAt("9", "transfer", "a different decision")
		r.playToTheEnd()
		r.press(".controls button", "Back")
		r.press(".tabs a", "Debugger")
		r.press(".panel button", "Drop")
		r.scrollTo(".branches > :nth-child(2)", "")
		r.scrollTo(".branches button", "First run")
		r.showsTheRun()
		await[bool](r.tab, `location.hash.includes("drop")`)
	}},
	{"teaching", "set the speed to **Slow**.", func(r reader) {
		r.visit("#/lesson/teaching")
		r.press("article a", "the lessons")
		r.stands("scene=ask", 0)
		r.turnToScene()
		r.pick("Speed", "Slow")
		r.shows("[aria-label=Speed]", "")
		await[bool](r.tab, `document.querySelector("[aria-label=Speed]").value === "Slow"`)
	}},
	{"teaching", "and watch its messages.", func(r reader) {
		r.visit("#/run")
		r.pick("Speed", "Instant")
		r.press("[data-square=e2]", "")
		r.press("[data-square=e4]", "")
		r.holds("e4", "white pawn")
		r.scrollTo(".exchange", "moveto")
	}},
	{"teaching", "Look at c1 under **Actor** before and after.", func(r reader) {
		r.openScene("2", "become")
		r.showsClosuresOfC1("f4")
		r.playToTheEnd()
		r.showsClosuresOfC1("b3")
	}},
	{"teaching", "Watch the fold under **Mirror**.", func(r reader) {
		r.openScene("4", "pin")
		r.press(".scenes button", "Reports out of order")
		r.stands("scene=fold", 0)
		r.openMirror()
		const words = `[...document.querySelectorAll(".plane svg")].map((plane) => plane.ariaLabel).join()`
		before := await[string](r.tab, words)
		r.playToTheEnd()
		await[bool](r.tab, words+` !== %s`, before)
		r.showsEvery(".plane")
	}},
	{"teaching", "Run the crash after the commit.", func(r reader) {
		r.openScene("6", "castle")
		r.press(".scenes button", "A crash after the commit")
		r.stands("scene=commit", 0)
		r.playToTheEnd()
		r.shows(".desk .verdict.answer", "")
	}},
}

// pageName is a lesson's number, or another page's name without its ending.
func pageName(page string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(page), ".md"), "-")
	return name
}

// openLesson comes to a lesson from the list of them, so that its scene is a fresh one.
func (r reader) openLesson(lesson string) {
	r.t.Helper()
	r.visit("#/lesson")
	r.sees("h1", "Lessons")
	r.press(".contents a", lesson)
	r.shows("h1", lesson+". ")
}

func (r reader) openScene(lesson, scene string) {
	r.t.Helper()
	r.openSceneAt(lesson, scene, "")
}

// openSceneAt reads a lesson as far as some words, and turns to its scene.
func (r reader) openSceneAt(lesson, scene, words string) {
	r.t.Helper()
	r.openLesson(lesson)
	r.scrollTo("article p", words)
	r.stands("scene="+scene, 0)
	r.turnToScene()
}

// pick scrolls to a menu, and chooses from it.
func (r reader) pick(menu, option string) {
	r.t.Helper()
	r.scrollTo(fmt.Sprintf("select[aria-label=%q]", menu), "")
	r.fill(menu, option)
}

func (r reader) breakScene(scene string) {
	r.t.Helper()
	r.press(".scenes button", "Break it")
	r.stands("scene="+scene+"&break=1", 0)
	r.shows(".warning", "Safeguard off")
	r.playToTheEnd()
	r.scrollTo(".desk .verdict.trouble b", "fails")
}

// showsClosuresOfC1 requires both closures in sight at once, each with a mark, and a square that they say yes to.
func (r reader) showsClosuresOfC1(reached string) {
	r.t.Helper()
	r.press(".tabs a", "Actor")
	r.pick("Actor", "c1")
	figure := fmt.Sprintf(".closures figure:has(svg[aria-label*=%s] .mark)", reached)
	r.scrollTo(figure, "Capture closure")
	r.shows(figure, "Move closure")
	r.showsTheRun()
}

func (r reader) openMirror() {
	r.t.Helper()
	r.press(".tabs a", "Mirror")
	r.scrollTo(".panel", "")
	r.shows(".panel h3", "The mirror")
	r.shows(".panel h3", "The fold")
	r.showsEvery(".plane")
}

var linkToScene = regexp.MustCompile(`\[([^\]]+)\]\(http://127.0.0.1:8064/(#/lesson/\d\?([^)]+))\)`)

// followLinks presses each link to a scene. The first is the prediction's, which the page shows as a button.
func (r reader) followLinks(page string) {
	r.t.Helper()
	links := linkToScene.FindAllStringSubmatch(readText(r.t, page), -1)
	r.openLesson(pageName(page))
	r.fill("Speed", "Instant")
	r.press(".option", "")
	r.press("button", "Run the scene")
	r.shows("output:is(.prediction *, .announcement *)", "")
	r.showsTheRun()
	r.turnToText()
	for _, found := range links[1:] {
		words, link, start := squeeze(found[1]), fmt.Sprintf("article a[href=%q]", found[2]), found[3]
		atTheLink := r.readTo(link, words)
		r.press(link, words)
		r.stands(start, 0)
		r.showsTheRun()
		r.turnToText()
		atTheLink()
	}
}

func TestLessonsInstructionsCanBeFollowed(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	asEachReader(t, serve(t).url, func(r reader) {
		for _, page := range lessonPages(r.t, "[1-9]-*.md") {
			r.subtest(filepath.Base(page), func(p *tab) { reader{p, r.onPhone}.followLinks(page) })
		}
		for _, step := range lessonInstructions {
			r.subtest(step.page+" "+step.says, func(p *tab) { step.follow(reader{p, r.onPhone}) })
		}
	})
}

var (
	// Code, and the bold words that begin a paragraph or an item and end in a stop, name no control. Nor do the predictions' answers.
	namesNoControl = regexp.MustCompile("(?s)```.*?```|<!-- answers -->.*?<!-- end -->|(?m:^)(?:- |\\d+\\. )?\\*\\*[^*]+[.:?]\\*\\*")
	// A control's name is in bold and has a capital, unlike a term that is being defined. Some verbs need a control too.
	namesAControl = regexp.MustCompile(`\*\*[A-Z][^*]*\*\*|(?i:\b(?:press|click|tap|drag)\b) \S+`)
	boldWords     = []string{"**PID**", "**XOR**"}
)

func TestLessonsHaveNoInstructionThatIsNotFollowed(t *testing.T) {
	t.Parallel()
	for _, page := range lessonPages(t, "*.md") {
		text := squeeze(namesNoControl.ReplaceAllString(readText(t, page), ""))
		for _, step := range lessonInstructions {
			if pageName(page) != step.page {
				continue
			}
			if !strings.Contains(text, step.says) {
				t.Errorf("%s no longer says %q: bring lessonInstructions up to date", page, step.says)
			}
			text = strings.Replace(text, step.says, "", 1)
		}
		for _, control := range namesAControl.FindAllString(text, -1) {
			if !slices.Contains(boldWords, control) {
				t.Errorf("%s says %q: follow that in lessonInstructions, or add it to boldWords if it is no control", page, control)
			}
		}
	}
}
