package coordinator

import (
	"fmt"
	"math"

	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// audit compares three accounts of the game: the squares', the coordinator's
// and the journal's. It reports differences and mends none.
func (s *step) audit() {
	stamp := s.await(Auditing, state.AllSquares)
	for at := range state.AllSquares.Squares() {
		s.send(Address(at), &actorv1.WhatAmI{Stamp: stamp, ReplyTo: uint32(Self)})
	}
}

func (s *step) onAudited(iAm *actorv1.IAm) {
	at := piece.Square(iAm.Square)
	s.reported = s.reported.Xor(board.QuadOf(at, piece.Piece(iAm.Piece)))
	if !state.SameHistory(iAm.History, s.game.History(at)) {
		s.otherPast.Set(at)
	}
	if s.owed == 0 {
		s.send(Journal, &Read{s.awaitOne(Auditing), 1, math.MaxInt})
	}
}

// answerAudit is given the game that the journal replays to, or why it does not.
func (s *step) answerAudit(stored *state.Game, damage error) error {
	own := s.game
	problems := differences(own.Mirror(), s.reported, s.otherPast, "its actor")
	if damage != nil {
		problems = append(problems, damage.Error())
	} else {
		var otherPast board.Bitboard
		for at := range state.AllSquares.Squares() {
			if !state.SameHistory(own.History(at), stored.History(at)) {
				otherPast.Set(at)
			}
		}
		problems = append(problems, differences(own.Mirror(), stored.Mirror(), otherPast, "the journal")...)
		if own.View().Version != stored.View().Version || own.FEN() != stored.FEN() {
			problems = append(problems, fmt.Sprintf("the mirror is at version %d, %s, but the journal at version %d, %s",
				own.View().Version, own.FEN(), stored.View().Version, stored.FEN()))
		}
	}
	return s.answer(&boarddv1.AuditResponse{
		Consistent: len(problems) == 0, Problems: problems, Fold: s.reported.Placement(), Mirror: own.Mirror().Placement(),
	}, nil)
}

func differences(mirror, other board.Quad, otherPast board.Bitboard, witness string) (problems []string) {
	for at := range state.AllSquares.Squares() {
		if ours, theirs := mirror.At(at), other.At(at); ours != theirs {
			problems = append(problems, fmt.Sprintf("%v is %v in the mirror, but %v by %s", at, ours, theirs, witness))
		} else if otherPast.Test(at) {
			problems = append(problems, fmt.Sprintf("%v has one history in the mirror, and another by %s", at, witness))
		}
	}
	return problems
}
