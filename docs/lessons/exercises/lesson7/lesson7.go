//go:build exercise

// Package lesson7 is the exercise of lesson 7.
package lesson7

import (
	"sync"

	"github.com/boardd/boardd/board"
)

// plainGame is a game of chess with no actors, for many callers at once.
type plainGame struct {
	mu       sync.Mutex
	position board.Position
	store    func(board.Move) error // appends to the journal
}

// play makes a move wholly or not at all, and stores it before anyone can see it.
func (g *plainGame) play(text string) error {
	// TODO: g.position has ParseMove and After. Which is the commit point, and
	// how long must the lock be held?
	_ = text
	return nil
}
