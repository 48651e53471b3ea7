package coordinator

import (
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// lift takes a castling king and rook off the board. Neither is placed until both
// are up, since in Chess960 each may be going to the other's square.
func (s *step) lift() {
	legs := s.draft.LastAction().Legs()
	var origins board.Bitboard
	for _, leg := range legs {
		origins.Set(leg.From)
	}
	stamp := s.awaitChanges(Lifting, origins)
	for _, leg := range legs {
		s.send(square.Address(leg.From), &actorv1.MoveTo{Stamp: stamp, To: uint32(leg.To), Castle: true, Lift: true})
	}
}

// onLifted takes the report of a square that has become blank. The report has the
// history of the lifted piece, which the draft already holds on that piece's target.
func (s *step) onLifted(report *actorv1.Changed) error {
	var target piece.Square
	for i, leg := range s.draft.LastAction().Legs() {
		if uint32(leg.From) == report.Square {
			s.lifted[i] = report
			target = leg.To
		}
	}
	err := s.verify(report, target)
	if err == nil && s.owed == 0 {
		s.place()
	}
	return err
}

// place hands the lifted pieces, as their squares reported them, to their targets.
func (s *step) place() {
	legs := s.draft.LastAction().Legs()
	var targets board.Bitboard
	for _, leg := range legs {
		targets.Set(leg.To)
	}
	stamp := s.awaitChanges(Placing, targets)
	for i, leg := range legs {
		s.send(square.Address(leg.To), &actorv1.Replace{Stamp: stamp, Piece: s.lifted[i].Before, History: s.lifted[i].History})
	}
}
