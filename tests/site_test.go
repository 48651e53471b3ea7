package tests

import (
	"archive/zip"
	"compress/gzip"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/testkit"
)

const (
	sitePatience = 2 * time.Minute // A busy machine is slow to start the engine, and slower still to search in it.
	sitePath     = "/~ada/term%202/"
	brokenCastle = "#/run?start=scene%3Dcastle%26break%3D1"
)

var buildSite = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(filepath.Dir(binary), "site")
	output, err := exec.Command("go", "run", "../internal/site", dir).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, output)
	}
	return dir, err
})

// answerer may answer a request for a file in place of the host, and reports whether it has.
type answerer func(w http.ResponseWriter, r *http.Request, content []byte) bool

// hostSite serves the site under a sub-path, and returns its address. This host does not
// compress, knows no type but HTML's, and fails the test if it is asked for anything else.
func hostSite(t *testing.T, instead answerer) string {
	dir := must(buildSite())(t)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, within := strings.CutPrefix(r.URL.Path, must(url.PathUnescape(sitePath))(t))
		w.Header().Set("Content-Type", "application/octet-stream")
		if name == "" {
			name = "index.html"
			w.Header().Set("Content-Type", "text/html")
		}
		content, err := fs.ReadFile(os.DirFS(dir), name)
		if err != nil || !within || r.Method != http.MethodGet {
			t.Errorf("the page asks for %s %s", r.Method, r.URL)
		}
		if instead == nil || !instead(w, r, content) {
			_, _ = w.Write(content) // fails only if the browser has left
		}
	}))
	t.Cleanup(host.Close)
	return host.URL + sitePath
}

func compressing(w http.ResponseWriter, _ *http.Request, content []byte) bool {
	w.Header().Set("Content-Encoding", "gzip")
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	_, _ = packer.Write(content)
	_ = packer.Close()
	return true
}

func TestSiteIsAtMost8MB(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	site, size := os.DirFS(must(buildSite())(t)), 0
	for _, name := range append(must(fs.Glob(site, "*/*"))(t), "index.html") {
		content := must(fs.ReadFile(site, name))(t)
		size += len(content)
		if path.Base(name) == "notices.txt" {
			contains(t, string(content), "\nGo\n", "github.com/asynkron/protoactor-go", "preact")
		}
	}
	if size < 1e6 || size > 8e6 {
		t.Errorf("the site has %d bytes", size)
	}
}

func TestSiteOnAPhone(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	inEachBrowser(t, phoneScreen, func(t *testing.T, v *visitor) { takeCourse(v, hostSite(t, nil)) })
}

func TestSiteOnALaptop(t *testing.T) {
	ofThePageAlone(t)
	testkit.OnlyLong(t, "repeats the steps of the test on a phone")
	t.Parallel()
	inEachBrowser(t, laptopScreen, func(t *testing.T, v *visitor) { takeCourse(v, hostSite(t, compressing)) })
}

func takeCourse(v *visitor, site string) {
	v.load(site)
	v.finds("h1", "Lessons")
	v.findsNoServer()
	v.playsEveryScene()
	v.stopsASearch()
	v.triesAPosition()
	v.breaksASafeguard()
	if testkit.Long() {
		v.sharesTheStep(site)
	}
	v.solvesAndMendsAPuzzle()
	v.asksNoOtherHost(site)
	v.sharesTheStep(site)
}

func (v *visitor) findsNoServer() {
	if links := v.texts(".top nav a"); links != "Lessons, Puzzles, What if?" {
		v.t.Errorf("the header has %s", links)
	}
	awaits[bool](v, `!document.querySelector("[aria-label='Set a token']") && document.querySelector(".brand img").naturalWidth > 0`)
	for _, fragment := range []string{"#/game/demo", "#/live", "#/new", "#/import", "#/trace"} {
		v.visits(fragment)
		v.finds("h1", "needs a boardd server")
		v.presses("main a", "lessons")
		v.finds("h1", "Lessons")
	}
}

func (v *visitor) playsEveryScene() {
	for i, scene := range lessons.Scenes {
		for _, broken := range []string{"", "&break=1"} {
			if broken != "" && scene.Safeguard == "" {
				continue
			}
			v.visits(fmt.Sprintf("#/lesson/%d?scene=%s%s", scene.Lesson, scene.Name, broken))
			awaits[bool](v, `document.querySelector(".show")?.dataset.start === %s`, "scene="+scene.Name+broken)
			if i == 0 {
				v.sets("Speed", "Instant")
			}
			v.presses(".controls button", "Play")
			if broken == "" {
				v.finds(".verdict p", "in this run")
			} else {
				v.finds(".verdict p", "fails")
			}
		}
	}
}

