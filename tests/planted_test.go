package tests

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

const coordinator, hosting, host = "actors/coordinator/", "actors/internal/hosting/", "actors/internal/host/"

// alwaysPlanted is the bug that a short run builds. Of the others it checks only that they could still be planted.
const alwaysPlanted = "no rollback"

// Each bug is planted in a copy of one file, which the compiler is given in
// its place. So the product has no switch that turns a safeguard off.
var plantedBugs = []struct{ name, file, safeguard, bug string }{
	{"no stamp check", "square/admit.go", "if before(stamp, s.stamp) {", "if stamp != s.stamp {\ns.changed = false\n}\nif false {"},
	{alwaysPlanted, coordinator + "recover.go", "s.written | s.owed", "s.owed"},
	{"answer before sync", host + "effects.go",
		"g.Journal.Append(r.Epoch, r.Entry, func(err error) {", "g.Journal.Append(r.Epoch, r.Entry, func(error) {})\nfunc(f func(error)) { f(nil) }(func(err error) {"},
	{"no request de-duplication", hosting + "precheck.go", "; version != 0 {", "; false {"},
	{"no memory of the last call", coordinator + "step.go", "case s.last.Call == s.call.ID:", "case false:"},
	{"no memory of the last request", hosting + "precheck.go", "last.RequestId == call.Key &&", "false &&"},
	{"no reading back", coordinator + "move.go", "if m.Refused {", "if m.Err != nil {"},
	{"no memory of answered calls", coordinator + "ignore.go", "case call.ID <= s.answered:", "case false:"},
	{"no memory of answered requests", hosting + "ignore.go", "case call.ID <= s.answered:", "case false:"},
	{"no watermark", hosting + "precheck.go", "if s.mayBeOvertaken() {", "if false {"},
	{"no confirming the owner", host + "sharing.go", "case present == epoch && (version >= known || epoch == 0):", "case present == epoch || version+known >= 0:"},
	{"no check of the turn", "actors/internal/access/access.go", "kind.Senders == api.SideToMove &&", "false &&"},
	{"a stopped clock gains time", "actors/internal/clocks/refunds.go", "-= c.spentAtStop(", "+= c.spentAtStop("},
	{"actors are left behind", "supervisor/parent.go", "ctx.ActorSystem().ProcessRegistry.Remove(child.pid)", ""},
	{"no abandoning the hung", "supervisor/watchdog.go", "w.tree.handOff()", ""},
}

// What search is given, for each bug in the parts that it runs. With --retry those include the hosting step.
var searches = map[string]string{
	"no stamp check":                 "--move e4 --move undo",
	alwaysPlanted:                    "--move e4",
	"no request de-duplication":      "--move e4 --move undo --retry",
	"no memory of the last call":     "--move e4",
	"no reading back":                "--move e4",
	"no memory of answered calls":    "--move e4",
	"no memory of answered requests": "--move e4 --retry",
	"no watermark":                   "--move e5 --move e4 --retry",
}

// The simulation runs the server, whose hosting step never gives the coordinator a call twice.
const onlySearched = "no memory of answered calls"

func TestThoseSearchesHoldWithoutABug(t *testing.T) {
	t.Parallel()
	if testkit.Race {
		t.Skip("the plain run covers it")
	}
	for _, args := range slices.Compact(slices.Sorted(maps.Values(searches))) {
		if output, ok := run(t, strings.Fields("explore "+args)...); !ok {
			t.Errorf("%s:\n%s", args, output)
		}
	}
}

func TestTheSimulationAndSearchCatchPlantedBugs(t *testing.T) {
	if testkit.Race {
		t.Skip("builds binaries of its own, which the plain run covers")
	}
	t.Parallel()
	for _, p := range plantedBugs {
		t.Run(p.name, func(t *testing.T) {
			folder, original := t.TempDir(), filepath.Join(testkit.Root(t), p.file)
			source := string(must(os.ReadFile(original))(t))
			if strings.Count(source, p.safeguard) != 1 {
				t.Fatalf("%s no longer has %q once", p.file, p.safeguard)
			}
			if p.name != alwaysPlanted {
				testkit.OnlyLong(t, "builds a binary of its own")
			}
			planted, buggy := write(t, filepath.Join(folder, "planted.go"), strings.Replace(source, p.safeguard, p.bug, 1)), filepath.Join(folder, filepath.Base(binary))
			build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-overlay", overlay(t, map[string]string{original: planted}), "-o", buggy, "../cmd/boardd")
			if output, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%s", output)
			}
			if searches[p.name] != "" {
				output, _ := exec.CommandContext(t.Context(), buggy, strings.Fields("explore "+searches[p.name])...).CombinedOutput()
				broken := regexp.MustCompile(`Step \d+ breaks .*`).Find(output)
				if t.Logf("%s", broken); broken == nil {
					t.Errorf("not caught by search:\n%s", output)
				}
			}

			if p.name == onlySearched {
				return
			}
			output, _ := exec.CommandContext(t.Context(), buggy, "sim", "--runs", "2000", "--threads", "1").CombinedOutput()
			caught := regexp.MustCompile(`boardd: seed (\d+): (.*)`).FindStringSubmatch(string(output))
			if caught == nil {
				t.Fatalf("not caught:\n%s", output)
			}
			t.Log(caught[0])
			replay, _ := exec.CommandContext(t.Context(), buggy, "sim", "--seed", caught[1]).Output()
			if !strings.Contains(string(replay), "VIOLATION: "+caught[2]) {
				t.Errorf("seed %s does not replay it", caught[1])
			}
		})
	}
}

// overlay writes a file that has the compiler read some files in place of others.
func overlay(t *testing.T, replace map[string]string) string {
	return write(t, filepath.Join(t.TempDir(), "overlay.json"), string(must(json.Marshal(map[string]any{"Replace": replace}))(t)))
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
