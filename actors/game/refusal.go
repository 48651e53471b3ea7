package game

import (
	"errors"
	"fmt"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
)

// Refusal says why a game does not allow something.
type Refusal struct {
	Reason  string // for programs, such as "BLOCKED"
	Message string // for people

	// Only an illegal move has these.
	By      string         // who refused it: a square, or the coordinator
	Squares board.Bitboard // the squares to blame
	Choices []board.Move   // what an unclear move could mean
}

func (r *Refusal) Error() string { return r.Message }

// UnreadableMove is the reason for refusing a text that is no move.
const UnreadableMove = "UNREADABLE_MOVE"

const coordinator = "coordinator"

func refuse(reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func refusedBy(actor string, rule board.Rule, blamed board.Bitboard, format string, args ...any) *Refusal {
	return &Refusal{Reason: string(rule), Message: fmt.Sprintf(format, args...), By: actor, Squares: blamed}
}

// refuseMove turns package board's reason against a move into a refusal.
func refuseMove(err error) *Refusal {
	illegal, ok := errors.AsType[*board.IllegalMoveError](err)
	if !ok {
		return refuse(UnreadableMove, "%v", err)
	}
	refusal := refusedBy(coordinator, illegal.Rule, illegal.Squares, "%v", err)
	refusal.Choices = illegal.Choices
	return refusal
}

func squareSaidNo(intent board.Intent, moving piece.Piece) *Refusal {
	from, both := intent.From, board.BitboardOf(intent.From, intent.To)
	switch {
	case moving == piece.Blank:
		return refusedBy(from.String(), board.NoPiece, board.BitboardOf(from), "there is no piece on %v", from)
	case intent.Castle:
		return refusedBy(from.String(), board.CannotReach, both, "a %v cannot castle from %v to %v", moving.Kind(), from, intent.To)
	default:
		return refusedBy(from.String(), board.CannotReach, both, "a %v cannot go from %v to %v", moving.Kind(), from, intent.To)
	}
}

// SquareNames returns the name of each square in a set.
func SquareNames(squares board.Bitboard) (names []string) {
	for s := range squares.Squares() {
		names = append(names, s.String())
	}
	return names
}

// ListSquares names a few squares in a message, or counts many.
func ListSquares(squares board.Bitboard) string {
	if squares.Count() > 8 {
		return fmt.Sprintf("%d squares", squares.Count())
	}
	return strings.Join(SquareNames(squares), ", ")
}
