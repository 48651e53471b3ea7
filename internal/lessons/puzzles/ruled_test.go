package puzzles_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons/puzzles"
)

// A lost message or a crash would break these checks too, and teach nothing.
func TestThePuzzlesAboutTimersOfferNoOtherFault(t *testing.T) {
	for _, name := range []string{"standoff", "lease"} {
		p, err := puzzles.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		trace, err := workbench.Play(program(t, p, ""), workbench.InOrder)
		if err != nil {
			t.Fatal(err)
		}
		var offered []workbench.Choice
		for _, step := range trace.Steps {
			for _, pending := range slices.Concat(step.InFlight, step.Timers) {
				offered = append(offered, pending.Choices...)
			}
			for _, status := range step.Actors {
				offered = append(offered, status.Choices...)
			}
		}
		faults := slices.DeleteFunc(offered, func(c workbench.Choice) bool { return !c.Fault })
		isOther := func(c workbench.Choice) bool { return !strings.HasPrefix(string(c.Decision), "fire ") }
		if len(faults) == 0 || slices.ContainsFunc(faults, isOther) {
			t.Errorf("%s offers %v", name, faults)
		}
	}
}
