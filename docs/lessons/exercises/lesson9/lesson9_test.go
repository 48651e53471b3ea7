//go:build exercise

package lesson9

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// A stagePayment is a transfer between two accounts, by their names.
type stagePayment struct {
	from, to string
	coins    int
}

// stageProgram opens each account that the payments name with 100 coins, and orders all the payments at once.
func stageProgram(payments []stagePayment, faults workbench.Fault) workbench.Program {
	const opening = 100
	want := map[string]int{}
	for _, p := range payments {
		want[p.from], want[p.to] = opening, opening
	}
	for _, p := range payments {
		want[p.from] -= p.coins
		want[p.to] += p.coins
	}
	names := slices.Sorted(maps.Keys(want))
	return func(b *workbench.Bench) {
		for _, name := range names {
			b.Spawn(name, func() actor.Actor { return &account{coins: opening} })
		}
		for _, p := range payments {
			b.Send(b.PID(p.from), transfer{to: b.PID(p.to), coins: p.coins})
		}
		b.Admit(faults)

		coins := func(name string) int { return b.Actor(name).(*account).coins }
		b.Always("No coin is made", func() error {
			all := 0
			for _, name := range names {
				all += coins(name)
			}
			if all > opening*len(names) {
				return fmt.Errorf("there were %d, and there are %d", opening*len(names), all)
			}
			return nil
		})
		b.AtRest("Each transfer has happened", func() error {
			for _, name := range names {
				if coins(name) != want[name] {
					return fmt.Errorf("%s has %d, and should have %d", name, coins(name), want[name])
				}
			}
			return nil
		})
	}
}

func TestLesson9(t *testing.T) {
	const anyFault = workbench.Drop | workbench.Repeat | workbench.Reorder | workbench.Deadline
	bothWays := []stagePayment{{"checking", "savings", 30}, {"checking", "savings", 30}, {"savings", "checking", 5}}
	twoPayers := []stagePayment{{"checking", "savings", 30}, {"wallet", "savings", 30}}
	twoPayees := []stagePayment{{"checking", "savings", 30}, {"checking", "wallet", 30}}
	for _, stage := range []struct {
		name     string
		payments []stagePayment
		faults   workbench.Fault
		most     int
	}{
		{"no_faults", bothWays, 0, 0},
		{"a_message_is_lost", bothWays, workbench.Drop, 1},
		{"any_two_faults", bothWays, anyFault, 2},
		{"two_payers", twoPayers, anyFault, 2},
		{"two_payees", twoPayees, anyFault, 2},
	} {
		passed := t.Run(stage.name, func(t *testing.T) {
			workbench.Check(t, stageProgram(stage.payments, stage.faults), workbench.Options{Faults: stage.most, NoFaults: stage.most == 0})
		})
		if !passed {
			break
		}
	}
}
