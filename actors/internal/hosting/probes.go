package hosting

import (
	"cmp"
	"errors"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// probe gives the coordinator the order for a request that sends squares a message, and stores nothing.
func (s *step) probe() error {
	switch request := s.call.Request.(type) {
	case *boarddv1.WhatAmIRequest:
		at, err := api.ParseSquare("square", request.Square)
		if err == nil {
			s.give(coordinator.WhatAmI{Square: at, Xtra: request.Xtra}, nil)
		}
		return err
	case *boarddv1.TestMoveRequest:
		return s.test(request, false, request.Xtra)
	case *boarddv1.TestCaptureRequest:
		return s.test(request, true, request.Xtra)
	case *boarddv1.DoneRequest:
		at, err := s.labSquare(request.Square)
		if err == nil {
			s.give(coordinator.Relay{Squares: board.BitboardOf(at), Message: done{}, Stops: true}, nil)
		}
		return err
	case *boarddv1.SendUnknownRequest:
		at, err := s.labSquare(request.Square)
		if err == nil {
			err = api.CheckToken("name", request.Name)
		}
		if err == nil {
			s.give(coordinator.Relay{Squares: board.BitboardOf(at), Message: unknown{request.Name}}, nil)
		}
		return err
	case *boarddv1.AuditRequest:
		s.give(AskAll, nil)
		return nil
	default:
		return api.UnknownRequest(request)
	}
}

type (
	done    struct{}
	unknown struct{ name string }
)

func (done) WithStamp(stamp *actorv1.Stamp) any { return &actorv1.Done{Stamp: stamp} }

func (u unknown) WithStamp(stamp *actorv1.Stamp) any {
	return &actorv1.Unknown{Stamp: stamp, Name: u.name}
}

// onRelayed follows a relay to squares. A square never answers an unknown message, so it is a done or an audit.
func (s *step) onRelayed() error {
	if _, audits := s.call.Request.(*boarddv1.AuditRequest); audits {
		s.audit.surveyed = true
		return nil
	}
	return s.answer(&boarddv1.DoneResponse{}, nil)
}

func (s *step) labSquare(text string) (piece.Square, error) {
	err := s.game.CheckLab()
	if err != nil {
		return 0, err
	}
	return api.ParseSquare("square", text)
}

func (s *step) answerWhatAmI(iAm *actorv1.IAm) error {
	response := &boarddv1.WhatAmIResponse{Xtra: iAm.Xtra, History: view.History(iAm.History)}
	response.Kind, response.Color = view.Piece(piece.Piece(iAm.Piece))
	return s.answer(response, nil)
}

func (s *step) test(route api.Route, capture bool, xtra string) error {
	intent, err := api.ParseIntent(route, boarddv1.Kind_KIND_NONE)
	if err == nil {
		s.give(coordinator.TestMove{Intent: intent, Capture: capture, Xtra: xtra}, nil)
	}
	return err
}

// answerTest gives a caller a square's verdict, with the coordinator's objection to a yes.
func (s *step) answerTest(tested coordinator.Tested) error {
	verdict := tested.Verdict
	r := &boarddv1.TestMoveResponse{Yes: verdict.Yes, Xtra: verdict.Xtra}
	r.Kind, r.Color = view.Piece(piece.Piece(verdict.Piece))
	for _, passed := range verdict.Traversed {
		r.Traversed = append(r.Traversed, piece.Square(passed).String())
	}
	refusal, refused := errors.AsType[*api.Error](refusalOf(cmp.Or(s.game.CheckNotDeclared(), tested.Refusal)))
	// A test names no piece to promote to, so the lack of one is no objection.
	if verdict.Yes && refused && refusal.Reason != string(board.PromotionRequired) {
		r.Objection = &boarddv1.Objection{Reason: refusal.Reason, Message: refusal.Message}
	}
	if _, capture := s.call.Request.(*boarddv1.TestCaptureRequest); capture {
		return s.answer(&boarddv1.TestCaptureResponse{
			Yes: r.Yes, Traversed: r.Traversed, Xtra: r.Xtra, Kind: r.Kind, Color: r.Color, Objection: r.Objection,
		}, nil)
	}
	return s.answer(r, nil)
}
