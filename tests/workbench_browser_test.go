package tests

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// playRun asks the server how a run goes by itself.
func (s *server) playRun(start string) *workbench.Trace {
	s.t.Helper()
	body := must(json.Marshal(map[string]string{"start": start}))(s.t)
	request := must(http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/workbench/run", bytes.NewReader(body)))(s.t)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	var run workbench.Trace
	if err := json.NewDecoder(response.Body).Decode(&run); err != nil {
		s.t.Fatalf("%s: %s: %v", start, response.Status, err)
	}
	return &run
}

// stands waits until the page shows a step of a run, and has no request unanswered.
func (p *tab) stands(start string, step int) {
	p.t.Helper()
	p.sees(fmt.Sprintf(`[data-start=%q][data-step="%d"][aria-busy=false]`, start, step), "")
}

// linked returns the page's address, once that names the step on show.
func (p *tab) linked() string {
	p.t.Helper()
	return await[string](p, `new URLSearchParams(location.hash.split("?")[1]).get("at") === document.querySelector(".show").dataset.step && location.href`)
}

// ended waits for a run's last step, and compares the page with the server's account.
func (p *tab) ended(start string, run *workbench.Trace) {
	p.t.Helper()
	p.stands(start, len(run.Steps)-1)
	const minBurst = 16 // messages of one step that the page may draw as one arrow
	rows := await[[]string](p, `[...document.querySelectorAll(".panel .exchange")].map((row) => row.ariaLabel.replace(/\s+/g, " "))`)
	for i, step := range run.Steps {
		if len(step.Seen) >= minBurst {
			continue
		}
		for _, m := range step.Seen {
			want := squeeze(fmt.Sprintf("%s to %s: %s %s %s", m.Sender, m.Receiver, m.Name, m.Detail, m.Fate))
			at := slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, want) })
			if at < 0 {
				p.t.Fatalf("%s: step %d has %q, and the diagram goes on with %q", start, i, want, rows)
			}
			rows = rows[at+1:]
		}
	}
	if run.Drawing != "chess" {
		return
	}
	pieces := must(board.ParsePlacement(run.Last().Picture))(p.t)
	for at, piece := range pieces.Pieces() {
		p.holds(at.String(), piece.String())
	}
	p.lacks(fmt.Sprintf(".standing > :nth-child(%d)", pieces.Occupied().Count()+1))
}

const beforeCastling = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"

func TestRunPageForksAndItsLinkOutlastsTheServer(t *testing.T) {
	t.Parallel()
	s := serve(t)
	start := url.Values{"fen": {beforeCastling}, "move": {"O-O"}}.Encode()
	run := s.playRun(start)
	placed := slices.IndexFunc(run.Steps, func(step workbench.Step) bool {
		return len(step.Seen) == 1 && step.Seen[0].Receiver == "g1" && step.Seen[0].Name == "replace"
	})
	p := openTab(t, s.url+"/#/run?start="+url.QueryEscape(start))
	p.stands(start, 0)
	for step := 1; step <= placed; step++ {
		p.click("Forward")
		p.stands(start, step)
	}
	p.holds("g1", "white king")

	p.click("Back", "Debugger")
	p.sees("[data-held]", "→ g1")
	p.doubleClick("Drop", func() { p.stands(start, placed) })
	fork := strconv.Itoa(placed) + ": replace from coordinator to g1 is lost"
	dropped := func() {
		t.Helper()
		p.stands(start, placed)
		p.sees(".branches [aria-current=true]", fork)
		p.lacks(".standing [data-on=g1]")
		p.lacks(".branches > :nth-child(3)")
	}
	dropped()

	p.click("First run", "Forward")
	p.stands(start, placed)
	p.holds("g1", "white king")
	p.click(fork)
	dropped()

	await[bool](p, `location.hash.includes("drop")`)
	link := strings.TrimPrefix(p.linked(), s.url)
	s.kill()
	p.click("Drop")
	p.sees(".warning", "cannot be reached")
	s.start()
	p.do(chromedp.Navigate(s.url + link))
	dropped()
	p.fill("Speed", "Instant")
	p.click("Play")
	p.sees(".verdict.answer", "hold")
	p.holds("g1", "white king")
}

