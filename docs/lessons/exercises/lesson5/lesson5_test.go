//go:build exercise

package lesson5

import (
	"fmt"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

type balance struct{ stamp, coins int }

// purseActor answers each message that its purse obeys.
type purseActor struct {
	purse purse
	used  bool
}

func (a *purseActor) Receive(ctx actor.Context) {
	if m, ok := ctx.Message().(deposit); ok && a.purse.step(m) {
		a.used = true
		ctx.Respond(balance{m.stamp, a.purse.coins})
	}
}

// saver is the purse's coordinator. After a deadline it syncs the purse, and tries again.
type saver struct {
	committed        int
	left             []int
	stamp, deadlines int
	syncing          bool
	purse            *actor.PID
}

func (s *saver) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		s.syncing = true
	case *actor.ReceiveTimeout:
		s.syncing = true
		s.deadlines++
	case balance:
		if m.stamp != s.stamp {
			return
		}
		if !s.syncing {
			s.committed, s.left = m.coins, s.left[1:]
		}
		s.syncing = false
	default:
		return
	}
	if s.stamp++; s.deadlines > 2 || (len(s.left) == 0 && !s.syncing) {
		ctx.CancelReceiveTimeout()
		return
	}
	if ctx.SetReceiveTimeout(time.Second); s.syncing {
		ctx.Request(s.purse, deposit{stamp: s.stamp, coins: s.committed, sync: true})
	} else {
		ctx.Request(s.purse, deposit{stamp: s.stamp, coins: s.left[0]})
	}
}

func savingUp(b *workbench.Bench) {
	pid := b.Spawn("purse", func() actor.Actor { return &purseActor{} })
	b.Spawn("coordinator", func() actor.Actor { return &saver{committed: 10, left: []int{5, 1}, purse: pid} })
	b.Admit(workbench.Drop | workbench.Repeat | workbench.Reorder | workbench.Deadline)
	b.Admit(workbench.Crash, "purse")
	b.AtRest("10 coins, and 5, and 1, make 16", func() error {
		if committed := b.Actor("coordinator").(*saver).committed; committed != 16 {
			return fmt.Errorf("the coordinator has committed %d", committed)
		}
		if a := b.Actor("purse").(*purseActor); a.used && a.purse.coins != 16 {
			return fmt.Errorf("the purse holds %d", a.purse.coins)
		}
		return nil
	})
}

func TestLesson5(t *testing.T) { workbench.Check(t, savingUp, workbench.Options{Faults: 1}) }
