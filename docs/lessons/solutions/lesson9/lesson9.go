//go:build exercise

// Package lesson9 is a solution to the exercise of lesson 9.
package lesson9

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// transfer tells an account to pay another. It arrives once, and the account has the coins.
type transfer struct {
	to    *actor.PID
	coins int
}

type (
	// credit is sent until it has a receipt. Its number is new for each of the payer's transfers.
	credit  struct{ number, coins int }
	receipt struct{ number int }
)

// account pays one transfer at a time, so a payee need remember only the highest number from each payer.
type account struct {
	coins    int
	owed     []transfer // the first is on its way
	paid     int
	credited map[string]int
}

func (a *account) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		a.credited = map[string]int{}
	case transfer:
		a.coins -= m.coins
		a.owed = append(a.owed, m)
		if len(a.owed) == 1 {
			a.pay(ctx)
		}
	case *actor.ReceiveTimeout:
		a.pay(ctx)
	case receipt:
		if m.number == a.paid+1 {
			a.paid, a.owed = m.number, a.owed[1:]
			a.pay(ctx)
		}
	case credit:
		payer := ctx.Sender().Id
		if m.number > a.credited[payer] {
			a.coins, a.credited[payer] = a.coins+m.coins, m.number
		}
		ctx.Respond(receipt{m.number}) // even for a repeat: the first receipt may be what was lost
	}
}

func (a *account) pay(ctx actor.Context) {
	if len(a.owed) == 0 {
		ctx.CancelReceiveTimeout()
		return
	}
	ctx.Request(a.owed[0].to, credit{a.paid + 1, a.owed[0].coins})
	ctx.SetReceiveTimeout(time.Second)
}
