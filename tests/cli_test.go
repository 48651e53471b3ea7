package tests

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

// Each "$ " line of a console block runs against a fresh server, and must print
// what follows it. Three dots stand for anything, and a time in a trace for any time.
func TestTheManualsCommandsDoWhatItSays(t *testing.T) {
	testkit.RaceOnlyLong(t, "runs every command of the manual")
	t.Parallel()
	grpcurl, shell := testkit.Program(t, "grpcurl"), testkit.Program(t, "sh")
	ran := 0
	for _, page := range append(must(filepath.Glob("../docs/*.md"))(t), "../README.md") {
		blocks := regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))(t)), -1)
		if len(blocks) == 0 {
			continue
		}
		s, folder := serve(t), t.TempDir()
		addresses := strings.NewReplacer("127.0.0.1:7064", s.address, "http://127.0.0.1:8064", s.url)
		for _, block := range blocks {
			for _, example := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				line, want, _ := strings.Cut(strings.ReplaceAll(example, "\\\n", ""), "\n")
				cmd := exec.CommandContext(t.Context(), shell, "-c", addresses.Replace(line))
				path := strings.Join([]string{filepath.Dir(binary), filepath.Dir(grpcurl), os.Getenv("PATH")}, string(os.PathListSeparator))
				cmd.Dir, cmd.Env = folder, command(t).Env
				cmd.Env = append(cmd.Env, "BOARDD_SERVER="+s.address, "PATH="+path)
				output, _ := cmd.CombinedOutput()
				pattern := regexp.MustCompile(`\s*\\\.\\\.\\\.\s*`).ReplaceAllString(regexp.QuoteMeta(squeeze(withoutTimes(want))), ".*")
				if ran++; !regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(withoutTimes(string(output)))) {
					t.Errorf("%s: %s\nprints:\n%s\nand not:\n%s", page, line, output, want)
				}
			}
		}
	}
	if ran == 0 {
		t.Error("the manual has no commands")
	}
}

// traceTime is the column that --trace puts before each message.
var traceTime = regexp.MustCompile(` *\d+\.\d\d ms`)

func withoutTimes(text string) string { return traceTime.ReplaceAllString(text, " N ms") }

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTheBannersCallsWork(t *testing.T) {
	t.Parallel()
	s := serve(t)
	calls := regexp.MustCompile(`(?m)^  \S*boardd\S* (.*)$`).FindAllStringSubmatch(s.banner, -1)
	for _, call := range calls {
		if output, ok := run(t, strings.Fields(call[1])...); !ok {
			t.Errorf("%s: %s", call[1], output)
		}
	}
	if len(calls) != 3 {
		t.Errorf("the banner is:\n%s", s.banner)
	}
}

func TestShell(t *testing.T) {
	t.Parallel()
	cmd := command(t, "shell", "--ascii", "--server", serve(t).address)
	cmd.Stdin = strings.NewReader(`c1 ! testmove f4
1. d4!
trace off
e6 Nc3 Bb4
Ne4
e2!moveto e3
undo 2
redo
legal g1
resign black
e4
frobnicate
undo x
new end --fen "8/2P4k/8/8/8/8/8/4K3 w"
c8
c7 ! moveto c8 rook
use nowhere
use lab
e1 ! replace K
e1 ! testmove g1
e1 ! testmove g1 castle
e1 ! dance
e1 ! replace green king
audit
help
quit
`)
	testkit.Golden(t, "testdata/shell.txt", withoutTimes(string(must(cmd.CombinedOutput())(t))))
}

func TestJSON(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, c := range [][2]string{
		{"new g", `{"game":{"id":"g","fen":"rnbqkbnr`},
		{"move g e4", `"effect":"EFFECT_ORDINARY"`},
		{"move g e4", `{"error":{"code":"FAILED_PRECONDITION"`},
		{"show g", `"version":"2"`},
		{"list", `{"games":[{"id":"g"`},
		{"send g c8 testmove f5", `"yes":true,"traversed":["d7","e6"]`},
	} {
		output, ok := s.cli(append(strings.Fields(c[0]), "--json")...)
		if contains(t, output, c[1]); !json.Valid([]byte(output)) || ok == strings.Contains(output, "error") {
			t.Errorf("%s gives %s, and success is %v", c[0], output, ok)
		}
	}

	watch := command(t, "watch", "g", "--json", "--after-version", "1", "--server", s.address)
	events := bufio.NewScanner(must(watch.StdoutPipe())(t))
	if err := watch.Start(); err != nil {
		t.Fatal(err)
	}
	for _, next := range [][]string{{"EVENT_KIND_MOVED", "undo", "g"}, {"EVENT_KIND_UNDONE", "delete", "g"}} {
		events.Scan()
		contains(t, events.Text(), next[0])
		s.cli(next[1:]...)
	}
	events.Scan()
	if contains(t, events.Text(), "was deleted"); watch.Wait() == nil {
		t.Error("the watch of a deleted game exits with 0")
	}
}

func TestPerft(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"--depth 4 --threads 2":            "Nodes searched: 197281\n",
		"--depth 0":                        "Nodes searched: 1\n",
		"--depth 2 --via squares --divide": "h2h3: 20\nh2h4: 20\nNodes searched: 400\n",
		"--depth 1 --divide --chess960 --fen 4k3/8/8/8/8/8/8/6KR_w_K": "g1h1: 1\n",
	} {
		output, _ := run(t, append([]string{"perft"}, strings.Fields(flags)...)...)
		contains(t, output, want)
	}
}

func TestBench(t *testing.T) {
	t.Parallel()
	s := serve(t)
	file := write(t, filepath.Join(t.TempDir(), "games.pgn"), "1. e4 e4 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n")
	for _, flags := range [][]string{nil, {"--pgn", file}, {"--stream"}} {
		output, ok := s.cli(append([]string{"bench", "--duration", "200ms", "--callers", "4"}, flags...)...)
		contains(t, output, "by 4 callers", "latency: p50")
		if listed, _ := s.cli("list"); !ok || strings.Contains(listed, "bench-") {
			t.Errorf("%s\nleaves\n%s", output, listed)
		}
	}
}
