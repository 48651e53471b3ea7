package chess

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/internal/coordinator"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	"github.com/boardd/boardd/square"
)

// value makes an actor a [workbench.Restorer]. Nothing that a state points to ever changes.
type value[S any] struct{ state S }

func (v *value[S]) Snapshot() any        { return v.state }
func (v *value[S]) Restore(snapshot any) { v.state = snapshot.(S) }

func isLifecycle(message any) bool {
	switch message.(type) {
	case *actor.Started, actor.AutoReceiveMessage:
		return true
	default:
		return false
	}
}

type squareActor struct {
	*table
	value[seat]
}

type seat struct {
	step   square.State
	newest *actorv1.Stamp // only for Tamper
}

func (a *squareActor) Receive(ctx actor.Context) {
	message := ctx.Message()
	if isLifecycle(message) {
		return
	}
	if a.Tamper != nil {
		message = a.tamper(ctx, message)
	}
	next, letters, err := a.state.step.Step(message, nil)
	if err != nil {
		panic(err)
	}
	a.state.step = next
	for _, letter := range letters {
		ctx.Send(a.pids[letter.To], letter.Message)
	}
}

func (a *squareActor) tamper(ctx actor.Context, message any) any {
	stamp, newest := message.(interface{ GetStamp() *actorv1.Stamp }).GetStamp(), a.state.newest
	if cmp.Or(cmp.Compare(stamp.Incarnation, newest.GetIncarnation()), cmp.Compare(stamp.Sequence, newest.GetSequence())) > 0 {
		a.state.newest = stamp
	}
	holds := a.state.holds()
	forged, how := a.Tamper(Square{holds != nil, piece.Piece(holds.GetPiece()), a.state.newest}, message)
	if forged == nil {
		return message
	}
	workbench.Note(ctx, how)
	return forged
}

var lastQuestion = &actorv1.WhatAmI{Stamp: &actorv1.Stamp{Incarnation: math.MaxUint32}}

// holds asks a copy of the square, so the real one hears nothing. It is nil for one that is not seated.
func (s seat) holds() *actorv1.IAm {
	var room [1]square.Letter
	if _, answers, _ := s.step.Step(lastQuestion, room[:0]); len(answers) > 0 {
		return answers[0].Message.(*actorv1.IAm)
	}
	return nil
}

func (s seat) String() string {
	holds := s.holds()
	if holds == nil {
		return "not seated"
	}
	text := piece.Piece(holds.Piece).String()
	if last := holds.History; last != nil {
		text += fmt.Sprintf(", come from %v", piece.Square(last.From))
	}
	return text
}

type coordinatorActor struct {
	*table
	value[referee]
}

type referee struct{ step coordinator.State }

func (r referee) String() string {
	if stamp := r.step.Awaits(); stamp != nil {
		return fmt.Sprintf("%s, under the stamp %d.%d", r.step.Phase(), stamp.Incarnation, stamp.Sequence)
	}
	return string(r.step.Phase())
}

func (a *coordinatorActor) Receive(ctx actor.Context) {
	message, step := ctx.Message(), &a.state.step
	switch message.(type) {
	case *actor.Started:
		*step = coordinator.New(coordinator.Config{
			GameID: gameID, Incarnation: uint32(a.bench.Generation(ctx.Self().Id)), MaxAttempts: 5, MaxVersion: math.MaxUint32, Shared: a.Retry,
		})
	case *actor.ReceiveTimeout:
		message = &coordinator.Deadline{Exchange: coordinator.Exchange{Stamp: step.Awaits()}}
	}
	if isLifecycle(message) {
		return
	}
	effects, err := step.StepInPlace(state.Instant{}, message, nil)
	for _, effect := range effects {
		if effect.To != coordinator.Host {
			ctx.Request(a.pids[effect.To], effect.Message)
		} else if published, ok := effect.Message.(*coordinator.Publish); ok {
			ctx.Send(a.pids[coordinator.Client], published)
		}
	}
	if err != nil {
		panic(err)
	}
	if step.Awaits() == nil {
		ctx.CancelReceiveTimeout()
	} else {
		ctx.SetReceiveTimeout(replyTimeout)
	}
}

// supervisorActor says what boardd's supervisor says after a restart.
type supervisorActor struct {
	*table
	value[struct{}]
}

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
	ctx.Send(a.pids[coordinator.Self], news)
	if news.Address == coordinator.Self {
		ctx.Send(a.pids[coordinator.Client], hand{})
	}
}

type journalActor struct{ value[stored] }

type stored struct {
	Epoch   uint64
	Entries []*journalv1.Entry
}

func (s stored) String() string { return fmt.Sprintf("version %d, epoch %d", len(s.Entries), s.Epoch) }

var errJournal = errors.New("an injected fault")

func (a *journalActor) Receive(ctx actor.Context) {
	var err error
	s, fault := &a.state, workbench.Injected(ctx)
	if fault != 0 {
		err = errJournal
	}
	switch m := ctx.Message().(type) {
	case *coordinator.Open:
		if fault != workbench.Fail {
			s.Epoch++
		}
		ctx.Respond(&coordinator.Opened{Exchange: m.Exchange, Epoch: s.Epoch, Entries: s.Entries, Err: err})
	case *coordinator.Read:
		rest := s.Entries[min(int(m.From)-1, len(s.Entries)):]
		ctx.Respond(&coordinator.Entries{Exchange: m.Exchange, Entries: rest[:min(len(rest), m.Limit)], Err: err})
	case *coordinator.Append:
		switch {
		case m.Epoch != s.Epoch || m.Entry.Event.Game.Version != uint64(len(s.Entries)+1):
			err = storage.ErrFenced
		case fault == workbench.Fail:
			err = storage.ErrFull // a sure refusal. An append that is dropped leaves the doubt.
		default:
			s.Entries = append(slices.Clip(s.Entries), m.Entry)
		}
		ctx.Respond(&coordinator.Appended{Exchange: m.Exchange, Err: err})
	}
}
