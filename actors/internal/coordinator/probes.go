package coordinator

import (
	"strings"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

// probe passes on a caller's message to the squares. It goes through the
// coordinator so that it waits its turn, and never sees half a move.
func (s *step) probe() error {
	switch request := s.call.Request.(type) {
	case *boarddv1.WhatAmIRequest:
		at, err := api.ParseSquare("square", request.Square)
		if err == nil {
			s.send(Address(at), &actorv1.WhatAmI{Stamp: s.await(Asking, board.BitboardOf(at)), ReplyTo: uint32(Self), Xtra: request.Xtra})
		}
		return err
	case *boarddv1.TestMoveRequest:
		return s.ask(request, false, request.Xtra)
	case *boarddv1.TestCaptureRequest:
		return s.ask(request, true, request.Xtra)
	case *boarddv1.DoneRequest:
		at, err := s.labSquare(request.Square)
		if err == nil {
			s.send(Address(at), &actorv1.Done{Stamp: s.await(Stopping, board.BitboardOf(at))})
		}
		return err
	case *boarddv1.SendUnknownRequest:
		at, err := s.labSquare(request.Square)
		if err == nil {
			err = api.CheckToken("name", request.Name)
		}
		if err == nil {
			s.send(Address(at), &actorv1.Unknown{Stamp: s.await(Asking, board.BitboardOf(at)), Name: request.Name})
		}
		return err
	case *boarddv1.AuditRequest:
		s.audit()
		return nil
	default:
		return api.UnknownRequest(request)
	}
}

func (s *step) labSquare(text string) (piece.Square, error) {
	if err := s.game.CheckLab(); err != nil {
		return 0, err
	}
	return api.ParseSquare("square", text)
}

func (s *step) onIAm(iAm *actorv1.IAm) error {
	if s.phase == Auditing {
		s.onAudited(iAm)
		return nil
	}
	at := piece.Square(iAm.Square)
	if piece.Piece(iAm.Piece) != s.game.Mirror().At(at) || !state.SameHistory(iAm.History, s.game.History(at)) {
		return disagreement(board.BitboardOf(at))
	}
	response := &boarddv1.WhatAmIResponse{Xtra: iAm.Xtra, History: state.ViewHistory(iAm.History)}
	response.Kind, response.Color = state.ViewPiece(piece.Piece(iAm.Piece))
	return s.answer(response, nil)
}

func (s *step) ask(route api.Route, capture bool, xtra string) error {
	intent, err := api.ParseIntent(route, boarddv1.Kind_KIND_NONE)
	if err == nil {
		s.test(Asking, intent, capture, xtra)
	}
	return err
}

// answerTest gives a caller a square's verdict, with the referee's objection to a yes.
func (s *step) answerTest(verdict *actorv1.Verdict) error {
	r := &boarddv1.TestMoveResponse{Yes: verdict.Yes, Xtra: verdict.Xtra}
	r.Kind, r.Color = state.ViewPiece(piece.Piece(verdict.Piece))
	for _, passed := range verdict.Traversed {
		r.Traversed = append(r.Traversed, piece.Square(passed).String())
	}
	if verdict.Yes {
		var err error
		if r.Objection, err = s.game.Objection(s.intent, verdict); err != nil {
			return disagreement(board.BitboardOf(s.intent.From))
		}
	}
	if _, capture := s.call.Request.(*boarddv1.TestCaptureRequest); capture {
		return s.answer(&boarddv1.TestCaptureResponse{
			Yes: r.Yes, Traversed: r.Traversed, Xtra: r.Xtra, Kind: r.Kind, Color: r.Color, Objection: r.Objection,
		}, nil)
	}
	return s.answer(r, nil)
}

// intended reports whether the call itself has ended a square: it sent done,
// or on a lab board a bad order. Trying again would only end the next one.
func (s *State) intended(m *Restarted) bool {
	return s.phase == Stopping || (m.BadOrder != nil && s.game.IsLab() && s.isCurrent(m.BadOrder.Stamp))
}

// answerExit takes the end of a square as the call's answer.
func (s *step) answerExit(m *Restarted) error {
	if s.phase == Stopping {
		s.stamp, s.owed = nil, 0
		return s.answer(&boarddv1.DoneResponse{}, nil)
	}
	bad, refuse := m.BadOrder, api.NotNow
	if bad.Reason == square.UnknownMessage {
		refuse = api.Invalid
	}
	return refuse(strings.ToUpper(bad.Reason), "%v crashed with %v; the supervisor has restarted it", bad.Square, bad).
		With("refused_by", bad.Square.String())
}
