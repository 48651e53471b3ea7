// Package bench loads a server with games, and measures what it takes.
package bench

import (
	"math/rand/v2"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
)

// Script is a game to play, with its moves in SAN.
type Script struct {
	FEN      string
	Chess960 bool
	Moves    []string
}

// Seeded returns a game of random legal moves, which is shorter than plies only if it ends in mate or stalemate.
func Seeded(seed uint64, plies int) Script {
	random, position := rand.New(rand.NewPCG(seed, 0)), board.StartPosition()
	script := Script{FEN: position.FEN()}
	for moves := position.Moves(); len(moves) > 0 && len(script.Moves) < plies; moves = position.AppendMoves(moves[:0]) {
		m := moves[random.IntN(len(moves))]
		script.Moves = append(script.Moves, position.SAN(m))
		position.Make(m)
	}
	return script
}

// FromPGN returns a game's main line, up to any null move, which live play does not have.
func FromPGN(game *pgn.Game) Script {
	position := game.Start
	script := Script{FEN: position.FEN(), Chess960: position.IsChess960()}
	for _, ply := range game.Moves {
		if ply.Move == (board.Move{}) {
			break
		}
		script.Moves = append(script.Moves, position.SAN(ply.Move))
		position.Make(ply.Move)
	}
	return script
}
