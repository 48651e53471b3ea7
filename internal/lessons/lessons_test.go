package lessons

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/duel"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/piece"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func play(t *testing.T, name string, broken bool) *Run {
	t.Helper()
	run, err := Play(name, broken)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestEverySceneEndsWholeAndAlwaysTheSame(t *testing.T) {
	for _, scene := range Scenes {
		run := play(t, scene.Name, false)
		if run.damaged || run.Transcript() != play(t, scene.Name, false).Transcript() {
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
		if got := [2]string{on.placement, off.placement}; got != want || !off.damaged {
			t.Errorf("%s ends in %q, want %q:\n%s", name, got, want, off.Transcript())
		}
	}
}

// So the deadlock comes from the cycle, and not from a waiter that could never work.
func TestAWaiterAloneCompletesItsMove(t *testing.T) {
	trace, err := workbench.Play(duel.Duel{Attackers: []piece.Square{piece.A1}, Wrap: newWaiter}.Program, workbench.InOrder)
	if err != nil || trace.Broken() != nil || trace.Last().Picture != "R7/8/8/8/8/8/8/8" {
		t.Errorf("%v\n%v", err, trace)
	}
}

func TestSearchFindsWhatEachSafeguardPrevents(t *testing.T) {
	damage := map[string]string{
		"standoff": "deadlock: a1 waits for a8, and a8 waits for a1",
		"late":     "a white rook is doubled",
		"castle":   "a white king is lost",
		"transfer": "checking has 70 and savings 60",
	}
	for _, scene := range Scenes {
		t.Run(scene.Name, func(t *testing.T) {
			if scene.game != nil && testkit.Race {
				t.Skip("package chess has a game's search under the detector")
			}
			if scene.Commands != nil && testkit.Race {
				testkit.OnlyLong(t, "is slow under the race detector, where package tictactoe has a shorter search")
			}
			workbench.Check(t, find(t, "scene="+scene.Name).Program, workbench.Options{Faults: 1})
			if scene.Safeguard == "" {
				return
			}
			result, err := workbench.Search(t.Context(), find(t, "break=1&scene="+scene.Name).Program, workbench.Options{Faults: 1})
			if err != nil || result.Broken == nil || damage[scene.Name] == "" || !strings.Contains(result.Broken.Detail, damage[scene.Name]) {
				t.Errorf("%v, %v", result, err)
			}
		})
	}
}

func find(t *testing.T, start string) workbench.Scene {
	t.Helper()
	scene, err := Find(start)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func TestStarts(t *testing.T) {
	for start, want := range map[string]string{
		"fen=&move=e4&move=e5&move=undo":                         "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR",
		"fen=4k3/8/8/8/8/8/8/5KR1+w+G+-+0+1&chess960=1&move=O-O": "4k3/8/8/8/8/8/8/5RK1",
		"fen=8/8/8/8/8/8/8/2B5&lab=1&move=c1f4&move=f4f5":        "8/8/8/8/5B2/8/8/8",
		"fen=" + loneBishop + "&lab=1":                           loneBishop,
		"tictactoe=1&say=b2&say=a1":                              "O...X....",
	} {
		if trace, err := workbench.Play(find(t, start).Program, workbench.InOrder); err != nil || trace.Last().Picture != want || trace.Broken() != nil {
			t.Errorf("%s: %v\n%v", start, err, trace)
		}
	}
	for start, want := range map[string]string{
		"":                  "a run starts with",
		"scene=%zz":         "damaged",
		"fen=nonsense":      "fen",
		"scene=ask&break=1": "no safeguard",
		"fen=" + strings.Repeat("&move=e4", maxMoves+1):          "at most 8 moves",
		"fen=" + strings.Repeat("8", maxStartBytes):              "at most 4096 bytes",
		"tictactoe=1" + strings.Repeat("&say=a1", maxCommands+1): "too long",
	} {
		if _, err := Find(start); err == nil || !strings.Contains(strings.ToLower(err.Error()), want) {
			t.Errorf("%.40s: got %v, want %q", start, err, want)
		}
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
		{"transfer", "-> savings deposit", 2},
	} {
		transcript := play(t, c.scene, false).Transcript()
		if got := strings.Count(strings.Join(strings.Fields(transcript), " "), c.line); got != c.times {
			t.Errorf("%q is %d times, not %d, in:\n%s", c.line, got, c.times, transcript)
		}
	}
}

func TestTheCourseIsServedWithItsScenes(t *testing.T) {
	response := httptest.NewRecorder()
	Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/lessons/course", nil))
	var course struct {
		Pages  map[string]string
		Scenes []Scene
	}
	err := json.Unmarshal(response.Body.Bytes(), &course)
	if err != nil || !strings.HasPrefix(course.Pages["README.md"], "# ") || len(course.Scenes) != len(Scenes) {
		t.Errorf("%v: %.300s", err, response.Body)
	}
}

func TestTicTacToeRefusesACrashOfNoSquare(t *testing.T) {
	if _, reply, err := new(TicTacToe).Say("crash z9"); err != nil || !strings.Contains(reply, "is not a square") {
		t.Error(reply, err)
	}
}
