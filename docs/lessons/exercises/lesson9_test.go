//go:build exercise

package exercises

import (
	"fmt"
	"testing"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

// Checking pays savings 30 coins twice, while savings pays 5 back.
func twoAccounts(faults workbench.Fault) workbench.Program {
	return func(b *workbench.Bench) {
		open := func() actor.Actor { return &account{coins: 100} }
		checking, savings := b.Spawn("checking", open), b.Spawn("savings", open)
		b.Send(checking, transfer{to: savings, coins: 30})
		b.Send(checking, transfer{to: savings, coins: 30})
		b.Send(savings, transfer{to: checking, coins: 5})
		b.Admit(faults)

		coins := func(name string) int { return b.Actor(name).(*account).coins }
		b.Always("No coin is made", func() error {
			if all := coins("checking") + coins("savings"); all > 200 {
				return fmt.Errorf("there were 200, and there are %d", all)
			}
			return nil
		})
		b.AtRest("Each transfer has happened", func() error {
			if coins("checking") != 45 || coins("savings") != 155 {
				return fmt.Errorf("checking has %d and savings %d, not 45 and 155", coins("checking"), coins("savings"))
			}
			return nil
		})
	}
}

func TestLesson9(t *testing.T) {
	for _, stage := range []struct {
		name   string
		faults workbench.Fault
		most   int
	}{
		{"no_faults", 0, 0},
		{"a_message_is_lost", workbench.Drop, 1},
		{"any_two_faults", workbench.Drop | workbench.Repeat | workbench.Reorder | workbench.Deadline, 2},
	} {
		if !t.Run(stage.name, func(t *testing.T) {
			workbench.Check(t, twoAccounts(stage.faults), workbench.Options{Faults: stage.most, NoFaults: stage.most == 0})
		}) {
			break
		}
	}
}
