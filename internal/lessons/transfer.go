package lessons

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

type (
	pay     struct{ Coins int }
	deposit struct{ Coins int }
	receipt struct{}
)

// payer makes one payment, and sends it until it has a receipt.
type payer struct {
	Coins, Owed int
	payee       *actor.PID
}

func (p *payer) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case pay:
		p.Coins, p.Owed = p.Coins-m.Coins, m.Coins
		ctx.Request(p.payee, deposit{p.Owed})
		ctx.SetReceiveTimeout(time.Second)
	case *actor.ReceiveTimeout:
		ctx.Request(p.payee, deposit{p.Owed})
		ctx.SetReceiveTimeout(time.Second)
	case receipt:
		p.Owed = 0
		ctx.CancelReceiveTimeout()
	}
}

// payee takes one payment.
type payee struct {
	Coins     int
	Paid      bool
	forgetful bool
}

func (p *payee) Receive(ctx actor.Context) {
	if m, ok := ctx.Message().(deposit); ok {
		if !p.Paid {
			p.Coins += m.Coins
		}
		p.Paid = !p.forgetful
		ctx.Respond(receipt{})
	}
}

// The two methods below only add words to a trace.

func (p *payer) Ignores(message any) string {
	if message == (receipt{}) && p.Owed == 0 {
		return "the payment already has its receipt"
	}
	return ""
}

func (p *payee) Ignores(message any) string {
	if _, ok := message.(deposit); ok && p.Paid {
		return "the coins have already come, so only the receipt is sent again"
	}
	return ""
}

func transfer(broken bool) workbench.Program {
	return func(b *workbench.Bench) {
		savings := b.Spawn("savings", func() actor.Actor { return &payee{forgetful: broken} })
		checking := b.Spawn("checking", func() actor.Actor { return &payer{Coins: 100, payee: savings} })
		b.Send(checking, pay{30})
		b.Admit(workbench.Drop | workbench.Repeat | workbench.Reorder | workbench.Deadline)
		b.AtRest("The coins have moved, once", func() error {
			left, saved := b.Actor("checking").(*payer).Coins, b.Actor("savings").(*payee).Coins
			if left != 70 || saved != 30 {
				return fmt.Errorf("of 100 coins, checking has %d and savings %d", left, saved)
			}
			return nil
		})
	}
}
