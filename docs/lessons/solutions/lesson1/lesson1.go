//go:build exercise

// Package lesson1 is a solution to the exercise of lesson 1.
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
	switch m := ctx.Message().(type) {
	case put:
		t.now.piece = m.piece
		t.now.puts++
	case describe:
		ctx.Respond(t.now) // a copy: a pointer would share the state
	}
}
