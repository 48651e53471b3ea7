package tests

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// These helpers ask what a person sees: they never scroll by script, and count nothing that is covered or off the screen.

// inSight is a JavaScript function. It is true of an element whose middle and edges are all on the screen, with nothing on top.
// The grid that takes a board's touches is clear, so what lies under it is seen.
const inSight = `((e) => {
	const box = e.getBoundingClientRect();
	const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
	const points = [[x, y], [x, box.top + 2], [x, box.bottom - 2], [box.left + 2, y], [box.right - 2, y]];
	return box.width > 0 && e.checkVisibility({opacityProperty: true, visibilityProperty: true}) && points.every(([x, y]) => {
		const top = document.elementFromPoint(x, y);
		return top && (e.contains(top) || (top.contains(e) && getComputedStyle(e).display === "inline") || e.closest(".stage")?.contains(top));
	});
})`

// phone gives the page the screen of a small phone.
func (p *tab) phone() {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(390, 664))
}

// laptop gives the page the screen of a small laptop.
func (p *tab) laptop() {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(1280, 720))
}

// shows waits until an element that holds a text is wholly in sight.
func (p *tab) shows(selector, text string) {
	p.t.Helper()
	await[bool](p, `[...document.querySelectorAll(%s)].filter((e) => e.textContent.includes(%s)).some(`+inSight+`)`, selector, text)
}

// neverSays requires that no text on the page, as it is now, matches a regular expression.
func (p *tab) neverSays(pattern string) {
	p.t.Helper()
	found := await[[]string](p, `document.body.innerText.match(new RegExp(%s, "g")) ?? []`, pattern)
	if len(found) > 0 {
		p.t.Errorf("the page says %q", found)
	}
}

// wheel turns the mouse's wheel over a point, and waits for the page to be drawn.
func (p *tab) wheel(x, y, pixels float64) {
	p.t.Helper()
	// Chromium requires both distances, and the library leaves out one that is zero.
	const sideways = 0.001
	p.do(chromedp.MouseEvent("mouseWheel", x, y, func(event *input.DispatchMouseEventParams) { event.DeltaX, event.DeltaY = sideways, pixels }))
	await[bool](p, `await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() => drawn(true))))`)
}

// scrollTo turns the wheel until an element that holds a text is wholly in sight.
func (p *tab) scrollTo(selector, text string) {
	p.t.Helper()
	const maxTurns = 200
	for range maxTurns {
		// The wheel turns over the list that hides the element, or else at the edge of the page.
		turn := await[struct{ X, Y, Pixels float64 }](p, `((all) => {
			if (all.length === 0) return false;
			if (all.some(`+inSight+`)) return {};
			const box = all[0].getBoundingClientRect();
			const towards = (distance) => Math.sign(distance || 1) * Math.max(30, Math.abs(distance) / 2);
			for (let list = all[0].parentElement; list !== document.body; list = list.parentElement) {
				const around = list.getBoundingClientRect();
				const scrolls = getComputedStyle(list).overflowY === "auto" && list.scrollHeight > list.clientHeight;
				const hides = scrolls && (box.top < around.top - 1 || box.bottom > around.bottom + 1);
				if (!hides) continue;
				const x = around.x + around.width / 2;
				const y = [0.5, 0.1, 0.9].map((part) => around.y + part * around.height).find((y) => list.contains(document.elementFromPoint(x, y)));
				if (y !== undefined) return {x, y, pixels: towards(box.y + box.height / 2 - around.y - around.height / 2)};
				return {x: 2, y: innerHeight - 2, pixels: towards(around.y + around.height / 2 - 0.8 * innerHeight)};
			}
			return {x: 2, y: innerHeight - 2, pixels: towards(box.y + box.height / 2 - 0.8 * innerHeight)};
		})([...document.querySelectorAll(%s)].filter((e) => e.textContent.includes(%s) && e.checkVisibility()))`, selector, text)
		if turn.Pixels == 0 {
			return
		}
		p.wheel(turn.X, turn.Y, turn.Pixels)
	}
	p.t.Fatalf("no scrolling brings %s with %q into sight", selector, text)
}

// press scrolls to an element as a person does, and clicks its middle.
func (p *tab) press(selector, text string) {
	p.t.Helper()
	p.scrollTo(selector, text)
	point := await[[2]float64](p, `((box) => box && [box.x + box.width / 2, box.y + box.height / 2])(
		[...document.querySelectorAll(%s)].filter((e) => e.textContent.includes(%s) && !e.disabled).find(`+inSight+`)?.getBoundingClientRect())`, selector, text)
	p.do(chromedp.MouseClickXY(point[0], point[1]))
}
