//go:build exercise

// Package lesson7 is a solution to the exercise of lesson 7.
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
	g.mu.Lock()
	defer g.mu.Unlock() // held while storing, or two moves could both be legal
	move, err := g.position.ParseMove(text)
	if err != nil {
		return err
	}
	if err := g.store(move); err != nil {
		return err
	}
	g.position = g.position.After(move)
	return nil
}
