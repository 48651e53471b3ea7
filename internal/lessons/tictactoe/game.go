// Package tictactoe is boardd's design at its smallest: nine square actors under
// the supervisor that the chess games use.
//
// Read square.go (the actor), game.go (the rules, as types), table.go (the
// referee) and owner.go (its side of the supervisor's contract), in that order.
package tictactoe

import (
	"context"
	"fmt"
)

// Game is an [Empty], an [InPlay] or a [Finished]. It is a value, which no
// move changes, and it is the committed state: the squares are seated from it.
type Game interface {
	Board() Board
	PlayerAt(ctx context.Context, at Square) (Mark, error)
}

// Unfinished is a game that takes a move: an [Empty] or an [InPlay].
type Unfinished interface {
	Game
	WhoseTurn() Mark
	Move(ctx context.Context, at Square) (Begun, error)
}

// Begun is a game with a move to take back: an [InPlay] or a [Finished].
type Begun interface {
	Game
	Undo(ctx context.Context) (Unfinished, error)
}

// The three states. What a state must not do, it has no method for.
type (
	Empty    struct{ open }
	InPlay   struct{ open }
	Finished struct{ position }
)

// position is what every state has.
type position struct {
	table  *Table
	board  Board
	moves  [squares]Square
	played uint8
}

// open is a position that takes a move.
type open struct{ position }

// Board returns the marks as they were committed.
func (p position) Board() Board { return p.board }

// PlayerAt asks a square who is on it.
func (p position) PlayerAt(ctx context.Context, at Square) (Mark, error) {
	answer, err := p.table.ask(ctx, p.board, at, whatAmI{})
	return answer.mark, err
}

// WhoseTurn returns the player to move.
func (g open) WhoseTurn() Mark { return X + Mark(g.played%2) }

// Move claims a square for the player to move. Whether it is free is for the square to say.
func (g open) Move(ctx context.Context, at Square) (Begun, error) {
	answer, err := g.table.ask(ctx, g.board, at, claim{g.WhoseTurn()})
	if err != nil {
		return nil, err
	}
	if answer.refused {
		return nil, fmt.Errorf("%v is taken by %v", at, answer.mark)
	}
	next := g.position
	next.board[at], next.moves[next.played] = answer.mark, at
	next.played++
	if next.board.winner() != Nobody || next.played == squares {
		return Finished{next}, nil
	}
	return InPlay{open{next}}, nil
}

// Undo takes back the last move.
func (g InPlay) Undo(ctx context.Context) (Unfinished, error) { return g.undo(ctx) }

// Undo takes back the move that ended the game.
func (g Finished) Undo(ctx context.Context) (Unfinished, error) { return g.undo(ctx) }

// WhoWon returns the winner, or Nobody after a draw.
func (g Finished) WhoWon() Mark { return g.board.winner() }

func (p position) undo(ctx context.Context) (Unfinished, error) {
	p.played--
	last := p.moves[p.played]
	p.board[last] = Nobody
	if err := p.table.arrange(ctx, p.board); err != nil {
		return nil, err
	}
	if p.played == 0 {
		return Empty{open{p}}, nil
	}
	return InPlay{open{p}}, nil
}
