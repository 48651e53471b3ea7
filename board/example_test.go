package board_test

import (
	"fmt"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

func ExampleGame() {
	var game board.Game = board.NewGame()
	for _, text := range []string{"f3", "e7e5", "g2-g4", "Qh4", "a3"} {
		switch state := game.(type) {
		case board.Unfinished:
			next, effect, err := state.PlayText(text, nil)
			if err != nil {
				panic(err)
			}
			game = next
			fmt.Println(text, effect)
		case board.Finished:
			fmt.Println(state.Outcome())
		}
	}
	// Output:
	// f3 ordinary
	// e7e5 ordinary
	// g2-g4 ordinary
	// Qh4 checkmate
	// Black wins by checkmate
}

func ExampleChooser() {
	p, _ := board.ParseFEN("8/2P4k/8/8/8/8/8/4K3 w")
	m, _ := p.ParseMoveWith("c8", func(_, _ piece.Square) piece.Kind { return piece.Rook })
	fmt.Println(p.SAN(m))
	// Output: c8=R
}

func ExampleBitboard() {
	var b board.Bitboard
	b.Set(piece.E4)
	b.Set(piece.D5)
	b.Clear(piece.E4)
	fmt.Println(b.Test(piece.E4), b.Test(piece.D5), b.Count())
	// Output: false true 1
}

func ExamplePosition_MovesFrom() {
	fmt.Println(board.StartPosition().MovesFrom(piece.G1))
	// Output: [g1f3 g1h3]
}

func ExamplePosition_Unicode() {
	fmt.Print(board.StartPosition().Unicode())
	// Output:
	// 8 ♜ ♞ ♝ ♛ ♚ ♝ ♞ ♜
	// 7 ♟ ♟ ♟ ♟ ♟ ♟ ♟ ♟
	// 6 · · · · · · · ·
	// 5 · · · · · · · ·
	// 4 · · · · · · · ·
	// 3 · · · · · · · ·
	// 2 ♙ ♙ ♙ ♙ ♙ ♙ ♙ ♙
	// 1 ♖ ♘ ♗ ♕ ♔ ♗ ♘ ♖
	//   a b c d e f g h
	// White to move
}

func ExamplePosition_ASCII() {
	p, _ := board.ParseFEN("R3k3/8/8/8/8/8/8/4K3 b")
	fmt.Print(p.ASCII())
	for square, standing := range p.Pieces() {
		fmt.Println(square, standing)
	}
	// Output:
	// 8 R . . . k . . .
	// 7 . . . . . . . .
	// 6 . . . . . . . .
	// 5 . . . . . . . .
	// 4 . . . . . . . .
	// 3 . . . . . . . .
	// 2 . . . . . . . .
	// 1 . . . . K . . .
	//   a b c d e f g h
	// Black to move, in check
	// e1 white king
	// a8 white rook
	// e8 black king
}
