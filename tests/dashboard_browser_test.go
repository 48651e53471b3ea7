package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/boardd/boardd/internal/testkit"
)

const pagePatience = 30 * time.Second

var callURL = regexp.MustCompile(`/(boardd\.v1\.|workbench/|lessons/course$|role$)`)

// tab is a page in a real Chromium. Each of its actions first waits until it can be done.
type tab struct {
	t         *testing.T
	ctx       context.Context //nolint:containedctx // chromedp's handle on a tab is a context
	downloads string
}

// ofThePageAlone begins a test that asks nothing new of the server, and so is not run again for the race detector.
func ofThePageAlone(t *testing.T) {
	if testkit.Race {
		t.Skip("the plain run covers it")
	}
}

// openTab starts a browser, and fails the test if the page ever writes an error to the console.
func openTab(t *testing.T, url string, flags ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	flags = append(flags, chromedp.ExecPath(testkit.Program(t, "chromium")), chromedp.WindowSize(1440, 1000),
		chromedp.DisableGPU, chromedp.Flag("disable-smooth-scrolling", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// Chromium's own toolbar and menus are pages too, and would take more of the processor than ours.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
		chromedp.WSURLReadTimeout(2*pagePatience))
	// The browser outlives the test's context, to be closed in good order.
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:], flags...)...)
	t.Cleanup(release)
	return newTab(allocator, t, url)
}

// another opens a tab in the same browser, whose connections it shares.
func (p *tab) another(url string) *tab {
	p.t.Helper()
	return newTab(p.ctx, p.t, url)
}

func newTab(parent context.Context, t *testing.T, url string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(parent)
	p := &tab{t: t, ctx: ctx, downloads: t.TempDir()}
	console, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range console {
			// The browser itself notes each refused call, and each one to a server that is down.
			refusedCall := message.Source == "network" && (callURL.MatchString(message.URL) || strings.Contains(message.Text, "WebSocket"))
			if err == nil && !refusedCall && (message.Type == "error" || message.IsException()) {
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-drained
	})
	p.do(chromedp.Navigate(url))
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, pagePatience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func evaluate[T any](p *tab, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, pagePatience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// await returns a JavaScript expression's value once it is truthy. Each %s stands for one of the strings.
func await[T any](p *tab, format string, texts ...string) T {
	p.t.Helper()
	var literals []any
	for _, text := range texts {
		literals = append(literals, must(json.Marshal(text))(p.t))
	}
	expression := fmt.Sprintf(format, literals...)
	// chromedp.Poll would wait for ever for a page that has come back from the browser's cache.
	value, err := evaluate[T](p, `(async () => { for (;;) {
		const found = (`+expression+`);
		if (found) return found;
		await new Promise((wake) => setTimeout(wake, 15));
	} })()`)
	if err != nil {
		page, _ := evaluate[string](p, "document.body.innerText")
		p.t.Fatalf("waiting for %s: %v\nthe page says: %.1200s", expression, err, strings.Join(strings.Fields(page), " "))
	}
	return value
}

// sees waits for an element that holds a text.
func (p *tab) sees(selector, text string) {
	p.t.Helper()
	await[bool](p, `[...document.querySelectorAll(%s)].some((e) => e.textContent.includes(%s))`, selector, text)
}

func (p *tab) lacks(selector string) {
	p.t.Helper()
	await[bool](p, `!document.querySelector(%s)`, selector)
}

// holds waits until a piece is drawn on a square.
func (p *tab) holds(square, piece string) {
	p.t.Helper()
	p.sees(fmt.Sprintf(".standing [data-on=%s][data-piece=%q]", square, piece), "")
}

// spot returns the middle of the enabled control that has a label or begins with a text.
func (p *tab) spot(name string) (x, y float64) {
	p.t.Helper()
	point := await[[2]float64](p, `((name) => {
		const control = [...document.querySelectorAll("button:enabled, a, summary, [type=checkbox]")].find((e) =>
			e.dataset.square === name || e.ariaLabel === name || (!/^[a-h][1-8]$/.test(name) && e.textContent.trim().startsWith(name)));
		control?.scrollIntoView({block: "nearest"});
		const box = control?.getBoundingClientRect();
		return box && [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, name)
	return point[0], point[1]
}

// click uses the mouse, on controls or squares.
func (p *tab) click(names ...string) {
	p.t.Helper()
	for _, name := range names {
		p.do(chromedp.MouseClickXY(p.spot(name)))
	}
}

// doubleClick clicks one spot twice. Between the clicks it waits for what the first should do.
func (p *tab) doubleClick(name string, between func()) {
	p.t.Helper()
	x, y := p.spot(name)
	p.do(chromedp.MouseClickXY(x, y))
	between()
	p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
}

func (p *tab) drag(from, to string) {
	p.t.Helper()
	fromX, fromY := p.spot(from)
	toX, toY := p.spot(to)
	p.do(chromedp.MouseEvent("mousePressed", fromX, fromY, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", (fromX+toX)/2, (fromY+toY)/2, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseMoved", toX, toY, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", toX, toY, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// fill sets the field or the menu that has a label.
func (p *tab) fill(label, value string) {
	p.t.Helper()
	await[bool](p, `((field, value) => {
		if (!field || field.readOnly || field.disabled) return false; // it may be that of a page on its way out
		field.value = value;
		return field.value === value && ["input", "change"].every((type) => field.dispatchEvent(new Event(type, {bubbles: true})));
	})(document.querySelector(%s), %s)`, fmt.Sprintf("[aria-label=%q]", label), value)
}

func (p *tab) value(label string) string {
	p.t.Helper()
	return await[string](p, `document.querySelector(%s)?.value`, fmt.Sprintf("[aria-label=%q]", label))
}

// visit follows a link that differs only in its fragment, and so loads nothing.
func (p *tab) visit(link string) {
	p.t.Helper()
	await[string](p, `location.href = %s`, link)
}

// hide covers the page with another tab of its window, until show is called.
func (p *tab) hide() (show func()) {
	p.t.Helper()
	cover, closeCover := chromedp.NewContext(p.ctx, chromedp.WithNewWindow(false))
	p.t.Cleanup(closeCover)
	must(chromedp.Call(cover, page.BringToFront, chromedp.Void{}))(p.t)
	await[bool](p, `document.hidden`)
	return func() {
		p.t.Helper()
		must(chromedp.Call(p.ctx, page.BringToFront, chromedp.Void{}))(p.t)
		await[bool](p, `!document.hidden`)
	}
}

// live waits until the page follows its game, and has it skip the animation.
func (p *tab) live() {
	p.t.Helper()
	p.sees("[data-link=live]", "")
	p.fill("Speed", "Instant")
}

// download clicks a button, and returns the path and the content of the file that it saves.
func (p *tab) download(button string) (path, content string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, pagePatience)
	defer cancel()
	must(chromedp.CallBrowser(ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: "allowAndName", DownloadPath: p.downloads, EventsEnabled: new(true)}))(p.t)
	events := chromedp.BrowserEvents(ctx, browser.DownloadProgress)
	p.click(button)
	for event, err := range events {
		if must(event, err)(p.t).State == "completed" {
			path = filepath.Join(p.downloads, event.GUID)
			break
		}
	}
	return path, string(must(os.ReadFile(path))(p.t))
}

func (p *tab) upload(path string) {
	p.t.Helper()
	p.sees(".drop", "")
	p.do(chromedp.SetUploadFiles("input[type=file]", []string{path}))
}
