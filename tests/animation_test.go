package tests

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/png"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/boardd/boardd/internal/testkit"
)

var remakeAnimation = flag.Bool("remake-animation", false, "write the README's animation")

const (
	animationPath     = "../docs/images/castling.gif"
	maxAnimationBytes = 800_000

	// In a window of this size the page puts the board and its caption side by side, and nothing else.
	animationWidth, animationHeight = 780, 1000

	framesPerMessage = 3
	frameTime        = 90 * time.Millisecond
)

// moment is a step on which the animation rests. It is known by what the page draws, so that its caption may be reworded.
type moment struct {
	what    string
	message string // the name on the caption
	trouble bool   // the name has the colour of a failure
	pieces  string
	pause   time.Duration
}

const (
	uncastled = "e1 white king, e8 black king, h1 white rook"
	lifted    = "e8 black king"
	castled   = "e8 black king, f1 white rook, g1 white king"
)

var castlingMoments = []moment{
	{"the move is asked for", "call", false, uncastled, 1200 * time.Millisecond},
	{"both pieces are lifted", "moveto", false, lifted, 2 * time.Second},
	{"the king's message crashes its square", "replace", true, lifted, 2500 * time.Millisecond},
	{"a new square is started, with the king missing", "started", true, "e8 black king, f1 white rook", 2500 * time.Millisecond},
	{"the board is whole again", "replace", false, uncastled, 2500 * time.Millisecond},
	{"the second attempt succeeds", "answer", false, castled, frameTime},
}

// slowClock lets the page's playback move on only when tick is called, so that a busy machine films the same frames.
// It knows the playback's timer by its length, which is that of one message at the usual speed. All others keep real time.
const slowClock = `(() => {
	const [setReal, clearReal] = [setTimeout, clearTimeout];
	const timers = new Set();
	let now = 0;
	performance.now = () => now;
	window.setTimeout = (fire, delay) => {
		if (delay !== 650) return setReal(fire, delay);
		const timer = {fire, due: now + delay};
		timers.add(timer);
		return timer;
	};
	window.clearTimeout = (timer) => timers.delete(timer) || clearReal(timer);
	// tick lets a part of the next timer's time pass, and says whether there was one.
	window.tick = (parts) => {
		const [timer] = timers;
		if (!timer) return false;
		now += (timer.due - now) / parts;
		if (parts === 1) {
			timers.delete(timer);
			timer.fire();
		}
		return true;
	};
	return true;
})()`

// The README's animation is this test's film of the page. To make it again:
//
//	go test ./tests -run Animation -remake-animation
func TestTheAnimationShowsACrashAndAWholeBoard(t *testing.T) {
	if !*remakeAnimation {
		testkit.OnlyLong(t, "takes a hundred screenshots")
	}
	ofThePageAlone(t)
	t.Parallel()
	const start = "scene=castle"
	s := serve(t)
	p := openTab(t, s.runLink(start))
	p.do(chromedp.EmulateViewport(animationWidth, animationHeight))
	p.stands(start, 0)
	await[string](p, `document.documentElement.dataset.theme = "light"`)
	await[bool](p, slowClock)

	var film film
	area, moments, steps := p.areaOf(".show"), castlingMoments, len(s.playRun(start).Steps)
	for step := 1; step < steps; step++ {
		p.click("Forward")
		p.stands(start, step)
		p.filmFlights(&film, area)
		if len(moments) > 0 && p.isAt(moments[0]) {
			p.shows(".caption", moments[0].message)
			film.holdLast(moments[0].pause)
			moments = moments[1:]
		}
	}
	if len(moments) > 0 {
		t.Fatalf("the page never shows that %s", moments[0].what)
	}
	p.shows(".verdict.answer", "")
	film.add(p.photograph(area), 4*time.Second)

	encoded := must(film.encode())(t)
	if len(encoded) > maxAnimationBytes {
		t.Errorf("the animation has %d bytes", len(encoded))
	}
	if *remakeAnimation && !t.Failed() {
		write(t, animationPath, string(encoded))
	}
}

// filmFlights takes a few frames of each message of a step, on its way.
func (p *tab) filmFlights(film *film, area image.Rectangle) {
	const maxMessages = 10
	for filmed := range maxMessages {
		flying := p.tick(framesPerMessage + 1)
		if !flying && filmed == 0 {
			p.t.Fatal("slowClock has not caught the playback's timer")
		}
		if !flying {
			return
		}
		for left := framesPerMessage; left > 0; left-- {
			film.add(p.photograph(area), frameTime)
			p.tick(left)
		}
	}
	p.t.Fatal("a step's playback does not end")
}

func (p *tab) tick(parts int) bool {
	return must(evaluate[bool](p, "tick("+strconv.Itoa(parts)+")"))(p.t)
}

// isAt compares a moment with the caption's last message, and with the pieces that are drawn.
func (p *tab) isAt(m moment) bool {
	drawn := await[struct {
		Message, Pieces string
		Trouble         bool
	}](p, `((name) => ({
		message: name?.textContent,
		trouble: name?.classList.contains("trouble"),
		pieces: [...document.querySelectorAll(".standing [data-piece]")].map(({dataset}) => dataset.on + " " + dataset.piece).sort().join(", "),
	}))([...document.querySelectorAll(".caption .name")].at(-1))`)
	return drawn.Message == m.message && drawn.Trouble == m.trouble && drawn.Pieces == m.pieces
}

// areaOf returns where an element is on the screen, with a margin.
func (p *tab) areaOf(selector string) image.Rectangle {
	const margin = 6
	box := await[[4]int](p, `((box) => [box.left, box.top, box.right, box.bottom].map(Math.round))(document.querySelector(%s).getBoundingClientRect())`, selector)
	return image.Rect(box[0], box[1], box[2], box[3]).Inset(-margin)
}

// photograph waits for the page to be drawn, and ends the transitions of its style sheet, which keep real time.
func (p *tab) photograph(area image.Rectangle) *image.RGBA {
	await[bool](p, `await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() => {
		for (const animation of document.getAnimations()) animation.cancel();
		drawn(true);
	})))`)
	screenshot := must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot()))(p.t)
	screen := must(png.Decode(bytes.NewReader(screenshot)))(p.t)
	picture := image.NewRGBA(area.Sub(area.Min))
	draw.Draw(picture, picture.Rect, screen, area.Min, draw.Src)
	return picture
}
