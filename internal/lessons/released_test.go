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

// The runs in the file were taken at random, faults included, from a released build. Never rewrite the file.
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
		trace, err := workbench.Replay(find(t, run.Start).Program, run.Decisions...)
		if err != nil {
			t.Fatalf("%q: %v", run.Decisions, err)
		}
		if got := story(trace); got != run.Story || !trace.Last().AtRest || trace.Broken() != nil {
			t.Errorf("%q: %v\ngot  %s\nwant %s", run.Decisions, trace.Broken(), got, run.Story)
		}
	}
}
