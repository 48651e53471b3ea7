package chess

import (
	"fmt"
	"reflect"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/inspect"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Describe words boardd's messages as its traces do, for [workbench.Bench.Describe].
func Describe(l workbench.Letter, m *workbench.Message) {
	if addresses[l.To] == coordinator.Client {
		describeToClient(l, m)
		return
	}
	switch message := l.Message.(type) {
	case actor.SystemMessage, workbench.Replaced:
		m.Name = ""
	case *coordinator.Call:
		m.Name, m.Detail = "call", describeRequest(message.Request)
	case *actor.ReceiveTimeout:
		*m = workbench.Message{Sender: coordinator.Name(coordinator.Supervisor), Receiver: l.To, Name: "deadline"}
	default:
		words := inspect.Describe(delivery.Parcel{Message: message})
		m.Name, m.Detail, m.Stamp = words.Name, words.Detail, words.Stamp
		if carrier, ok := message.(interface{ GetPiece() uint32 }); ok {
			m.Icon = icon(carrier.GetPiece())
		} else if changed, ok := message.(*actorv1.Changed); ok {
			m.Icon = icon(changed.After)
		}
	}
}

// describeToClient leaves out what the client hears only as the game's observer.
func describeToClient(l workbench.Letter, m *workbench.Message) {
	switch message := l.Message.(type) {
	case *coordinator.Reply:
		m.Name, m.Detail = "answer", "ok"
		if message.Err != nil {
			m.Detail = message.Err.Error()
		}
	case *actor.ReceiveTimeout:
		*m = workbench.Message{Sender: l.To, Receiver: l.To, Name: "timer", Detail: "for an audit, once all else is done"}
	default:
		m.Name = ""
	}
}

func icon(p uint32) string {
	if piece.Piece(p) == piece.Blank {
		return ""
	}
	return string(piece.Piece(p).Letter())
}

// describeRequest words a request as traces word the RPC that asks for the same.
func describeRequest(request any) string {
	if isAudit(request) {
		return "Audit"
	}
	switch r := request.(type) {
	case coordinator.MakeMove:
		return inspect.Describe(delivery.Parcel{Message: &api.Call{Request: &boarddv1.MakeMoveRequest{Move: r.Move}}}).Detail
	case coordinator.MoveTo:
		return fmt.Sprint("MoveTo ", r.From, " ", r.To)
	case coordinator.TestMove:
		return fmt.Sprint("TestMove ", r.From, " ", r.To)
	case coordinator.WhatAmI:
		return fmt.Sprint("WhatAmI ", r.Square)
	case coordinator.Put:
		return fmt.Sprint("Replace ", r.Square)
	case coordinator.Undo:
		return "Undo " + game.CountPlies(r.Plies)
	case *api.Call:
		return inspect.Describe(delivery.Parcel{Message: r}).Detail
	default:
		return reflect.TypeOf(r).Name()
	}
}
