package lessons

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
)

// releasedRun is what a link holds, and the messages that it showed.
type releasedRun struct {
	Start     string
	Decisions []workbench.Decision
	Story     string
}

func story(trace *workbench.Trace) string {
	var seen []string
	for _, step := range trace.Steps {
		for _, m := range step.Seen {
			seen = append(seen, strings.TrimSpace(fmt.Sprintf("%s>%s %s %s %s", m.Sender, m.Receiver, m.Stamp, m.Name, m.Detail)))
		}
	}
	return strings.Join(seen, ", ")
}

// The runs in the file were taken at random, faults included, when the referee
// had no queue and a sync was called a seat. Never rewrite the file.
func TestReleasedRunsOfTicTacToeReplay(t *testing.T) {
	var runs []releasedRun
	text, err := os.ReadFile("testdata/tictactoe-runs.json")
	if err == nil {
		err = json.Unmarshal(text, &runs)
	}
	if err != nil || len(runs) == 0 {
		t.Fatal(err)
	}
	for _, run := range runs {
		for i, decision := range run.Decisions { // The dashboard does this as it reads a link.
			if place, found := strings.CutSuffix(string(decision), " seat"); found {
				run.Decisions[i] = workbench.Decision(place + " sync")
			}
		}
		trace, err := workbench.Replay(find(t, run.Start).Program, run.Decisions...)
		if err != nil {
			t.Fatalf("%q: %v", run.Decisions, err)
		}
		want := strings.ReplaceAll(run.Story, " seat ", " sync ")
		if got := story(trace); got != want || !trace.Last().AtRest || trace.Broken() != nil {
			t.Errorf("%q: %v\ngot  %s\nwant %s", run.Decisions, trace.Broken(), got, want)
		}
	}
}
