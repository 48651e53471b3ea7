package coordinator

import (
	"fmt"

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

// WhatAmI asks a square what it holds. The result is the square's [*actorv1.IAm].
type WhatAmI struct {
	Square piece.Square
	Xtra   string
}

func (s *step) askWhatAmI(r WhatAmI) {
	stamp := s.await(Asking, board.BitboardOf(r.Square))
	s.send(square.Address(r.Square), &actorv1.WhatAmI{Stamp: stamp, ReplyTo: uint32(Self), Xtra: r.Xtra})
}

// TestMove takes only the first two steps of a move. The result is a [Tested].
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

// Relay sends a message of the client's own to some squares, or with no squares to
// the journal. The coordinator checks no answer, but passes each on to the client before the reply.
type Relay struct {
	Squares board.Bitboard
	Message interface{ WithStamp(*actorv1.Stamp) any }
	Stops   bool // The message is done, so the end of its square is the answer.
}

func (s *step) relay(r Relay) {
	message := r.Message.WithStamp(s.await(Asking, r.Squares))
	if r.Squares == 0 {
		s.send(Journal, message)
	}
	for at := range r.Squares.Squares() {
		s.send(square.Address(at), message)
	}
}

func (s *step) onQuestionAnswered(answer stamped) error {
	if _, relays := s.call.Request.(Relay); relays {
		s.send(Client, answer)
		if s.owed == 0 {
			s.reply(nil, nil)
		}
		return nil
	}
	iAm := answer.(*actorv1.IAm)
	at := piece.Square(iAm.Square)
	if piece.Piece(iAm.Piece) != s.draft.Mirror().At(at) || !game.SameHistory(iAm.History, s.draft.History(at)) {
		return disagreement(board.BitboardOf(at))
	}
	s.reply(iAm, nil)
	return nil
}

// isExpected reports whether the call itself has ended a square, by done or by a
// bad order on a lab board. Another attempt would only end the next square too.
func (s *step) isExpected(m *Restarted) bool {
	return s.isStopping() || m.BadOrder != nil && s.last.Game.IsLab() && s.IsCurrent(m.BadOrder.Stamp)
}

func (s *step) isStopping() bool {
	if s.phase != Asking {
		return false
	}
	relay, _ := s.call.Request.(Relay)
	return relay.Stops
}

func (s *step) onExpectedExit(m *Restarted) error {
	if !s.isStopping() {
		return fmt.Errorf("%v crashed with %w; the supervisor has restarted it", m.BadOrder.Square, m.BadOrder)
	}
	s.stamp = nil
	s.owed = 0
	s.reply(nil, nil)
	return nil
}
