package coordinator

import (
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// These changes have no move, so the coordinator itself tells the squares what
// to hold. Their reports are verified and appended in move.go, as a move's are.

// Undo takes back some plies.
type Undo struct{ Plies uint32 }

func (s *step) undo(r Undo) error {
	changed, err := s.draft.Undo(r.Plies)
	if err != nil {
		return err
	}
	s.replace(changed)
	return nil
}

// Put puts a piece on a square of a lab board.
type Put struct {
	Square piece.Square
	Piece  piece.Piece
}

func (s *step) put(r Put) error {
	err := s.draft.Put(r.Square, r.Piece)
	if err != nil {
		return err
	}
	s.replace(board.BitboardOf(r.Square))
	return nil
}

// replace sends some squares the message Replace, with what they hold in the draft.
func (s *step) replace(squares board.Bitboard) {
	if squares == 0 {
		s.commit() // There is no report to wait for.
		return
	}
	stamp := s.awaitChanges(Replacing, squares)
	for at := range squares.Squares() {
		s.send(square.Address(at), &actorv1.Replace{Stamp: stamp, Piece: uint32(s.draft.Mirror().At(at)), History: s.draft.History(at)})
	}
}
