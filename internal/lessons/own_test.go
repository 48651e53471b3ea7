package lessons

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/puzzles"
	"github.com/boardd/boardd/internal/testkit"
)

func searchStart(t *testing.T, start string, faults int) workbench.Result {
	t.Helper()
	scene, err := Find(start)
	if err != nil {
		t.Fatal(err)
	}
	result, err := workbench.Search(t.Context(), scene.Program, workbench.Options{Faults: faults, NoFaults: faults == 0})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEachSafeguardCanBeBrokenInAPositionOfOnesOwn(t *testing.T) {
	testkit.RaceOnlyLong(t, "makes many searches")
	positions := []string{
		"fen=&move=e4&move=undo",
		"fen=" + url.QueryEscape("4k3/8/8/8/8/8/8/4K2R w K - 0 1") + "&move=O-O&move=audit",
		"fen=" + url.QueryEscape("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2") + "&move=exd6&move=Kd7",
		"lab=1&fen=8/8/8/8/8/8/8/R7&move=a1a4&move=a4h4",
	}
	for _, safeguard := range puzzles.Safeguards {
		t.Run(safeguard.Name, func(t *testing.T) {
			t.Parallel()
			for i, position := range positions[:testkit.Size(1, len(positions))] {
				result := searchStart(t, position+"&break="+safeguard.Name, 1)
				// Not every position needs every safeguard, but the first does.
				if result.Broken == nil && i == 0 {
					t.Errorf("%s: no guarantee is broken:\n%v", position, result)
				}
				if result.Broken != nil && strings.HasPrefix(result.Broken.Name, "No actor") {
					t.Errorf("%s: the tamper itself fails:\n%v", position, result)
				}
			}
		})
	}
}

func TestOnlyTheFaultsThatAreAllowedAreSearchedOrOffered(t *testing.T) {
	for allow, want := range map[string][]string{
		"allow=drop": {"Drop"}, "allow=deadline": {"Deadline"}, "allow=reorder&allow=Crash": {"Crash"}, "allow=fail,fail-after": {"Fail", "FailAfter"},
	} {
		start := "lab=1&fen=8/8/8/8/8/8/8/R7&move=a1a4&" + allow
		if result := searchStart(t, start, 1); !result.Holds || !slices.Equal(result.Faults, want) {
			t.Errorf("%s: %v", allow, result)
		}
		verbs := map[string]string{"drop": "Drop", "fire": "Deadline", "crash": "Crash", "fail": "Fail", "fail-after": "FailAfter"}
		var offered []string
		for _, fault := range offeredFaults(served(t, start).Steps) {
			offered = append(offered, verbs[strings.Fields(fault)[0]])
		}
		slices.Sort(offered)
		if !slices.Equal(slices.Compact(offered), want) {
			t.Errorf("%s offers %q", allow, slices.Compact(offered))
		}
	}
}

type servedRun struct {
	workbench.Trace
	FaultLimit *int
	Error      string
}

func ask(t *testing.T, route string, request map[string]any, response any) {
	t.Helper()
	body, _ := json.Marshal(request)
	recorder := httptest.NewRecorder()
	Handler().ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/workbench/"+route, strings.NewReader(string(body))))
	err := json.Unmarshal(recorder.Body.Bytes(), response)
	if err != nil {
		t.Fatalf("%v: %s", err, recorder.Body)
	}
}

func served(t *testing.T, start string, decisions ...string) (run servedRun) {
	t.Helper()
	ask(t, "run", map[string]any{"start": start, "decisions": decisions}, &run)
	return run
}

// offeredFaults lists those of the messages and timers of some steps, and those that the actors have at the last.
func offeredFaults(steps []workbench.Step) (faults []string) {
	var choices []workbench.Choice
	ofActors := map[string][]workbench.Choice{}
	for _, step := range steps {
		for _, pending := range slices.Concat(step.InFlight, step.Timers) {
			choices = append(choices, pending.Choices...)
		}
		for _, status := range step.Actors {
			ofActors[status.Name] = status.Choices
		}
	}
	for _, own := range ofActors {
		choices = append(choices, own...)
	}
	for _, choice := range choices {
		if choice.Fault {
			faults = append(faults, string(choice.Decision))
		}
	}
	return faults
}

func TestARunKeepsToItsLimitOfFaults(t *testing.T) {
	const start = "fen=&move=e4&break=rollback&faults="
	run := served(t, start+"1", "deliver client>coordinator", "drop coordinator>e2")
	if run.Error != "" || *run.FaultLimit != 1 || len(offeredFaults(run.Steps[:2])) == 0 {
		t.Fatalf("the first fault: %+v", run)
	}
	later := slices.Clone(run.Steps)
	later[0].InFlight, later[1].InFlight, later[1].Timers = nil, nil, nil
	if faults := offeredFaults(later); faults != nil {
		t.Errorf("after its one fault the run still offers %q", faults)
	}
	for _, second := range []string{"crash e2", "wait 1ms"} {
		run = served(t, start+"1", "deliver client>coordinator", "drop coordinator>e2", second)
		if len(run.Steps) != 3 || !strings.Contains(run.Error, "one fault too many") {
			t.Errorf("%s gives %d steps, and the error %q", second, len(run.Steps), run.Error)
		}
	}
	if run = served(t, start+"&allow=drop", "deliver client>coordinator", "wait 1m"); !strings.Contains(run.Error, "does not allow that wait") {
		t.Errorf("time passes where no deadline is allowed: %q", run.Error)
	}
	for limit, holds := range map[string]bool{"0": true, "1": false} {
		var result workbench.Result
		ask(t, "search", map[string]any{"start": start + limit, "faults": 2}, &result)
		if result.Holds != holds {
			t.Errorf("with a limit of %s: %+v", limit, result)
		}
	}
}

func TestABadSceneOfOnesOwnIsRefusedWithItsCause(t *testing.T) {
	for start, want := range map[string]string{
		"fen=&move=e4&break=1":                     "break takes one of stamps, rollback",
		"fen=&move=e4&break=stamps&break=rollback": "only one safeguard",
		"fen=&move=e4&break=stamps&retry=1":        "retry cannot turn off",
		"fen=&move=e4&faults=3":                    "from 0 to 2",
		"fen=&move=e4&faults=one":                  `not "one"`,
		"fen=&move=e4&allow=lose":                  `no fault is called "lose": allow takes crash, deadline`,
		"fen=&move=e4&lab=true":                    `lab takes 1 or 0 here, and not "true"`,
		"scene=late&break=stamps":                  `break takes 1 or 0 here, and not "stamps"`,
		"scene=late&faults=0":                      "takes no faults",
		"scene=late&retry=1":                       "takes no retry",
		"scene=late&allow=drop":                    "takes no allow",
		"scene=late&move=e4":                       "has its own moves",
		"puzzle=none":                              `no puzzle is called "none"`,
		"puzzle=entry&fix=c":                       `has the fixes a to b, and not "c"`,
	} {
		_, err := Find(start)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", start, err, want)
		}
	}
}
