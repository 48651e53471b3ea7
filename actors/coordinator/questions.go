package coordinator

import (
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// These requests store nothing. They go through the coordinator all the same,
// so that they wait their turn, and never see half a move.

// GetGame asks for the journal's last [*Entry].
type GetGame struct{}

// WhatAmI has the coordinator send a square the message of that name. The result is the square's [*actorv1.IAm].
type WhatAmI struct {
	Square piece.Square
	Xtra   string
}

func (s *step) askWhatAmI(r WhatAmI) {
	stamp := s.await(Asking, board.BitboardOf(r.Square))
	s.send(square.Address(r.Square), &actorv1.WhatAmI{Stamp: stamp, ReplyTo: uint32(Self), Xtra: r.Xtra})
}

// TestMove takes only the first two parts of a move. The result is a [Tested].
type TestMove struct {
	board.Intent
	Capture bool
	Xtra    string
}

// Tested is what the origin and the mirror say about a move.
type Tested struct {
	Verdict *actorv1.Verdict
	Refusal error // nil if the move could be made
}

func (s *step) onIAm(iAm *actorv1.IAm) error {
	at := piece.Square(iAm.Square)
	if piece.Piece(iAm.Piece) != s.draft.Mirror().At(at) || !game.SameHistory(iAm.History, s.draft.History(at)) {
		return disagreement(board.BitboardOf(at))
	}
	s.reply(iAm, nil)
	return nil
}
