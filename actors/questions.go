package actors

import (
	"errors"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A caller's questions to one square go through the coordinator, so that they
// wait their turn and never see half a move.

func (c *coordinator) whatAmI(request *boarddv1.WhatAmIRequest) error {
	s, err := parseSquare("square", request.Square)
	if err != nil {
		return err
	}
	stamp := c.await(board.BitboardOf(s), func() error {
		iAm := c.exchange.reports[0].(*actorv1.IAm)
		if piece.Piece(iAm.Piece) != c.ledger.mirror.At(s) {
			return disagreement(board.BitboardOf(s))
		}
		response := &boarddv1.WhatAmIResponse{Xtra: iAm.Xtra, History: viewHistory(iAm.History)}
		response.Kind, response.Color = viewPiece(piece.Piece(iAm.Piece))
		return c.answer(response, nil)
	})
	c.tell(s, &actorv1.WhatAmI{Stamp: stamp, ReplyTo: uint32(coordinatorAddress), Xtra: request.Xtra})
	return nil
}

func (c *coordinator) testMove(request *boarddv1.TestMoveRequest) error {
	return c.question(request, false, request.Xtra, func(r *boarddv1.TestMoveResponse) error { return c.answer(r, nil) })
}

func (c *coordinator) testCapture(request *boarddv1.TestCaptureRequest) error {
	return c.question(request, true, request.Xtra, func(r *boarddv1.TestMoveResponse) error {
		return c.answer(&boarddv1.TestCaptureResponse{
			Yes: r.Yes, Traversed: r.Traversed, Xtra: r.Xtra, Kind: r.Kind, Color: r.Color, Objection: r.Objection,
		}, nil)
	})
}

func (c *coordinator) question(request route, capture bool, xtra string, then func(*boarddv1.TestMoveResponse) error) error {
	intent, err := parseIntent(request, boarddv1.Kind_KIND_NONE)
	if err != nil {
		return err
	}
	return c.test(intent, capture, xtra, func(verdict *actorv1.Verdict) error {
		response := &boarddv1.TestMoveResponse{Yes: verdict.Yes, Xtra: verdict.Xtra}
		response.Kind, response.Color = viewPiece(piece.Piece(verdict.Piece))
		for _, s := range verdict.Traversed {
			response.Traversed = append(response.Traversed, piece.Square(s).String())
		}
		if verdict.Yes {
			response.Objection = c.ledger.objection(intent)
		}
		return then(response)
	})
}

// objection says why the referee would refuse a move, if it would.
func (l *ledger) objection(intent board.Intent) *boarddv1.Objection {
	_, err := l.judge(intent)
	if refused := new(Error); errors.As(err, &refused) && refused.Reason != string(board.PromotionRequired) {
		return &boarddv1.Objection{Reason: refused.Reason, Message: refused.Message}
	}
	return nil
}
