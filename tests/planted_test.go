package tests

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

const coordinator, host = "actors/internal/coordinator/", "actors/internal/host/"

// Each bug is planted in a copy of one file, which the compiler is given in
// its place. So the product has no switch that turns a safeguard off.
var plantedBugs = []struct{ name, file, safeguard, bug string }{
	{"no stamp check", "square/admit.go", "if before(stamp, s.stamp) {", "if stamp != s.stamp {\ns.changed = false\n}\nif false {"},
	{"no rollback", coordinator + "recover.go", "s.written | s.owed", "s.owed"},
	{"answer before sync", host + "effects.go",
		"g.Journal.Append(r.Epoch, r.Entry, func(err error) {", "g.Journal.Append(r.Epoch, r.Entry, func(error) {})\nfunc(f func(error)) { f(nil) }(func(err error) {"},
	{"no request de-duplication", coordinator + "screen.go", "; version != 0 {", "; false {"},
	{"no memory of the last call", coordinator + "screen.go", "last.RequestId == call.Key &&", "false &&"},
	{"no reading back", coordinator + "move.go", "case errors.Is(err, api.ErrFull):", "case err != nil:\nerr = api.ErrFull"},
	{"no memory of answered calls", coordinator + "step.go", " && m.ID > s.answered", ""},
	{"no watermark", coordinator + "screen.go", "if s.mayBeOvertaken() {", "if false {"},
	{"no confirming the owner", host + "sharing.go", "case present == epoch:", "case true:"},
	{"no check of the turn", "actors/internal/api/caller.go", "kind.Senders == SideToMove &&", "false &&"},
	{"a stopped clock gains time", "actors/internal/state/clocks.go", "= uptime - (g.clocks.left[side]", "= uptime + (g.clocks.left[side]"},
	{"actors are left behind", "supervisor/parent.go", "ctx.ActorSystem().ProcessRegistry.Remove(child.pid)", ""},
	{"no abandoning the hung", "supervisor/watchdog.go", "w.tree.handOff()", ""},
}

func TestTheSimulationCatchesPlantedBugs(t *testing.T) {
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
			planted, overlay, buggy := filepath.Join(folder, "planted.go"), filepath.Join(folder, "overlay.json"), filepath.Join(folder, filepath.Base(binary))
			write(t, planted, strings.Replace(source, p.safeguard, p.bug, 1))
			write(t, overlay, string(must(json.Marshal(map[string]any{"Replace": map[string]string{original: planted}}))(t)))
			if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-overlay", overlay, "-o", buggy, "../cmd/boardd").CombinedOutput(); err != nil {
				t.Fatalf("%s", output)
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

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
