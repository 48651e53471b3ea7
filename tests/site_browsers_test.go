package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/boardd/boardd/internal/testkit"
)

// window is the little that the site's tests ask of a browser, so that the same steps run in Chromium and in Firefox.
type window interface {
	load(url string)
	resize(width, height int)
	// evaluate returns the string that a JavaScript promise resolves to.
	evaluate(expression string) (string, error)
	click(x, y float64)
	newTab() window
	// frame returns the page's one frame, which must begin at the page's top left corner.
	frame() window
}

type screen struct{ width, height int }

var phoneScreen, laptopScreen = screen{390, 664}, screen{1280, 720}

// inEachBrowser runs a test in Chromium, and in the long run also in Firefox.
func inEachBrowser(t *testing.T, size screen, test func(*testing.T, *visitor)) {
	for name, open := range map[string]func(*testing.T) window{"Chromium": openChromium, "Firefox": openFirefox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "Firefox" {
				testkit.OnlyLong(t, "repeats in Firefox what Chromium has done")
			}
			v := &visitor{t, open(t), size}
			v.resize(size.width, size.height)
			test(t, v)
		})
	}
}

// visitor is a person at a window. Each action first waits until it can be done.
type visitor struct {
	t *testing.T
	window
	screen screen
}

// opens follows a link in a new tab.
func (v *visitor) opens(url string) *visitor {
	tab := &visitor{v.t, v.newTab(), v.screen}
	tab.resize(v.screen.width, v.screen.height)
	tab.load(url)
	return tab
}

// awaits returns a JavaScript expression's value once it is truthy. Each %s stands for one of the strings.
func awaits[T any](v *visitor, format string, texts ...string) (value T) {
	v.t.Helper()
	var literals []any
	for _, text := range texts {
		literals = append(literals, must(json.Marshal(text))(v.t))
	}
	expression := fmt.Sprintf(format, literals...)
	encoded, err := v.evaluate(`(async () => { for (let tries = 0; ; tries++) {
		const found = (` + expression + `);
		if (found) return JSON.stringify(found);
		await new Promise((wake) => setTimeout(wake, 15));
	} })()`)
	if err == nil {
		err = json.Unmarshal([]byte(encoded), &value)
	}
	if err != nil {
		text, _ := v.evaluate("document.body.innerText")
		v.t.Fatalf("waiting for %q: %v\nthe page says: %.1200s", append(texts, format[:min(len(format), 80)]), err, strings.Join(strings.Fields(text), " "))
	}
	return value
}

// finds scrolls until an enabled element that holds a text is wholly in sight, and returns its middle.
func (v *visitor) finds(selector, text string) (x, y float64) {
	v.t.Helper()
	point := awaits[[2]float64](v, `((all) => {
		const box = all.find(`+inSight+`)?.getBoundingClientRect();
		if (!box) all[0]?.scrollIntoView({block: ["nearest", "center", "end"][tries %% 3]});
		return box && [box.x + box.width / 2, box.y + box.height / 2];
	})([...document.querySelectorAll(%s)].filter((e) => e.textContent.includes(%s) && !e.disabled && e.checkVisibility()))`, selector, text)
	return point[0], point[1]
}

func (v *visitor) presses(selector, text string) {
	v.t.Helper()
	v.click(v.finds(selector, text))
}

// sets changes the field or the menu that has a label.
func (v *visitor) sets(label, value string) {
	v.t.Helper()
	field := fmt.Sprintf("[aria-label=%q]", label)
	v.finds(field, "")
	awaits[bool](v, `["input", "change"].every((type) =>
		Object.assign(document.querySelector(%s), {value: %s}).dispatchEvent(new Event(type, {bubbles: true})))`, field, value)
}

// visits follows a link that differs only in its fragment, and so loads nothing.
func (v *visitor) visits(fragment string) {
	v.t.Helper()
	awaits[string](v, `location.hash = %s`, fragment)
}

func (v *visitor) texts(selector string) string {
	v.t.Helper()
	return strings.Join(awaits[[]string](v, `[...document.querySelectorAll(%s)].map((e) => e.textContent)`, selector), ", ")
}

type chromiumWindow struct {
	tab   *tab
	world runtime.ExecutionContextID // of a frame, or 0
}

func openChromium(t *testing.T) window {
	// This keeps a frame in its page's process, where the page's connection can reach it.
	return chromiumWindow{tab: openTab(t, "about:blank", chromedp.Flag("disable-site-isolation-trials", true))}
}

func (w chromiumWindow) load(url string) { w.tab.do(chromedp.Navigate(url)) }

func (w chromiumWindow) resize(width, height int) {
	w.tab.do(chromedp.EmulateViewport(int64(width), int64(height)))
}

func (w chromiumWindow) evaluate(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(w.tab.ctx, sitePatience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise, func(p *runtime.EvaluateParams) { p.ContextID = w.world }))
}

func (w chromiumWindow) click(x, y float64) { w.tab.do(chromedp.MouseClickXY(x, y)) }

func (w chromiumWindow) newTab() window { return chromiumWindow{tab: w.tab.another("about:blank")} }

func (w chromiumWindow) frame() window {
	tree := must(chromedp.Call(w.tab.ctx, page.GetFrameTree, chromedp.Void{}))(w.tab.t)
	inFrame := page.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[0].Frame.ID}
	return chromiumWindow{w.tab, must(chromedp.Call(w.tab.ctx, page.CreateIsolatedWorld, inFrame))(w.tab.t).ExecutionContextID}
}
