package puzzles

import (
	"cmp"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/actors/workbench/chess"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file has what the puzzles about chess share.

const whatAnOrderIs = "An order is a message that changes a square: `moveto` or `replace`."

// The checks. One that only asked for a whole board would pass a fix that refuses every move.
const (
	movesAreMade  = "Each move is made once, and the board is whole"
	answerIsTrue  = "The client is told the truth, and the board is whole"
	nobodyCrashes = "No square crashes"
)

func madeOnce(b *workbench.Bench, game chess.Outcome) {
	b.AtRest(movesAreMade, func() error { return cmp.Or(game.Guarantees(), game.AllMade()) })
}

func toldTheTruth(b *workbench.Bench, game chess.Outcome) { b.AtRest(answerIsTrue, game.Guarantees) }

// limitRestarts is broken in the very step of a restart too many. The move must still be made, or a fix could do nothing at all.
func limitRestarts(name string, most int) func(*workbench.Bench, chess.Outcome) {
	return func(b *workbench.Bench, game chess.Outcome) {
		b.Always(name, func() error { return game.Restarts(most) })
		madeOnce(b, game)
	}
}

// labGame moves pieces on a lab board, which takes the fewest messages. Each two squares are a move.
func labGame(placement string, squares ...piece.Square) chess.Game {
	game := chess.Game{Creation: &boarddv1.CreateGameRequest{Lab: true, Fen: placement}, Checks: madeOnce}
	for i := 0; i < len(squares); i += 2 {
		game.Calls = append(game.Calls, coordinator.MoveTo{Intent: board.Intent{From: squares[i], To: squares[i+1]}})
	}
	return game
}

func bishopToF4() chess.Game { return labGame("8/8/8/8/8/8/8/2B5", piece.C1, piece.F4) }

// chessVersions is [versionsOf] for a game in which the shown function becomes a tamper.
func chessVersions[F any](name string, game chess.Game, faults chess.Faults, tamper func(F) chess.Tamper) func(F) Version {
	return versionsOf(name, func(literal F) (workbench.Program, error) {
		tampered := game
		tampered.Faults, tampered.Tamper = &faults, tamper(literal)
		return tampered.Program()
	})
}
