// Package tictactoe is boardd's design at its smallest: nine square actors and a referee.
//
// Read square.go (the actor), game.go (the rules, as types), referee.go (the
// protocol) and program.go (all of them on the workbench), in that order.
package tictactoe

import "fmt"

// Game is an [Empty], an [InPlay] or a [Finished]. It is a value, which no
// move changes, and it is the committed state: the squares are synced from it.
type Game interface{ Board() Board }

// Unfinished is a game that takes a move: an [Empty] or an [InPlay].
type Unfinished interface {
	Game
	WhoseTurn() Mark
	Move(at Square) Begun
}

// Begun is a game with a move to take back: an [InPlay] or a [Finished].
type Begun interface {
	Game
	Undo() Unfinished
}

// The three states. What a state must not do, it has no method for.
type (
	Empty    struct{ open }
	InPlay   struct{ open }
	Finished struct{ position }
)

// position is what every state has.
type position struct {
	board  Board
	moves  [squares]Square
	played uint8
}

// open is a position that takes a move.
type open struct{ position }

// Board returns the marks as they were committed.
func (p position) Board() Board { return p.board }

// WhoseTurn returns the player to move.
func (g open) WhoseTurn() Mark { return X + Mark(g.played%2) }

// Move records that a square has let the player to move claim it.
func (g open) Move(at Square) Begun {
	next := g.position
	next.board[at], next.moves[next.played] = g.WhoseTurn(), at
	next.played++
	if next.board.winner() != Nobody || next.played == squares {
		return Finished{next}
	}
	return InPlay{open{next}}
}

// Undo takes back the last move.
func (g InPlay) Undo() Unfinished { return g.undo() }

// Undo takes back the move that ended the game.
func (g Finished) Undo() Unfinished { return g.undo() }

// WhoWon returns the winner, or Nobody after a draw.
func (g Finished) WhoWon() Mark { return g.board.winner() }

func (p position) undo() Unfinished {
	if p.played--; p.played == 0 {
		return Empty{}
	}
	p.board[p.moves[p.played]], p.moves[p.played] = Nobody, 0
	return InPlay{open{p}}
}

// Status says whose turn it is, or who won.
func Status(game Game) string {
	over, finished := game.(Finished)
	switch {
	case !finished:
		return fmt.Sprintf("%v to move", game.(Unfinished).WhoseTurn())
	case over.WhoWon() == Nobody:
		return "a draw"
	default:
		return fmt.Sprintf("%v has won", over.WhoWon())
	}
}
