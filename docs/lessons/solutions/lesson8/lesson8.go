//go:build exercise

// Package lesson8 is a solution to the exercise of lesson 8.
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

type scoreboard struct {
	score   score
	counted int
	synced  bool
}

func newScoreboard() actor.Actor { return &scoreboard{} }

func (s *scoreboard) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case restore:
		*s = scoreboard{synced: true}
		for _, game := range m.games {
			s.count(game)
		}
	case result:
		if s.synced && m.number > s.counted {
			s.count(m.game)
		}
	case standings:
		if s.synced {
			m.reply <- s.score // the asker has left room for it
		}
	}
}

func (s *scoreboard) count(game tictactoe.Finished) {
	s.score[game.WhoWon()]++
	s.counted++
}
