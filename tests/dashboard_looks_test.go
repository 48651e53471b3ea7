package tests

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// audit lists the texts outside drawings that are too faint, and the controls whose labels are cut off or whose borders are faint.
const audit = `(() => {
	const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const brightness = (layers) => {
		for (const [color, opacity] of layers) {
			[pen.fillStyle, pen.globalAlpha] = [color, opacity];
			pen.fillRect(0, 0, 1, 1);
		}
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => c / 255).map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const faults = new Set();
	for (const e of document.querySelectorAll("body :not(svg *, option, :disabled, :disabled *)")) {
		const text = e.matches("select") ? e.selectedOptions[0]?.text : e.placeholder || [...e.childNodes].find((n) => n.nodeType === 3 && n.data.trim())?.data;
		if (!text || !e.checkVisibility()) continue;
		let [layers, opacity] = [[], 1];
		for (let at = e; at; at = at.parentElement) {
			layers.unshift([getComputedStyle(at).backgroundColor, 1]);
			opacity *= getComputedStyle(at).opacity;
		}
		const style = getComputedStyle(e, e.placeholder ? "::placeholder" : null);
		const ratio = brightness(layers) / brightness([[style.color, opacity]]);
		const name = e.tagName + "." + e.className + " in ." + e.parentElement.className;
		if (Math.max(ratio, 1 / ratio) < 4.5) faults.add(name + " has a contrast of " + Math.max(ratio, 1 / ratio).toFixed(1));
		pen.font = style.fontWeight + " " + style.fontSize + " " + style.fontFamily;
		const needs = e.matches("select") ? pen.measureText(text).width + 36 : e.scrollWidth;
		if (e.matches("button, a, select, .heads *, .entry b") && e.clientWidth > 0 && needs > e.clientWidth + 1) faults.add(name + " cuts off " + text);
		if (e.matches(".caption p, .caption span") && e.getBoundingClientRect().top < e.closest(".caption").getBoundingClientRect().top + 4) faults.add(name + " touches its border");
		if (e.matches(".field :is(input, textarea)")) {
			const edge = brightness(layers) / brightness([[getComputedStyle(e).borderTopColor, 1]]);
			if (Math.max(edge, 1 / edge) < 3) faults.add(name + " has a faint border");
		}
		if (e.matches(".who b") && e.scrollHeight > e.clientHeight + 2) faults.add(name + " cuts off " + text);
	}
	if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
	return [...faults];
})()`

func TestDashboardCanBeRead(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	id := s.create(&boarddv1.CreateGameRequest{White: "Vera Menchik", Black: "José Raúl Capablanca", TimeControl: &boarddv1.TimeControl{Notation: "5400"}})
	lab := s.create(&boarddv1.CreateGameRequest{Lab: true})
	p := openTab(t, s.url+"/#/game/"+id)
	p.live()
	s.makeMoves(id, "e4", "e5")
	p.sees(".moves", "e5")
	p.click("coordinator to e7: testmove e5")
	message := await[string](p, `location.hash.includes("at=") && location.hash.slice(2)`)
	views := [][2]string{
		{message, ".exchange.future"},
		{"game/" + id + "?ply=1", "[data-mode=past]"}, {"game/" + id + "?tab=log", ".log li"}, {"game/" + id + "?tab=actor&actor=e4", ".closures"},
		{"game/" + id + "?tab=debugger", ".checks"}, {"game/" + id + "?tab=tree", "[aria-current=page]"}, {"game/" + id + "?tab=traffic", ".heat"},
		{"game/" + id + "?tab=mirror", ".planes"}, {"game/" + lab, ".palette"}, {"", ".entry"}, {"live", ".live-board"}, {"trace", ".drop"}, {"new", "form"}, {"import", ".drop"},
		{"lesson/5?scene=late&break=1&at=99", ".verdict"}, {"run?start=scene%3Dtransfer&tab=debugger&at=2", ".checks"},
	}
	for _, view := range views {
		p.visit("#/" + view[0])
		p.sees(view[1], "")
		for width, theme := range map[int64]string{1280: "light", 1440: "dark"} {
			p.do(chromedp.EmulateViewport(width, map[int64]int64{1280: 720, 1440: 900}[width]))
			for _, fault := range await[[]string](p, `(document.documentElement.dataset.theme = %s, `+audit+`)`, theme) {
				t.Errorf("#/%s at %d, %s: %s", view[0], width, theme, fault)
			}
		}
	}

	// A repair has one of the longest captions, and the debugger some of the most crowded rows.
	p.visit("#/game/" + id + "?tab=debugger")
	p.live()
	p.click("Crash a square", "e2")
	p.sees(".caption", "The board is whole again")
	p.fill("Victim", "coordinator")
	for _, screen := range []func(){p.laptop, p.phone} {
		screen()
		for _, fault := range await[[]string](p, audit) {
			t.Errorf("after a repair: %s", fault)
		}
	}
	gap := await[float64](p, `Math.min(...[...document.querySelectorAll(".top nav a")].map((link) => {
		const word = new Range();
		word.selectNodeContents(link);
		return word.getBoundingClientRect();
	}).map((word, i, words) => word.top !== words[i - 1]?.top ? Infinity : word.left - words[i - 1].right))`)
	if gap < 10 {
		t.Errorf("on a phone the navigation's words are %v px apart", gap)
	}
}

func TestDashboardKeepsTheLastMoveInViewUnderAnOffer(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p, id := s.openGame("")
	p.do(chromedp.EmulateViewport(1280, 800))
	s.makeMoves(id, strings.Fields("a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6")...)
	p.shows(".moves [aria-current=true]", "h6")
	p.press("button", "Offer draw")
	p.shows(".offer", "offers a draw")
	p.shows(".moves [aria-current=true]", "h6")
}
