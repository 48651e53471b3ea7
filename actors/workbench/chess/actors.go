package chess

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/plain"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// Each actor here is one of package plain, in a wrapper that makes it a [workbench.Restorer] and lets faults in.

// instead is a context with another message. A nil sender is nobody.
type instead struct {
	actor.Context
	message any
	sender  *actor.PID
}

func (c instead) Message() any       { return c.message }
func (c instead) Sender() *actor.PID { return c.sender }

type squareActor struct {
	plain.Square
	at     square.Address
	tamper func(*SquareTurn)
	memory any // the tamper's
}

type squareState struct {
	step   square.State
	memory any
}

func (a *squareActor) Snapshot() any { return squareState{a.State, a.memory} }

func (a *squareActor) Restore(snapshot any) {
	s := snapshot.(squareState)
	a.State, a.memory = s.step, s.memory
}

func (a *squareActor) Receive(ctx actor.Context) {
	if isTamperedWith(ctx.Message(), a.tamper != nil) {
		a.receiveTampered(ctx)
		return
	}
	a.Square.Receive(ctx)
}

func (a *squareActor) Ignores(message any) string {
	if isTamperedWith(message, a.tamper != nil) {
		return a.tampered(message).Ignored
	}
	return a.State.Ignores(message)
}

var lastQuestion = &actorv1.WhatAmI{Stamp: &actorv1.Stamp{Incarnation: math.MaxUint32}}

// Held asks a copy of a square, so the real one hears nothing. It returns nil for one that has yet to be synced.
func Held(s square.State) *actorv1.IAm {
	var room [1]square.Letter
	_, answers, _ := s.Step(lastQuestion, room[:0])
	if len(answers) == 0 {
		return nil
	}
	return answers[0].Message.(*actorv1.IAm)
}

func (s squareState) String() string {
	holds := Held(s.step)
	if holds == nil {
		return "not synced"
	}
	text := piece.Piece(holds.Piece).String()
	if last := holds.History; last != nil {
		text += fmt.Sprintf(", come from %v", piece.Square(last.From))
	}
	return text
}

type coordinatorActor struct {
	plain.Coordinator
	table  *table
	survey hosting.Survey // of the audit under way
	memory any            // the tamper's
}

type coordinatorState struct {
	step   coordinator.State
	survey hosting.Survey
	memory any
}

func (a *coordinatorActor) Restore(snapshot any) {
	s := snapshot.(coordinatorState)
	a.State, a.survey, a.memory = s.step, s.survey, s.memory
}

func (a *coordinatorActor) Snapshot() any { return coordinatorState{a.State, a.survey, a.memory} }
func (a *coordinatorActor) loaded() bool  { return a.State.Loaded() }
func (s coordinatorState) String() string { return status(&s.step) }

func status(s *coordinator.State) string {
	if stamp := s.Awaits(); stamp != nil {
		return fmt.Sprintf("%s, under the stamp %s", s.Phase(), square.FormatStamp(stamp))
	}
	return string(s.Phase())
}

func (a *coordinatorActor) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started:
		a.State = coordinator.New(a.table.coordinatorConfig())
	case *actor.ReceiveTimeout:
		ctx = instead{Context: ctx, message: deadline(&a.State)}
	}
	if isTamperedWith(ctx.Message(), a.table.Tamper.Coordinator != nil) {
		a.receiveTampered(ctx)
		return
	}
	a.Coordinator.Receive(auditing{ctx, a})
}

func (a *coordinatorActor) Ignores(message any) string {
	if _, timeout := message.(*actor.ReceiveTimeout); timeout {
		message = deadline(&a.State)
	}
	if isTamperedWith(message, a.table.Tamper.Coordinator != nil) {
		return a.tampered(message).Ignored
	}
	return a.State.Ignores(message)
}

func deadline(s *coordinator.State) *coordinator.Deadline {
	return &coordinator.Deadline{Exchange: coordinator.Exchange{Stamp: s.Awaits()}}
}

// receiveTimer is a [plain.Timer] that the workbench keeps itself, which makes a search far faster.
type receiveTimer struct{}

func (receiveTimer) Watch(ctx actor.Context, stamp *actorv1.Stamp) {
	if stamp == nil {
		ctx.CancelReceiveTimeout()
	} else {
		ctx.SetReceiveTimeout(replyTimeout)
	}
}

// supervisorActor announces the restarts that the workbench makes. Those are like
// the server's and not like protoactor's, so that a search can hang an actor too.
type supervisorActor struct{ pids *plain.PIDs }

func (*supervisorActor) Snapshot() any { return struct{}{} }
func (*supervisorActor) Restore(any)   {}

func (a *supervisorActor) Receive(ctx actor.Context) {
	m, ok := ctx.Message().(workbench.Replaced)
	if !ok {
		return
	}
	news := &coordinator.Restarted{Address: addresses[m.Name], Exit: fmt.Sprint("crashed with ", m.Reason)}
	if reason, _ := m.Reason.(error); errors.Is(reason, workbench.ErrHung) {
		news.Exit = "hung"
	}
	news.BadOrder, _ = m.Reason.(*square.BadOrder)
	a.pids.Announce(ctx, news)
}

type journalActor struct {
	plain.Journal
	tamper func(plain.Journal, any) any
}

type journalState plain.Journal

func (a *journalActor) Snapshot() any        { return journalState(a.Journal) }
func (a *journalActor) Restore(snapshot any) { a.Journal = plain.Journal(snapshot.(journalState)) }
func (s journalState) String() string        { return journalStatus(len(s.Entries), s.Epoch) }

func journalStatus(version int, epoch uint64) string {
	return fmt.Sprintf("version %d, epoch %d", version, epoch)
}

func (a *journalActor) Receive(ctx actor.Context) {
	a.Entries = slices.Clip(a.Entries) // Snapshots share the slice, so an append must copy it.
	before, fault := a.Journal, workbench.Injected(ctx)
	if fault != 0 {
		ctx = failing{ctx, fault}
	}
	if a.tamper != nil {
		ctx = instead{Context: ctx, message: a.tamper(a.Journal, ctx.Message()), sender: ctx.Sender()}
	}
	a.Journal.Receive(ctx)
	if fault == workbench.Fail {
		a.Journal = before
	}
}

// The errors of a journal that a fault has struck.
var (
	errUnreadable = errors.New("the journal cannot be read just now")
	errInjected   = errors.New("an injected fault")
)

// failing is a context whose answers report an error.
type failing struct {
	actor.Context
	fault workbench.Fault
}

func (c failing) Respond(answer any) {
	switch m := answer.(type) {
	case *coordinator.Opened:
		m.Err = errUnreadable
	case *coordinator.Appended:
		if m.Err == nil {
			m.Err, m.Refused = errInjected, c.fault == workbench.Fail
		}
	}
	c.Context.Respond(answer)
}

func (a *journalActor) makers() (calls []uint64) {
	for _, entry := range a.Entries {
		calls = append(calls, entry.Call)
	}
	return calls
}

// replay plays the plies of the last entry on the first, which tests each by the rules.
func (a *journalActor) replay() (*game.Game, error) {
	replayed := a.Entries[0].Game
	for _, action := range a.Entries[len(a.Entries)-1].Game.Plies() {
		err := replayed.Play(*action)
		if err != nil {
			return nil, err
		}
	}
	return &replayed, nil
}
