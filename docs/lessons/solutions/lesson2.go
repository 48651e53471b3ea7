//go:build exercise

package exercises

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
