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
