// Package square is one square of the board, as an actor.
//
// A square knows its own piece, that piece's two closures and its history, and
// nothing else: not its neighbours, not whose turn it is. All it does is in
// [State.Step], a pure function from a state and a message to a state and
// messages. Package actors/plain runs that function in an actor.
//
// A closure is a function that says whether a piece can go from one square to
// another, and which squares it passes. One is for moving, and one for capturing.
// A history is the list of the moves that the piece has made. The coordinator is the
// actor that knows the whole board. The messages are in proto/boardd/actor/v1/messages.proto.
//
// Each message has a stamp, which is a number that the coordinator raises for each round
// of messages. Messages may be lost, late or repeated, so a square keeps three rules:
//
//   - it ignores a message whose stamp is lower than one it has seen;
//   - it changes at most once under one stamp;
//   - when it is new, it ignores all messages until the coordinator has synced it.
//     A sync is a Replace with the field Seat set, and says what the square should hold.
//
// An order that it cannot obey is not an answer but a crash: see [BadOrder].
package square

import (
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// Address is where a message goes: a square's number, or Coordinator.
type Address = int

// Coordinator is the address of the game's coordinator.
const Coordinator Address = 64

// Letter is a message on its way out.
type Letter struct {
	To      Address
	Message any
}

// State is all that a square knows.
type State struct {
	closures piece.Closures
	history  *actorv1.History
	stamp    *actorv1.Stamp  // the highest seen
	order    *actorv1.MoveTo // a move that waits to hear what stands on its target
	at       piece.Square
	piece    piece.Piece
	synced   bool
	changed  bool // under this stamp
}

// New returns a square that is not yet synced.
func New(at piece.Square) State { return State{at: at, closures: piece.Blank.Closures()} }

// Stamp returns the highest stamp that the square has seen, or nil.
func (s State) Stamp() *actorv1.Stamp { return s.stamp }

// Order returns the move that waits to hear what stands on its target, or nil.
func (s State) Order() *actorv1.MoveTo { return s.order }

// Step handles one message. It returns the next state, and out with the
// letters to send appended. The error is [ErrDone] or a [*BadOrder].
func (s State) Step(message any, out []Letter) (State, []Letter, error) {
	objection := s.admit(message)
	if objection != "" {
		return s, out, nil
	}
	var err error
	switch m := message.(type) {
	case *actorv1.TestMove:
		out = append(out, s.test(s.closures.Move, m.To, m.Castle, m.Xtra))
	case *actorv1.TestCapture:
		out = append(out, s.test(s.closures.Capture, m.To, m.Castle, m.Xtra))
	case *actorv1.WhatAmI:
		out = append(out, Letter{Address(m.ReplyTo), &actorv1.IAm{
			Stamp: s.stamp, Square: uint32(s.at), Piece: uint32(s.piece), History: s.history, Xtra: m.Xtra,
		}})
	case *actorv1.Replace:
		out = append(out, s.become(piece.Piece(m.Piece), m.History, m.History))
	case *actorv1.MoveTo:
		out, err = s.beginMove(m, out)
	case *actorv1.IAm:
		out, err = s.finishMove(m, out)
	case *actorv1.Done:
		err = ErrDone
	default:
		err = s.badOrder(UnknownMessage, "it does not know the message %s", nameOf(m))
	}
	return s, out, err
}

// test answers from the piece's geometry alone.
func (s *State) test(closure piece.Closure, to uint32, castle bool, xtra string) Letter {
	passed, yes := closure(s.at, piece.Square(to), context(castle))
	traversed := make([]byte, passed.Len())
	for i := range traversed {
		traversed[i] = byte(passed.At(i))
	}
	return Letter{Coordinator, &actorv1.Verdict{
		Stamp: s.stamp, Square: uint32(s.at), To: to, Piece: uint32(s.piece), Yes: yes, Traversed: traversed, Xtra: xtra,
	}}
}

// become takes a piece, with the closures that go with it, and reports the change.
// The reported history is the new one, except when a piece is lifted for castling.
func (s *State) become(p piece.Piece, history, reported *actorv1.History) Letter {
	report := &actorv1.Changed{
		Stamp: s.stamp, Square: uint32(s.at), Before: uint32(s.piece), After: uint32(p), History: reported,
	}
	s.piece, s.closures, s.history = p, p.Closures(), history
	s.order, s.synced, s.changed = nil, true, true
	return Letter{Coordinator, report}
}

func context(castle bool) piece.Context {
	if castle {
		return piece.Castling
	}
	return piece.Ordinary
}