// stopsASearch begins one that would take long, and asks the engine for new steps during it and after it.
func (v *visitor) stopsASearch() {
	v.visits("#/run?faults=2&start=" + url.QueryEscape("fen=&move=e4&move=e5&move=Nf3&move=Nc6&move=Bb5&move=a6&move=Bxc6&move=dxc6"))
	v.finds("h1", "What if?")
	v.presses(".tabs a", "Search")
	v.presses("button", "Find a bad run")
	v.finds("output", "Searching")
	v.presses(".tabs a", "Debugger")
	v.presses(".panel button", "Crash")
	v.finds(".branches", "")
	v.presses(".tabs a", "Search")
	// The page would look the same if the engine searched on. So listen for its answer to a request that was given up.
	awaits[bool](v, `!!(Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {apply(post, worker, message) {
		worker.addEventListener("message", ({data}) => { window.givenUp ||= data.status === 503; });
		post.apply(worker, message);
	}}))`)
	v.presses("button", "Stop searching")
	v.finds("button", "Find a bad run")
	awaits[bool](v, `window.givenUp`)
}

func (v *visitor) triesAPosition() {
	v.presses(".top nav a", "What if?")
	awaits[bool](v, `document.querySelector(".show")?.dataset.start === "fen="`)
	v.presses("summary", "another position")
	v.sets("FEN", "4k3/8/8/8/8/8/8/4K2R w K - 0 1")
	v.presses("button", "Set up")
	awaits[bool](v, `document.querySelectorAll(".standing [data-piece]").length === 3`)
	v.sets("Move to try", "O-O")
	v.presses("button", "Try")
	v.finds(".standing [data-on=g1]", "")
}

func (v *visitor) breaksASafeguard() {
	v.visits("#/lesson/6?scene=castle")
	v.presses("button", "Break it")
	v.finds(".warning", "Safeguard off: rollback")
	v.presses(".tabs a", "Search")
	v.presses("button", "Find a bad run")
	v.finds(".finding", "breaks")
	v.finds(".verdict p", "fails")
}

func (v *visitor) solvesAndMendsAPuzzle() {
	v.visits("#/puzzle")
	v.presses("main a", "No answer")
	for step, decision := range []string{"Deliver", "Drop", "Fire"} {
		awaits[bool](v, `document.querySelector(".exercise .show[aria-busy=false]")?.dataset.step === %s`, fmt.Sprint(step))
		v.presses(".choices button", decision)
	}
	v.finds(".tag", "Par is 3")
	v.presses("button", "Try fix B")
	v.finds("[data-fix=b] output p", "This fix does not work")
	v.presses("button", "Try fix C")
	v.finds("[data-fix=c] output p", "Proved")
	awaits[bool](v, `location.hash.includes("fix=c")`)
}

func (v *visitor) asksNoOtherHost(site string) {
	for _, address := range awaits[[]string](v, `performance.getEntriesByType("resource").map((entry) => entry.name)`) {
		if !strings.HasPrefix(address, site) && !strings.HasPrefix(address, "blob:") {
			v.t.Errorf("the page has asked for %s", address)
		}
	}
	contains(v.t, awaits[string](v, `document.querySelector("meta[http-equiv=Content-Security-Policy]").content`), "default-src 'none'; script-src 'self' ")
}

// sharesTheStep opens the page's address in a new tab, and on a server. Both must show the step that is on show here.
func (v *visitor) sharesTheStep(site string) {
	const place = `((show) => show && show.dataset.start + " at " + show.dataset.step)(document.querySelector(".show"))`
	link := awaits[string](v, `new URLSearchParams(location.hash.split("?")[1]).get("at") === document.querySelector(".show").dataset.step && location.hash`)
	here, verdict := awaits[string](v, place), v.texts(".verdict")
	for _, host := range []string{site, serve(v.t).url + "/"} {
		other := v.opens(host + link)
		other.finds(".caption", "")
		if there := awaits[string](other, place); there != here || other.texts(".verdict") != verdict {
			v.t.Errorf("%s shows %s, and not %s: %s", host+link, there, here, other.texts(".verdict"))
		}
	}
}

func TestSiteShowsItsTextFirstAndOutlivesItsEngine(t *testing.T) {
	ofThePageAlone(t)
	testkit.OnlyLong(t, "starts the engine again and again")
	t.Parallel()
	inEachBrowser(t, laptopScreen, func(t *testing.T, v *visitor) {
		held := make(chan struct{})
		release := sync.OnceFunc(func() { close(held) })
		defer release()
		var doomed atomic.Bool
		doomed.Store(true)
		site := hostSite(t, func(w http.ResponseWriter, request *http.Request, content []byte) bool {
			switch name := path.Base(request.URL.Path); {
			case name == "engine-9.js" && request.URL.RawQuery == "":
				<-held
				return true // with an empty file
			case name == "engine.js" && doomed.Load():
				fmt.Fprintf(w, "%s document.currentScript.data.worker += %q", content,
					`addEventListener("message", ({data}) => { if (data.path?.endsWith("search")) throw new Error("out of memory"); });`)
				return true
			}
			return false
		})
		// The page has not finished loading while a part is held, so the test does not wait for that.
		v.load(hostPage(t, fmt.Sprintf(`<a href="%s#/lesson/6">The course</a>`, site)))
		v.presses("a", "The course")
		eventually(t, "the course opens", func() bool {
			address, _ := v.evaluate("location.href")
			return strings.HasPrefix(address, site)
		})
		v.finds("h1", "All or nothing")
		v.finds("progress", "")
		awaits[bool](v, `((bar) => bar.value > 0.9 && bar.value < 1)(document.querySelector("progress"))`)
		release()
		v.finds("[role=alert]", "did not load")
		v.presses("button", "Try again")

		v.presses(".tabs a", "Search")
		v.presses("button", "Find a bad run")
		v.finds("[role=alert]", "out of memory")
		doomed.Store(false)
		v.presses("button", "Try again")
		v.finds(".finding", "Every check holds")
	})
}

