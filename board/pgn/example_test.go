package pgn_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
)

func ExampleReader_Next() {
	reader := pgn.NewReader(strings.NewReader(`[White "Ann"] 1. Bc4 *
[White "Bob"] 1. f3 e5 2. g4?? Qh4# 0-1`))
	for {
		game, err := reader.Next()
		var bad *pgn.Error
		switch {
		case errors.Is(err, io.EOF):
			return
		case errors.As(err, &bad):
			fmt.Println(bad.Tags.Get("White"), bad)
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Println(game.Tags.Get("White"), game.Result, game.Final().FEN())
		}
	}
	// Output:
	// Ann line 1, game 1: 1. Bc4: the bishop on f1 is blocked by the pawn on e2
	// Bob 0-1 rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3
}

func ExampleWrite() {
	game := &pgn.Game{Start: board.StartPosition(), Result: "1-0"}
	game.Tags.Set("White", `Ann "the Rook" Lee`)
	game.Tags.Set("Termination", "time forfeit")
	move, err := game.Start.ParseMove("g1f3")
	if err != nil {
		log.Fatal(err)
	}
	game.Moves = append(game.Moves, pgn.Ply{Move: move, After: []string{"[%clk 0:01:02]"}})
	if err := pgn.Write(os.Stdout, game); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [Event "?"]
	// [Site "?"]
	// [Date "????.??.??"]
	// [Round "?"]
	// [White "Ann \"the Rook\" Lee"]
	// [Black "?"]
	// [Result "1-0"]
	// [Termination "time forfeit"]
	//
	// 1. Nf3 {[%clk 0:01:02]} 1-0
}
