//go:build exercise

// Package lesson2 is a solution to the exercise of lesson 2.
package lesson2

import "github.com/boardd/boardd/piece"

// either returns a closure that goes wherever a or b goes.
func either(a, b piece.Closure) piece.Closure {
	return func(from, to piece.Square, context piece.Context) (piece.Path, bool) {
		if passed, yes := a(from, to, context); yes {
			return passed, true
		}
		return b(from, to, context)
	}
}

// atMost returns a closure that goes where c goes, but at most so many steps.
func atMost(steps int, c piece.Closure) piece.Closure {
	return func(from, to piece.Square, context piece.Context) (piece.Path, bool) {
		if passed, yes := c(from, to, context); yes && passed.Len() < steps {
			return passed, true
		}
		return piece.Path{}, false
	}
}
