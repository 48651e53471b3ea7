package lessons

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/boardd/boardd/piece"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func play(t *testing.T, name string, broken bool) *Run {
	t.Helper()
	run, err := Play(t.Context(), name, broken)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func (r *Run) end() string { return r.Steps[len(r.Steps)-1].Placement }

func TestEverySceneEndsWholeAndAlwaysTheSame(t *testing.T) {
	for _, scene := range Scenes {
		run := play(t, scene.Name, false)
		if run.Damaged || run.Transcript() != play(t, scene.Name, false).Transcript() {
			t.Errorf("%s:\n%s", scene.Name, run.Transcript())
		}
	}
}

func TestEachSafeguardIsWhatSavesItsScene(t *testing.T) {
	for name, want := range map[string][2]string{
		"standoff": {"8/8/8/8/8/8/8/r7", "r7/8/8/8/8/8/8/R7"},       // frozen
		"late":     {"8/8/8/8/7R/8/8/8", "8/8/8/8/R6R/8/8/8"},       // doubled
		"castle":   {"4k3/8/8/8/8/8/8/5RK1", "4k3/8/8/8/8/8/8/5R2"}, // vanished
	} {
		on, off := play(t, name, false), play(t, name, true)
		if got := [2]string{on.end(), off.end()}; got != want || !off.Damaged {
			t.Errorf("%s ends in %q, want %q:\n%s", name, got, want, off.Transcript())
		}
	}
}

// So the deadlock comes from the cycle, and not from a waiter that could never work.
func TestAWaiterAloneCompletesItsMove(t *testing.T) {
	run := &Run{Broken: true, Scene: Scene{script: func(s *sandbox) {
		duel(s, func(d *duellists) { d.order(piece.A1, piece.A8) })
	}}}
	if err := run.playInSandbox(); err != nil || run.Damaged || run.end() != "R7/8/8/8/8/8/8/8" {
		t.Errorf("%v\n%s", err, run.Transcript())
	}
}

// These are the facts that the lessons' answers state.
func TestTheAnswersToThePredictions(t *testing.T) {
	for _, c := range []struct {
		scene, line string
		times       int
	}{
		{"ask", "f4 -> coordinator i_am blank", 1},
		{"become", "c1 -> coordinator yes white bishop, passing d2 e3", 1},
		{"become", "d2 ->", 0},
		{"handover", "c1 -> f4 replace white bishop", 1},
		{"handover", "coordinator -> f4", 0},
		{"pin", "c3 -> coordinator yes", 1},
		{"pin", "pinned by the bishop on b4", 1},
		{"pin", "b4 ->", 0},
		{"late", "a4 -> coordinator changed blank to white rook", 1},
		{"castle", "testmove", 2},
		{"castle", "-> journal append", 1},
		{"castle", "answer ok", 1},
		{"commit", "testmove", 1},
		{"commit", "answer ok", 1},
		{"cost", " -> ", 12},
		{"cost", "-> coordinator", 5},
		{"cost", "-> e2", 3},
		{"cost", "-> e4", 2},
		{"noughts", "b2 -> referee no taken by X", 1},
	} {
		transcript := play(t, c.scene, false).Transcript()
		if got := strings.Count(strings.Join(strings.Fields(transcript), " "), c.line); got != c.times {
			t.Errorf("%q is %d times, not %d, in:\n%s", c.line, got, c.times, transcript)
		}
	}
}

func TestHandler(t *testing.T) {
	handler := Handler()
	for path, want := range map[string]string{
		"course":                  `"README.md":"# `,
		"scenes/late":             `"damaged":false`,
		"scenes/late/broken":      `"damaged":true`,
		"tictactoe":               `"verdict":"X to move"`,
		"tictactoe?say=b2&say=a1": `"placement":"O...X...."`,
		"tictactoe?say=crash+z9":  `is not a square`,
		"scenes/ask/broken":       "Not Found",
		"scenes/nothing":          "Not Found",
		"tictactoe?" + strings.Repeat("say=undo&", maxCommands+1): "Bad Request",
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/lessons/"+path, nil))
		got := http.StatusText(response.Code)
		if response.Code == http.StatusOK && json.Valid(response.Body.Bytes()) {
			got = response.Body.String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.40s: want %s in %.300s", path, want, got)
		}
	}
}