// hostPage serves a teacher's own page, on another origin than the site's.
func hostPage(t *testing.T, body string) string {
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><style>body { margin: 0 } iframe { border: 0 }</style>%s`, body)
	}))
	t.Cleanup(host.Close)
	return host.URL
}

func TestSiteShowsASceneInAFrame(t *testing.T) {
	ofThePageAlone(t)
	testkit.OnlyLong(t, "starts the engine again and again")
	t.Parallel()
	inEachBrowser(t, laptopScreen, func(t *testing.T, v *visitor) {
		site := hostSite(t, nil)
		v.load(site + "#/lesson/6?scene=castle&break=1&at=3")
		v.presses("summary", "in your own page")
		v.finds("[aria-label=HTML]", "")
		html := awaits[string](v, `document.querySelector("[aria-label=HTML]").value`)
		// The second frame has no origin. Its storage throws, and it may fetch nothing from this host.
		for _, attributes := range []string{"", `sandbox="allow-scripts"`} {
			v.load(hostPage(t, strings.Replace(html, "<iframe", "<iframe "+attributes, 1)))
			framed := &visitor{t, v.frame(), v.screen}
			framed.finds(".transport small", "3/")
			framed.sets("Speed", "Instant")
			framed.presses(".controls button", "Play")
			framed.finds(".verdict p", "fails")
			framed.finds("a[target=_blank]", "Open in a new tab")
			link := awaits[string](framed, `((link) => link.endsWith("at=" + document.querySelector(".show").dataset.step) && link)(document.querySelector("a[target=_blank]").href)`)
			if header := framed.texts(".top"); header != "" || !strings.HasPrefix(link, site+"#/run?") {
				t.Errorf("the frame has the header %q and the link %s", header, link)
			}
		}
		v.load(site + "#/puzzle/silence?do=deliver+client>coordinator,drop+coordinator>c1,fire+coordinator&at=3")
		v.finds("h2", "Broken in 3 steps")
		v.presses("summary", "in your own page")
		if html := awaits[string](v, `document.querySelector("[aria-label=HTML]")?.value`); !strings.Contains(html, `#/puzzle/silence"`) {
			t.Errorf("the frame of a solved puzzle does not open at its start: %s", html)
		}
		for _, fragment := range []string{"#/scene?title=Mine&move=e4&faults=1", "#/puzzle/silence"} {
			v.load(hostPage(t, fmt.Sprintf(`<iframe sandbox="allow-scripts" width="100%%" height="640" src="%s"></iframe>`, site+fragment)))
			framed := &visitor{t, v.frame(), v.screen}
			framed.presses(".choices button", "Deliver")
			framed.finds(".transport small", "1/")
			framed.finds("a[target=_blank]", "Open in a new tab")
		}
	})
}

func TestSiteOpensFromADisk(t *testing.T) {
	ofThePageAlone(t)
	testkit.OnlyLong(t, "starts two more browsers")
	t.Parallel()
	inEachBrowser(t, laptopScreen, func(t *testing.T, v *visitor) {
		v.load("file://" + filepath.ToSlash(must(buildSite())(t)) + "/index.html" + brokenCastle + "&at=99")
		v.finds(".verdict p", "fails")
	})
}

func TestAServersPagesRefuseFrames(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	response := must(http.Get(serve(t).url))(t) //nolint:bodyclose // closed below
	defer response.Body.Close()                 //nolint:errcheck // only read
	contains(t, response.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
	contains(t, response.Header.Get("X-Frame-Options"), "DENY")
}

func TestTheReleaseArchivesHoldTheSite(t *testing.T) {
	ofThePageAlone(t)
	testkit.OnlyLong(t, "builds a release")
	t.Parallel()
	out := t.TempDir()
	release := exec.CommandContext(t.Context(), "go", "run", "./internal/release", "-targets", "windows/amd64", "-out", out)
	release.Dir = testkit.Root(t)
	archive := must(zip.OpenReader(strings.TrimSpace(string(must(release.Output())(t)))))(t)
	defer archive.Close() //nolint:errcheck // only read
	for _, pattern := range []string{"*/NOTICES", "*/site/index.html", "*/site/boardd-*/engine-0.js", "*/site/boardd-*/notices.txt"} {
		if found := must(fs.Glob(archive, pattern))(t); len(found) != 1 {
			t.Errorf("%s matches %q", pattern, found)
		}
	}
}
