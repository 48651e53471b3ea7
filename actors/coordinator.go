package actors

import (
	"errors"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/board"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// coordinator is the actor that knows the whole board. It serves one call at
// a time, and never blocks: each step of a call sends its messages and leaves
// a function to run when the answers are in.
type coordinator struct {
	tree *tree
	self *supervisor.Child

	ledger   *ledger // as committed; nil until the journal has been read
	epoch    uint64
	receipts map[digest]uint32 // the version that each request id led to
	refusals refusals

	call     *call
	draft    ledger // as it will be if the call goes through
	exchange exchange
	sequence uint64
	setbacks int // since the last call ended

	written  board.Bitboard // squares that the call may have changed
	unseated board.Bitboard // squares that may not hold what the ledger says

	expects atomic.Int32 // for the watchdog
}

// What a coordinator is waiting for.
const (
	expectsNothing int32 = iota
	expectsMessages
	expectsDisk
)

// The messages that come from outside the game's protocol.
type (
	// restarted is the supervisor's word that a child is new.
	restarted struct{ child *supervisor.Child }
	// deadline is the watchdog's word that what is awaited will not come.
	deadline struct{}
)

// step is a part of a call. An error ends the call, unless it is a setback.
type step func() error

func (c *coordinator) Receive(ctx actor.Context) {
	var err error
	switch m := ctx.Message().(type) {
	case *call:
		if c.call == nil && !m.answered.Load() { // a call may come more than once
			c.call = m
		}
	case report:
		err = c.onReport(m)
	case *journalAnswer:
		err = c.onJournalAnswer(m)
	case restarted:
		err = c.onRestarted(m.child)
	case deadline:
		err = c.onDeadline()
	default:
		return
	}
	c.settle(err)

	// Whatever has happened, what comes next depends only on where we stand.
	for !c.exchange.open() && c.hasWork() {
		c.settle(c.next())
	}
	if !c.exchange.open() {
		c.expects.Store(expectsNothing)
	}
}

func (c *coordinator) config() *Config     { return &c.tree.game.games.config }
func (c *coordinator) counters() *counters { return &c.tree.game.games.counters }

func (c *coordinator) hasWork() bool { return c.call != nil || c.unseated != 0 }

func (c *coordinator) next() error {
	switch {
	case c.ledger == nil:
		return c.load()
	case c.unseated != 0:
		return c.seat()
	default:
		c.tree.game.attempting(c.call)
		c.draft = *c.ledger
		return c.admit(c.serve)
	}
}

func (c *coordinator) serve() error {
	switch request := c.call.request.(type) {
	case *boarddv1.MakeMoveRequest:
		return c.makeMove(request)
	case *boarddv1.MoveToRequest:
		return c.moveTo(request)
	case *boarddv1.UndoRequest:
		return c.undo(max(request.Plies, 1))
	case *boarddv1.RedoRequest:
		return c.redo(max(request.Plies, 1))
	case *actorv1.PlayScore:
		return c.playScore(request)

	case *boarddv1.ResignRequest:
		return c.resign(request)
	case *boarddv1.ClaimDrawRequest:
		return c.claimDraw(request)
	case *boarddv1.OfferDrawRequest:
		return c.offerDraw(request)
	case *boarddv1.AnswerDrawRequest:
		return c.answerDraw(request)
	case *boarddv1.OfferTakebackRequest:
		return c.offerTakeback(request)
	case *boarddv1.AnswerTakebackRequest:
		return c.answerTakeback(request)
	case *boarddv1.AbortGameRequest:
		return c.abort()
	case *boarddv1.AdjudicateGameRequest:
		return c.adjudicate(request)

	case *boarddv1.GetGameRequest, *boarddv1.ListLegalMovesRequest, *boarddv1.ListMovesRequest, *boarddv1.ExportGameRequest:
		return c.answer(c.ledger.query(c.call))

	case *boarddv1.WhatAmIRequest:
		return c.whatAmI(request)
	case *boarddv1.TestMoveRequest:
		return c.testMove(request)
	case *boarddv1.TestCaptureRequest:
		return c.testCapture(request)
	case *boarddv1.AuditRequest:
		return c.audit()

	case *boarddv1.ReplaceRequest:
		return c.replace(request)
	case *boarddv1.DoneRequest:
		return c.done(request)
	case *boarddv1.SendUnknownRequest:
		return c.sendUnknown(request)
	default:
		return refusal(codes.Unimplemented, "UNKNOWN_REQUEST", "a game does not take a %T", request)
	}
}

// answer ends the call with a response, or passes on the error that there is instead.
func (c *coordinator) answer(response proto.Message, err error) error {
	if err == nil {
		c.finish(response, nil)
	}
	return err
}

// settle deals with the error of a step.
func (c *coordinator) settle(err error) {
	if err == nil {
		return
	}
	c.rollBack()
	if lapse := new(setback); errors.As(err, &lapse) {
		c.retry(lapse)
	} else {
		c.finish(nil, err)
	}
}

func (c *coordinator) finish(response proto.Message, err error) {
	call := c.call
	c.call, c.setbacks, c.draft = nil, 0, ledger{}
	if call != nil {
		c.noteRefusal(call, err)
		c.tree.game.answer(c.self, call, response, err)
	}
}
