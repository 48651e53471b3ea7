//go:build exercise

// Package lesson9 is the exercise of lesson 9.
package lesson9

import "github.com/asynkron/protoactor-go/actor"

// transfer tells an account to pay another. It arrives once, and the account has the coins.
type transfer struct {
	to    *actor.PID
	coins int
}

// account may have any fields, so long as it keeps this one. It never crashes.
type account struct{ coins int }

func (a *account) Receive(ctx actor.Context) {
	// TODO: design the messages between accounts, and see that each transfer
	// happens exactly once. Any account may pay any other. Begin with the simplest
	// thing that could work, and let the test show you the run that breaks it.
	// For a timer, use workbench.SendAfter or ctx.SetReceiveTimeout.
	if m, ok := ctx.Message().(transfer); ok {
		a.coins -= m.coins
	}
}
