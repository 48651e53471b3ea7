package tests

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/testkit"
)

func (r reader) showsDefinition(words string) {
	r.t.Helper()
	r.shows("dialog p", words)
	r.shows("dialog [aria-label='Close the definition']", "")
}

func TestLessonsExplainATermInPlace(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	asEachReader(t, serve(t).url+"/#/lesson/6", func(r reader) {
		const epoch = "article .term[href$=epoch]"
		atTheTerm := r.readTo(epoch, "epoch")
		r.press(epoch, "epoch")
		r.showsDefinition("A number that the journal keeps")
		r.press("dialog .term", "journal")
		r.showsDefinition("The stored list")
		r.press("[aria-label='Close the definition']", "")
		r.lacks("dialog")
		atTheTerm()

		// The focus is back on the term, so the keyboard can open it again.
		r.do(chromedp.KeyEvent(kb.Enter))
		r.showsDefinition("A number that the journal keeps")
		r.do(chromedp.KeyEvent(kb.Escape))
		r.lacks("dialog")
		atTheTerm()

		// The options name the coordinator, and the code names the journal.
		r.visit("#/lesson/3")
		r.stands("scene=handover", 0)
		r.sees(".prediction p .term", "coordinator")
		r.lacks(":is(button, code, h1, h2, a) .term")

		r.visit("#/lesson/3?scene=handover&at=8")
		r.stands("scene=handover", 8)
		r.press(".caption .term", "commit point")
		r.showsDefinition("The one step that decides")
		r.do(chromedp.MouseClickXY(2, 2))
		r.lacks("dialog")
		r.stands("scene=handover", 8)
		r.showsTheRun()

		// A scene that is playing waits for the reader.
		r.visit("#/lesson/6?scene=castle")
		r.stands("scene=castle", 0)
		r.fill("Speed", "Slow")
		r.press(".controls button", "Play")
		r.sees(".controls button", "Pause")
		await[bool](r.tab, `((term) => term && (term.click(), true))(document.querySelector(".caption .term"))`) // It moves too often to aim at.
		r.shows("dialog p", "")
		r.sees(".controls button:enabled", "Play")
		r.visit("#/lesson/5")
		r.lacks("dialog")
	})
}

func TestLessonsMenuAndLinksToHeadings(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	asEachReader(t, serve(t).url+"/#/lesson", func(r reader) {
		r.shows("h2", "In a browser")
		r.showsEvery(".contents a")
		menu := await[string](r.tab, `[...document.querySelectorAll(".contents a")].map((a) => a.textContent).join(" ")`)
		contains(r.t, menu, "Start 1 2 3 4 5 6 7 8 9 10 Glossary Teach")
		r.press(".contents a", "10")
		r.shows("h1", "10. Change boardd")

		r.press(".contents a", "Teach")
		r.shows("article code", "docs/lessons/answers.md")
		r.neverSays("Where is the board\\? In three places")
		atTheLink := r.readTo("article a", "the optional setup")
		r.press("article a", "the optional setup")
		r.shows("h2", "With Go and a terminal")
		r.traverse(-1)
		atTheLink()

		r.visit("#/lesson/glossary?section=commit-point")
		r.shows("h2", "commit point")
		r.visit("#/lesson/answers")
		r.shows("h1", "There is no such lesson")
	})
}

// glossaryForms returns the terms of the glossary and their other forms, in lower case.
func glossaryForms(t *testing.T) []string {
	var forms []string
	glossary := strings.ToLower(readText(t, filepath.Join(lessonsFolder, "glossary.md")))
	for _, found := range regexp.MustCompile(`(?m)^(?:## |also: )(.*?)\.?$`).FindAllStringSubmatch(glossary, -1) {
		forms = append(forms, strings.Split(found[1], ", ")...)
	}
	return forms
}

// captionsOfEveryStep is a JavaScript expression. It moves the slider through a run.
const captionsOfEveryStep = `await (async () => {
	const [slider, captions] = [document.querySelector("[aria-label=Step]"), []];
	for (let step = 0; step <= slider.max; step++) {
		slider.value = step;
		slider.dispatchEvent(new Event("input"));
		do await new Promise((next) => setTimeout(next)); while (!document.querySelector("[data-step='" + step + "']"));
		captions.push(document.querySelector(".caption").innerText);
	}
	return captions;
})()`

// No program can tell a term from an everyday word. So each word must be in the glossary, or in a list of those that need no entry.
func TestLessonsCaptionsUseNoTermWithoutAnEntry(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const list = "testdata/everyday-words.txt"
	everyday := strings.Fields(regexp.MustCompile(`#.*`).ReplaceAllString(strings.ToLower(readText(t, list)), ""))
	term := regexp.MustCompile(`\b(?:` + strings.Join(glossaryForms(t), "|") + `)s?\b`)
	term.Longest()
	word := regexp.MustCompile(`\b[a-z_]{2,}\b`)
	p := openTab(t, serve(t).url+"/#/lesson/1")
	p.fill("Speed", "Instant")
	for _, scene := range lessons.Scenes {
		if scene.Lesson > testkit.Size(3, 9) {
			continue
		}
		starts := []string{"scene=" + scene.Name}
		if scene.Safeguard != "" {
			starts = append(starts, starts[0]+"&break=1")
		}
		for _, start := range starts {
			p.visit("#/run?start=" + url.QueryEscape(start))
			p.stands(start, 0)
			for _, caption := range await[[]string](p, captionsOfEveryStep) {
				for _, found := range word.FindAllString(term.ReplaceAllString(strings.ToLower(caption), ""), -1) {
					if !slices.Contains(everyday, found) {
						t.Errorf("%s says %q in %q: add it to the glossary, or to %s", start, found, caption, list)
						everyday = append(everyday, found)
					}
				}
			}
		}
	}
}
