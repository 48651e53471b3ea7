//go:build exercise

// Package lesson2 is the exercise of lesson 2.
package lesson2

import "github.com/boardd/boardd/piece"

// either returns a closure that goes wherever a or b goes.
func either(a, b piece.Closure) piece.Closure {
	// TODO: ask a, and if it says no, ask b.
	_ = b
	return a
}

// atMost returns a closure that goes where c goes, but at most so many steps.
func atMost(steps int, c piece.Closure) piece.Closure {
	// TODO: a move of n steps passes over n-1 squares.
	_ = steps
	return c
}
