package hosting

import (
	"fmt"
	"math"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// An audit compares three accounts of the game: the squares', the coordinator's
// and the journal's. It reports differences and mends none.

// Survey is the squares' account, which is folded from their answers to [AskAll].
type Survey struct {
	held      board.Quad
	otherPast board.Bitboard // squares whose history differs from the coordinator's
}

type audit struct {
	Survey
	surveyed bool // All 64 have answered.
}

// AskAll is the request that has a coordinator ask each square what it holds.
var AskAll = coordinator.Relay{Squares: game.AllSquares, Message: whatAmI{}}

// AuditXtra marks the questions of [AskAll], and so their answers too.
const AuditXtra = "audit"

type whatAmI struct{}

func (whatAmI) WithStamp(stamp *actorv1.Stamp) any {
	return &actorv1.WhatAmI{Stamp: stamp, ReplyTo: uint32(coordinator.Self), Xtra: AuditXtra}
}

// Add folds in one answer. It is given the coordinator's committed game.
func (a *Survey) Add(iAm *actorv1.IAm, own *game.Game) {
	at := piece.Square(iAm.Square)
	a.held = a.held.With(at, piece.Piece(iAm.Piece))
	if !game.SameHistory(iAm.History, own.History(at)) {
		a.otherPast.Set(at)
	}
}

// Problems says where the squares differ from the coordinator, once all have answered.
func (a *Survey) Problems(mirror board.Quad) []string {
	return differences(mirror, a.held, a.otherPast, "its actor")
}

func (s *step) readForAudit() {
	s.give(coordinator.Relay{Message: Read{From: 1, Limit: math.MaxInt}}, nil)
}

// answerAudit is given the game that the journal replays to, or why it does not.
func (s *step) answerAudit(stored *state.Game, damage error) {
	own := s.game
	problems := s.audit.Problems(own.Core.Mirror())
	if damage != nil {
		problems = append(problems, damage.Error())
	} else {
		var otherPast board.Bitboard
		for at := range game.AllSquares.Squares() {
			if !game.SameHistory(own.Core.History(at), stored.Core.History(at)) {
				otherPast.Set(at)
			}
		}
		problems = append(problems, differences(own.Core.Mirror(), stored.Core.Mirror(), otherPast, "the journal")...)
		if own.View().Version != stored.View().Version || view.FEN(own.Core) != view.FEN(stored.Core) {
			problems = append(problems, fmt.Sprintf("the mirror is at version %d, %s, but the journal at version %d, %s",
				own.View().Version, view.FEN(own.Core), stored.View().Version, view.FEN(stored.Core)))
		}
	}
	s.reply(&boarddv1.AuditResponse{
		Consistent: len(problems) == 0, Problems: problems, Fold: s.audit.held.Placement(), Mirror: own.Core.Mirror().Placement(),
	}, nil)
}

func differences(mirror, other board.Quad, otherPast board.Bitboard, witness string) (problems []string) {
	for at := range game.AllSquares.Squares() {
		if ours, theirs := mirror.At(at), other.At(at); ours != theirs {
			problems = append(problems, fmt.Sprintf("%v is %v according to the mirror, but %v according to %s", at, ours, theirs, witness))
		} else if otherPast.Test(at) {
			problems = append(problems, fmt.Sprintf("%v has one history according to the mirror, and another according to %s", at, witness))
		}
	}
	return problems
}
