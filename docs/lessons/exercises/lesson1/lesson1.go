//go:build exercise

// Package lesson1 is the exercise of lesson 1.
package lesson1

import "github.com/asynkron/protoactor-go/actor"

type (
	// put tells a tile to hold a piece.
	put struct{ piece string }
	// describe asks a tile for a description.
	describe struct{}

	description struct {
		piece string
		puts  int // how many it has had
	}
)

// tile is a square with two messages. It has no lock, and needs none.
type tile struct{ now description }

func (t *tile) Receive(ctx actor.Context) {
	// TODO: look at ctx.Message(). On a put, hold its piece and count it. On a
	// describe, answer with ctx.Respond. Ignore all else.
	_, _ = ctx, t.now
}