func TestRunPageTriesMovesOnACopyOfAGame(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	id := s.create(&boarddv1.CreateGameRequest{Fen: beforeCastling})
	before := s.versionOf(id)
	p := openTab(t, s.url+"/#/game/"+id)
	p.live()
	p.click("What if?")
	p.sees(".caption", "Click two squares")
	p.click("h1", "h5")
	p.holds("h5", "white rook")

	p.fill("Move to try", "Kd7")
	p.click("Try")
	p.sees(".tried", "h1h5, Kd7")
	p.holds("d7", "black king")
	p.click("Remove last")
	p.holds("e8", "black king")
	p.holds("h5", "white rook")
	if after := s.versionOf(id); after != before {
		t.Errorf("the game went from version %d to %d", before, after)
	}
}

func TestRunPageTakesLabZeroAsARefereedGame(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p := serve(t).openRun("lab=0&fen=" + url.QueryEscape("7k/P7/8/8/8/8/8/K7 w - - 0 1"))
	p.click("a7", "a8")
	p.holds("a8", "white queen")
}

func TestRunPageFindsABadRun(t *testing.T) {
	t.Parallel()
	p := openTab(t, serve(t).url+"/#/run?start="+url.QueryEscape("scene=standoff&break=1"))
	p.click("Search", "Find a bad run")
	p.sees(".finding.trouble", "breaks")
	p.sees(".checks .broken", "")
	p.sees(".flight", "waits for")
	p.click("Back")
	p.lacks(".checks .broken")

	p.visit("#/run?start=" + url.QueryEscape("scene=standoff"))
	p.stands("scene=standoff", 0)
	p.click("Search")
	p.fill("Faults", "0")
	p.click("Find a bad run")
	p.sees(".finding.answer", "Every check holds in every ordering with no faults")
}

// The manual's program is built in a module of its own, as its reader would build it.
func TestRunPageShowsTheManualsProgram(t *testing.T) {
	if testkit.Race {
		t.Skip("builds a binary of its own, which the plain run covers")
	}
	t.Parallel()
	const module = "github.com/boardd/boardd"
	folder, blocks := t.TempDir(), regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(readText(t, "../docs/workbench.md"), -1)
	for name, text := range map[string]string{
		"go.mod":       strings.Replace(readText(t, "../go.mod"), module, "mine", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, testkit.Root(t)),
		"go.sum":       readText(t, "../go.sum"),
		"main.go":      blocks[0][1],
		"main_test.go": fmt.Sprintf("package main\nimport (%q; %q)\n%s", "testing", module+"/actors/workbench", blocks[1][1]),
	} {
		write(t, filepath.Join(folder, name), text)
	}
	test := filepath.Join(folder, "test.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-C", folder, "-c", "-o", test).CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	cmd := exec.CommandContext(t.Context(), test)
	cmd.Env = append(os.Environ(), workbench.ShowVariable+"=127.0.0.1:0")
	lines := bufio.NewScanner(must(cmd.StdoutPipe())(t))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	var link string
	for link == "" && lines.Scan() {
		link = regexp.MustCompile(`http://\S+`).FindString(lines.Text())
	}
	if link == "" {
		t.Fatal("search finds no bad run to serve")
	}
	p := openTab(t, link)
	p.sees(".verdict.trouble", "he counter is 1")
	p.sees(".exchange", "count")
	p.click("Actor")
	p.shows(".state", "")
	p.click("Debugger")
	p.sees(".checks .broken", "")
	p.click("Back")
	p.lacks(".checks .broken")
}

func TestRunPageExplainsABadLink(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p := openTab(t, serve(t).url+"/#/run?start=scene%3Dnonesuch")
	p.sees(".warning", "nonesuch")
	p.visit("#/run?start=scene%3Dcastle&do=drop+nothing&at=7")
	p.stands("scene=castle", 0)
	p.sees(".verdict.trouble", "drop nothing")
}
