//go:build exercise

// Package lesson8 is the exercise of lesson 8.
package lesson8

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/internal/lessons/tictactoe"
)

type (
	// score counts games by their winner. Draws are under Nobody.
	score [3]int

	// restore syncs a new scoreboard with the games that were played before it.
	restore struct{ games []tictactoe.Finished }
	// result is the next game. Its number is its place in the list of all games, from 1.
	result struct {
		number int
		game   tictactoe.Finished
	}
	// standings asks for the score. A scoreboard that has had no restore does not answer.
	standings struct{ reply chan<- score }
)

// newScoreboard makes an actor for a supervisor. After each start, and so after
// each crash, it is sent a restore. A result may come twice, or come although
// the restore has counted it.
func newScoreboard() actor.Actor {
	// TODO: this one is all yours.
	return actor.ReceiveFunc(func(actor.Context) {})
}
