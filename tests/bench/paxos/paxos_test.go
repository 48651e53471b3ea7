package paxos_test

import (
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/tests/bench/paxos"
)

func TestSoundPaxosHoldsWithTheModelsStates(t *testing.T) { checkSearch(t, false) }

func TestABrokenPromiseBreaksAgreement(t *testing.T) { checkSearch(t, true) }

func checkSearch(t *testing.T, buggy bool) {
	t.Helper()
	if testkit.Race {
		testkit.OnlyLong(t, "is slow under the race detector")
	}
	result, err := workbench.Search(t.Context(), paxos.Program(buggy), workbench.Options{})
	if err != nil {
		t.Fatal(err)
	}
	err = paxos.CheckResult(result, buggy)
	if err != nil {
		t.Fatal(err)
	}
}

func TestPastItsBoundASearchFindsTheBugAtRandom(t *testing.T) {
	if testkit.Race {
		testkit.OnlyLong(t, "is slow under the race detector")
	}
	result, err := workbench.Search(t.Context(), paxos.Program(true), workbench.Options{States: 100})
	if err != nil || result.Broken == nil || result.Shortest {
		t.Fatalf("%v\n%v", err, result)
	}
	// The shortest run has 16 steps, and a whole one has up to 24.
	if len(result.Run) > 17 {
		t.Errorf("the run should have been shortened:\n%v", result)
	}
}
