// Package misuse does each thing to each state of a game.
package misuse

import "github.com/boardd/boardd/board"

func _(fresh board.New, playing board.InPlay, over board.Finished, open board.Unfinished, m board.Move) {
	fresh.Play(m)
	playing.Play(m)
	over.Play(m)   // must not compile
	over.Redo(1)   // must not compile
	over.Resign(0) // must not compile

	fresh.Undo(1) // must not compile
	playing.Undo(1)
	over.Undo(1)

	fresh.Outcome()   // must not compile
	playing.Outcome() // must not compile
	open.Outcome()    // must not compile
	over.Outcome()
}
