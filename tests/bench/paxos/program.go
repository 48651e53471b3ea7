package paxos

import (
	_ "embed"
	"fmt"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// Model is the same protocol in Promela. Defining BUG plants the same bug as [Program] does.
//
//go:embed paxos.pml
var Model string

const (
	// States is how many states the sound program has.
	States = 74_300
	// ModelStates is how many the sound model has. The extra one comes before its init has run.
	ModelStates = States + 1
	// Agreement names the program's check.
	Agreement = "The proposers agree"
	// BadRunSteps is the length of a shortest run that the bug spoils. Each of the two
	// proposers must exchange four messages with each of two acceptors.
	BadRunSteps = 16
)

// Program has two proposers compete for three acceptors. If buggy is set, an acceptor
// accepts a ballot below the one that it has promised.
func Program(buggy bool) workbench.Program {
	return func(b *workbench.Bench) {
		var acceptors []*actor.PID
		for _, name := range []string{"acceptor1", "acceptor2", "acceptor3"} {
			pid := b.Spawn(name, func() actor.Actor { return &acceptor{breaksPromises: buggy} })
			acceptors = append(acceptors, pid)
		}
		for i, name := range []string{"proposer1", "proposer2"} {
			b.Spawn(name, func() actor.Actor {
				return &proposer{
					acceptors: acceptors,
					ballot:    i + 1,
					value:     i + 1,
					promises:  map[string]bool{},
					acks:      map[string]bool{},
				}
			})
		}
		b.Always(Agreement, func() error {
			first := b.Actor("proposer1").(*proposer).chosen
			second := b.Actor("proposer2").(*proposer).chosen
			if first != 0 && second != 0 && first != second {
				return fmt.Errorf("both %d and %d were chosen", first, second)
			}
			return nil
		})
	}
}

// CheckResult returns an error if a search of [Program] has found the wrong thing.
// It does not check how many states came before the bug, since that depends on the search's order.
func CheckResult(result workbench.Result, buggy bool) error {
	if !buggy {
		if !result.Holds || result.States != States {
			return fmt.Errorf("sound Paxos must hold with %d states, but the search says: %v", States, result)
		}
		return nil
	}
	if result.Broken == nil || result.Broken.Name != Agreement || len(result.Run) != BadRunSteps {
		return fmt.Errorf("the bug must break %q in %d steps, but the search says: %v", Agreement, BadRunSteps, result)
	}
	return nil
}
