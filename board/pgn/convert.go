package pgn

import (
	"fmt"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// FromBoard returns the record of a game: its start, the moves that stand, its
// result and a Termination tag.
func FromBoard(game board.Game) *Game {
	var outcome board.Outcome
	if over, ok := game.(board.Finished); ok {
		outcome = over.Outcome()
	}
	record := &Game{Start: game.Start(), Result: outcome.Result(), Tags: Tags{{"Termination", Termination(outcome.Ending)}}}
	for _, m := range game.Moves() {
		record.Moves = append(record.Moves, Ply{Move: m})
	}
	return record
}

// Termination returns the standard's value of that tag for an ending. With 0 the game goes on.
func Termination(ending board.Ending) string {
	switch ending {
	case 0:
		return "unterminated"
	case board.Aborted:
		return "abandoned"
	case board.Timeout:
		return "time forfeit"
	case board.Adjudication:
		return "adjudication"
	default:
		return "normal"
	}
}

// Board plays the main line, and ends the game with the result of [Game.Outcome].
// Automatic draws do not stop the recorded moves, but hold for any new ones.
//
// An ending that the position does not bear out becomes an adjudication. So does
// a result such as 0-0.
func (g *Game) Board() (board.Game, error) {
	game := board.GameFrom(g.start(), board.Rules{PlayOn: true})
	for i, ply := range g.Moves {
		if i == len(g.Moves)-1 && g.Result == drawn {
			game = board.WithRules(game, board.Rules{}) // the last move may bring the draw about
		}
		position := game.Position()
		open, ok := game.(board.Unfinished)
		var err error
		switch {
		case !ok:
			err = fmt.Errorf("the game has ended by %v", game.(board.Finished).Outcome().Ending)
		case ply.Move == board.Move{}:
			game, err = open.Pass()
		default:
			game, _, err = open.Play(ply.Move)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %v: %w", moveNumber(&position), ply.Move, err)
		}
	}
	return conclude(board.WithRules(game, board.Rules{}), g.Outcome()), nil
}

func conclude(game board.Game, outcome Outcome) board.Game {
	winner, won := piece.White, outcome.Result == whiteWins || outcome.Result == blackWins
	if outcome.Result == blackWins {
		winner = piece.Black
	}
	over, _ := game.(board.Finished)
	if open, ok := game.(board.Unfinished); ok {
		over = open.Adjudicate(winner, won)
		switch outcome.Ending {
		case 0:
			return game
		case board.Resignation:
			over = open.Resign(winner.Other())
		case board.Agreement:
			over = open.AgreeDraw()
		case board.Timeout:
			if over = open.TimeOut(winner.Other()); !won {
				over = open.TimeOut(open.Position().Turn())
			}
		default:
			if claimed, err := open.ClaimDraw(outcome.Ending); err == nil {
				over = claimed
			}
		}
	}
	switch outcome.Result {
	case over.Outcome().Result():
		return over
	case bothLose, "1/2-0":
		return over.Penalize(piece.White, outcome.Result != bothLose)
	case "0-1/2":
		return over.Penalize(piece.Black, true)
	default:
		return over.Overrule(winner, won)
	}
}
