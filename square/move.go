package square

import (
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// beginMove asks the target what it holds. It must not wait for the answer,
// which comes as a message like any other, so it remembers the order.
func (s *State) beginMove(order *actorv1.MoveTo, out []Letter) ([]Letter, error) {
	to := piece.Square(order.To)
	if s.piece == piece.Blank {
		return out, s.badOrder(CannotMoveTo, "it holds no piece")
	}
	if order.Lift || to == s.at {
		// There is nobody to ask. The coordinator will place a lifted piece,
		// and travel refuses a move to the square itself.
		history, err := s.travel(order, piece.Blank)
		if err != nil {
			return out, err
		}
		return append(out, s.become(piece.Blank, nil, history)), nil
	}
	if order.EnPassant {
		to = piece.At(to.File(), s.at.Rank())
	}
	s.order = order
	return append(out, Letter{Address(to), &actorv1.WhatAmI{Stamp: s.stamp, ReplyTo: uint32(s.at)}}), nil
}

// finishMove hands the piece to its target and becomes blank.
func (s *State) finishMove(met *actorv1.IAm, out []Letter) ([]Letter, error) {
	order, arriving := s.order, s.piece
	history, err := s.travel(order, piece.Piece(met.Piece))
	if err != nil {
		return out, err
	}
	if order.Promotion != 0 {
		arriving = piece.Of(s.piece.Color(), piece.Kind(order.Promotion))
	}
	out = append(out, Letter{Address(order.To), &actorv1.Replace{Stamp: s.stamp, Piece: uint32(arriving), History: history}})
	if order.EnPassant {
		out = append(out, Letter{Address(met.Square), &actorv1.Replace{Stamp: s.stamp}})
	}
	return append(out, s.become(piece.Blank, nil, nil)), nil
}

// travel runs the closure that fits what the piece meets, and returns the
// piece's history with this move added.
func (s *State) travel(order *actorv1.MoveTo, met piece.Piece) (*actorv1.History, error) {
	to, closure, verb := piece.Square(order.To), s.closures.Move, "move to"
	if met != piece.Blank {
		if met.Color() == s.piece.Color() {
			return nil, s.badOrder(CapturingSameTeam, "its %v cannot capture the %v on %v", s.piece, met, to)
		}
		closure, verb = s.closures.Capture, "capture on"
	}
	if _, yes := closure(s.at, to, context(order.Castle)); !yes || to == s.at {
		return nil, s.badOrder(CannotMoveTo, "its %v cannot %s %v", s.piece, verb, to)
	}
	promotes := s.piece.Kind() == piece.Pawn && to.Rank() == s.piece.Color().Other().HomeRank()
	if kind := piece.Kind(order.Promotion); kind != piece.None && (!promotes || !kind.IsPromotion()) {
		return nil, s.badOrder(CannotMoveTo, "its %v cannot become a %v on %v", s.piece, kind, to)
	}
	return &actorv1.History{From: uint32(s.at), To: order.To, Captured: uint32(met), Earlier: s.history}, nil
}
