package sim

import (
	"strings"
	"testing"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/testkit"
)

func TestTheGuaranteesHold(t *testing.T) {
	runs := testkit.Size[uint64](200, 1000)
	if testkit.Race {
		runs = testkit.Size[uint64](20, 50)
	}
	tally, err := RunMany(t.Context(), 1, runs, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	// A storm that never reached these would prove little.
	for _, name := range []string{
		"crashes its receiver", "hangs its receiver", "stops its receiver", "dropped", "delayed", "repeated",
		"disk errors", "power losses", "timeouts", "rollbacks", "rebuilds", "requests sent again", "changes stored",
		"handovers", "late calls", "seated moves", "flags fallen", "clocks restarted",
	} {
		if tally[name] == 0 && !testkit.Race {
			t.Errorf("no run had any %q: %v", name, tally)
		}
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	system := actors.NewSystem()
	var earlier string
	for seed := range testkit.Size[uint64](3, 20) {
		var first, second strings.Builder
		logged, _ := Run(system, seed, &first)
		quiet, _ := Run(system, seed, nil)
		if _, err := Run(system, seed, &second); err != nil {
			t.Fatal(err)
		}
		if first.String() != second.String() || first.String() == earlier || logged["answers checked"] != quiet["answers checked"] {
			t.Fatalf("seed %d: two runs differ, or two seeds do not", seed)
		}
		if strings.Contains(first.String(), "0x") {
			t.Fatalf("seed %d prints an address, which another process would not repeat", seed)
		}
		if earlier = first.String(); testkit.Race && seed == 2 {
			break
		}
	}
}
