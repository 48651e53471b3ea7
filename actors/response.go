package actors

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// response is the answer to a request that caused an event. It depends on
// nothing else, which is why a repeat can get the same one.
func response(request proto.Message, event *boarddv1.GameEvent) proto.Message {
	switch request.(type) {
	case *boarddv1.MakeMoveRequest:
		return &boarddv1.MakeMoveResponse{Game: event.Game, Effect: event.Effect}
	case *boarddv1.MoveToRequest:
		return &boarddv1.MoveToResponse{Game: event.Game, Effect: event.Effect}
	case *boarddv1.UndoRequest:
		return &boarddv1.UndoResponse{Game: event.Game}
	case *boarddv1.RedoRequest:
		return &boarddv1.RedoResponse{Game: event.Game}
	case *boarddv1.ResignRequest:
		return &boarddv1.ResignResponse{Game: event.Game}
	case *boarddv1.ClaimDrawRequest:
		return &boarddv1.ClaimDrawResponse{Game: event.Game}
	case *boarddv1.ReplaceRequest:
		return &boarddv1.ReplaceResponse{Game: event.Game}
	case *boarddv1.OfferDrawRequest:
		return &boarddv1.OfferDrawResponse{Game: event.Game}
	case *boarddv1.AnswerDrawRequest:
		return &boarddv1.AnswerDrawResponse{Game: event.Game}
	case *boarddv1.OfferTakebackRequest:
		return &boarddv1.OfferTakebackResponse{Game: event.Game}
	case *boarddv1.AnswerTakebackRequest:
		return &boarddv1.AnswerTakebackResponse{Game: event.Game}
	case *boarddv1.AbortGameRequest:
		return &boarddv1.AbortGameResponse{Game: event.Game}
	case *boarddv1.AdjudicateGameRequest:
		return &boarddv1.AdjudicateGameResponse{Game: event.Game}
	case *actorv1.PlayScore:
		return event.Game
	default:
		panic(fmt.Sprintf("a %T changes a game but has no response", request))
	}
}
