// Package api says what a request is and how it is refused. It holds no state.
package api

import (
	"reflect"
	"time"

	"google.golang.org/protobuf/proto"

	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Call is one request on its way to a game. Like every message, it is not changed once sent.
type Call struct {
	ID      uint64 // rises with each call to one live game
	Request proto.Message
	Caller  Caller
	Arrived time.Duration // by the journal's uptime; a move is timed to here
	Graces  []Grace       // the journal's, as the call arrived

	// Of a change only:
	Key         string     // the idempotency key: the request id, made distinct for each side
	Fingerprint []byte     // what the request asks for
	Watermark   *Watermark // nil unless it comes from another process
}

// Watermark is where a game stood at some time before a call was sent. It keeps
// a change that was given up for lost from happening after all.
//
// A message between two processes can arrive late: after its sender has sent
// the request again, and has been told "illegal move", which the move may no
// longer be. A request id does not help, since a refusal is not stored. So if the
// request can have been refused since its watermark, the change ends with [GameMoved].
// A sender that still waits sends it again with a newer one, and one that has left does not.
type Watermark struct{ Epoch, Version uint64 }

// Grace is the uptime after an outage in which a player may still be waiting to reconnect.
type Grace struct{ From, Until time.Duration }

// Stream takes the responses of a streaming call. Send may block: that holds up nobody else.
type Stream[R any] interface {
	// Ready says that the watch is in place, and will miss nothing from now on.
	Ready() error
	Send(response R) error
}

// Kind is what a type of request is.
type Kind struct {
	Class   Class
	Senders Senders
	// Respond makes the response to a change from its event and nothing else,
	// which is why a repeat can get the same one.
	Respond func(*boarddv1.GameEvent) proto.Message
}

// Class is what a request does.
type Class uint8

// The classes.
const (
	Unknown Class = iota // no unary call
	Query                // reads what is committed, and needs no square
	Probe                // sends squares a message, and stores nothing
	Change               // is stored, once
	Move                 // a change for which a clock may be running
	Ending               // a change that is taken even when a game may have no more
)

// Changes reports whether the request is stored.
func (k Kind) Changes() bool { return k.Class >= Change }

// Senders is who may send a request.
type Senders uint8

// In a game without seats, the last three mean the same as Anyone.
const (
	Anyone      Senders = iota // who may reach the game
	NoGuest                    // it is about no one game, so a seat's token is not enough
	Importer                   // whoever imports the game; no client can send it by itself
	Admin                      // in any game
	AdminOrSide                // the admin, or a side until both have moved
	EitherSide                 // of a seated game
	SideToMove                 // of a seated game
	NoSide                     // in a seated game it would need the other side's consent
)

// KindOf looks a request up. One that is not in the table is [Unknown].
func KindOf(request proto.Message) Kind {
	if _, moves := request.(*boarddv1.MakeMoveRequest); moves { // spares the commonest call the map
		return moveKind
	}
	kind := kinds[reflect.TypeOf(request)]
	if claim, _ := request.(*boarddv1.ClaimDrawRequest); claim.GetMove() != "" {
		kind.Class, kind.Senders = Move, SideToMove
	}
	return kind
}

// Share names the calls that count against one limit while they wait for a game.
type Share struct {
	QuotaGroup QuotaGroup
	Class      Class
}

// ShareOf returns the share of a game's queue that a caller's request takes.
func ShareOf(caller Caller, gameID string, request proto.Message) Share {
	return Share{caller.QuotaGroupIn(gameID), KindOf(request).Class}
}

func of[Request proto.Message]() reflect.Type { return reflect.TypeFor[Request]() }

var moveKind = kinds[of[*boarddv1.MakeMoveRequest]()]

type event = *boarddv1.GameEvent

var kinds = map[reflect.Type]Kind{
	// The catalog answers these three itself.
	of[*boarddv1.CreateGameRequest](): {Change, NoGuest, nil},
	of[*boarddv1.ListGamesRequest]():  {Query, NoGuest, nil},
	of[*boarddv1.DeleteGameRequest](): {Change, Admin, nil},

	of[*boarddv1.WatchGamesRequest](): {Unknown, NoGuest, nil},

	of[*boarddv1.GetGameRequest]():        {Query, Anyone, nil},
	of[*boarddv1.ListLegalMovesRequest](): {Query, Anyone, nil},
	of[*boarddv1.ListMovesRequest]():      {Query, Anyone, nil},
	of[*boarddv1.ExportGameRequest]():     {Query, Anyone, nil},

	of[*boarddv1.WhatAmIRequest]():     {Probe, Anyone, nil},
	of[*boarddv1.TestMoveRequest]():    {Probe, Anyone, nil},
	of[*boarddv1.TestCaptureRequest](): {Probe, Anyone, nil},
	of[*boarddv1.DoneRequest]():        {Probe, Anyone, nil},
	of[*boarddv1.SendUnknownRequest](): {Probe, Anyone, nil},
	of[*boarddv1.AuditRequest]():       {Probe, Anyone, nil},

	of[*boarddv1.MakeMoveRequest](): {Move, SideToMove, func(e event) proto.Message { return &boarddv1.MakeMoveResponse{Game: e.Game, Effect: e.Effect} }},
	of[*boarddv1.MoveToRequest]():   {Move, SideToMove, func(e event) proto.Message { return &boarddv1.MoveToResponse{Game: e.Game, Effect: e.Effect} }},
	of[*boarddv1.UndoRequest]():     {Change, NoSide, func(e event) proto.Message { return &boarddv1.UndoResponse{Game: e.Game} }},
	of[*boarddv1.RedoRequest]():     {Change, NoSide, func(e event) proto.Message { return &boarddv1.RedoResponse{Game: e.Game} }},
	of[*boarddv1.ReplaceRequest]():  {Change, EitherSide, func(e event) proto.Message { return &boarddv1.ReplaceResponse{Game: e.Game} }},
	of[*actorv1.PlayScore]():        {Change, Importer, func(e event) proto.Message { return e.Game }},

	of[*boarddv1.OfferDrawRequest]():      {Change, EitherSide, func(e event) proto.Message { return &boarddv1.OfferDrawResponse{Game: e.Game} }},
	of[*boarddv1.AnswerDrawRequest]():     {Change, EitherSide, func(e event) proto.Message { return &boarddv1.AnswerDrawResponse{Game: e.Game} }},
	of[*boarddv1.OfferTakebackRequest]():  {Change, EitherSide, func(e event) proto.Message { return &boarddv1.OfferTakebackResponse{Game: e.Game} }},
	of[*boarddv1.AnswerTakebackRequest](): {Change, EitherSide, func(e event) proto.Message { return &boarddv1.AnswerTakebackResponse{Game: e.Game} }},

	of[*boarddv1.ResignRequest]():         {Ending, EitherSide, func(e event) proto.Message { return &boarddv1.ResignResponse{Game: e.Game} }},
	of[*boarddv1.ClaimDrawRequest]():      {Ending, EitherSide, func(e event) proto.Message { return &boarddv1.ClaimDrawResponse{Game: e.Game} }},
	of[*boarddv1.AbortGameRequest]():      {Ending, AdminOrSide, func(e event) proto.Message { return &boarddv1.AbortGameResponse{Game: e.Game} }},
	of[*boarddv1.AdjudicateGameRequest](): {Ending, Admin, func(e event) proto.Message { return &boarddv1.AdjudicateGameResponse{Game: e.Game} }},

	of[*boarddv1.CorrectResultRequest](): {Ending, Admin, func(e event) proto.Message { return &boarddv1.CorrectResultResponse{Game: e.Game} }},
	of[*boarddv1.AdjustClockRequest]():   {Change, Admin, func(e event) proto.Message { return &boarddv1.AdjustClockResponse{Game: e.Game} }},
	of[*boarddv1.StopClocksRequest]():    {Change, Admin, func(e event) proto.Message { return &boarddv1.StopClocksResponse{Game: e.Game} }},
	of[*boarddv1.RestartClocksRequest](): {Change, Admin, func(e event) proto.Message { return &boarddv1.RestartClocksResponse{Game: e.Game} }},
	of[*boarddv1.EditGameRequest]():      {Change, Admin, func(e event) proto.Message { return &boarddv1.EditGameResponse{Game: e.Game} }},
	of[*boarddv1.LockGameRequest]():      {Change, Admin, func(e event) proto.Message { return &boarddv1.LockGameResponse{Game: e.Game} }},
	of[*boarddv1.UnlockGameRequest]():    {Change, Admin, func(e event) proto.Message { return &boarddv1.UnlockGameResponse{Game: e.Game} }},
	of[*boarddv1.ReissueSeatRequest]():   {Change, Admin, func(e event) proto.Message { return &boarddv1.ReissueSeatResponse{Game: e.Game} }},
}

// RequestID returns the id that the caller gave a change, or "".
func RequestID(request proto.Message) string {
	if r, ok := request.(interface{ GetRequestId() string }); ok {
		return r.GetRequestId()
	}
	return ""
}

// ExpectedVersion returns the version on which a change depends, if it names one.
func ExpectedVersion(change proto.Message) (version uint64, named bool) {
	if move, ok := change.(*boarddv1.MakeMoveRequest); ok { // spares the commonest call the reflection
		return move.GetExpectedVersion(), move.ExpectedVersion != nil
	}
	message := change.ProtoReflect()
	field := message.Descriptor().Fields().ByName("expected_version")
	return message.Get(field).Uint(), message.Has(field)
}
