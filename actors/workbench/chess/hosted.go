package chess

import (
	"fmt"
	"math"
	"slices"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Request ids and watermarks are the server's, and package plain has neither. So a game with
// Retry has the server's hosting step around its coordinator, and a journal of the server's entries.

// hostedRequest gives the request at some place in a game as the server would get it. A change has a request id.
func hostedRequest(request any, index int) (*api.Call, error) {
	call := &api.Call{Caller: api.Caller{Admin: true}}
	switch r := request.(type) {
	case Audit:
		call.Request = &boarddv1.AuditRequest{}
		return call, nil
	case coordinator.MakeMove:
		call.Request = &boarddv1.MakeMoveRequest{Move: r.Move}
	case coordinator.MoveTo:
		promotion, _ := view.Piece(piece.Of(piece.White, r.Promotion))
		call.Request = &boarddv1.MoveToRequest{FromSquare: r.From.String(), ToSquare: r.To.String(), Castle: r.Castle, Promotion: promotion}
	case coordinator.Undo:
		call.Request = &boarddv1.UndoRequest{Plies: r.Plies}
	default:
		return nil, fmt.Errorf("only a move or an undo can be sent again, and not a %T", r)
	}
	call.Key, call.Fingerprint = fmt.Sprint("request-", index+1), api.Fingerprint(call.Request)
	return call, nil
}

// hostedCall returns the call at some place in the run. A late copy has the watermark of its first sending.
func (a *clientActor) hostedCall(index int) *api.Call {
	h, planned := &a.heard, a.table.calls[index]
	call := *planned.request.(*api.Call)
	call.ID = uint64(index + 1)
	if planned.isCopy {
		call.Watermark = &h.marks[planned.first]
	} else {
		h.marks = append(slices.Clip(h.marks), h.mark)
	}
	return &call
}

// mayYetHappen reports whether a refusal of the server's leaves a call's outcome open.
// A refusal for want of room passes, and a late copy of the call may then find some.
func mayYetHappen(err error) bool {
	return api.IsUnavailable(err) || grpcstatus.Code(err) == codes.ResourceExhausted
}

// published tells the client of a commit.
type published struct {
	mark   api.Watermark
	mirror board.Quad
}

type hostedActor struct {
	table *table
	state hosting.State
}

type hostedState struct{ step hosting.State }

func (a *hostedActor) Snapshot() any        { return hostedState{a.state} }
func (a *hostedActor) Restore(snapshot any) { a.state = snapshot.(hostedState).step }
func (a *hostedActor) loaded() bool         { return a.state.Coordinator().Loaded() }
func (s hostedState) String() string        { return status(s.step.Coordinator()) }

func (a *hostedActor) Ignores(message any) string { return a.state.Ignores(a.translate(message)) }

// translate puts a message in the terms of the hosting step.
func (a *hostedActor) translate(message any) any {
	switch m := message.(type) {
	case *actor.ReceiveTimeout:
		return deadline(a.state.Coordinator())
	case *coordinator.Call:
		return m.Request
	default:
		return message
	}
}

func (a *hostedActor) Receive(ctx actor.Context) {
	pids := &a.table.pids
	switch ctx.Message().(type) {
	case *actor.Started:
		a.state = hosting.New(hosting.Config{Config: a.table.coordinatorConfig(), GameID: gameID, MaxVersion: math.MaxUint32, Shared: true})
		return
	case actor.AutoReceiveMessage:
		return
	}
	letters, err := a.state.Step(stoppedClock, a.translate(ctx.Message()), nil)
	for _, letter := range letters {
		switch m := letter.Message.(type) {
		case *hosting.Publish:
			ctx.Send(pids[coordinator.Client], published{api.Watermark{Epoch: m.Epoch, Version: m.Game.View().Version}, m.Game.Core.Mirror()})
		case *hosting.Reply:
			reply := &coordinator.Reply{Call: &coordinator.Call{ID: m.Call.ID}, Err: m.Err}
			if changed, ok := m.Response.(interface{ GetGame() *boarddv1.Game }); ok {
				reply.Result = &coordinator.Entry{Version: changed.GetGame().GetVersion()}
			}
			if audit, ok := m.Response.(*boarddv1.AuditResponse); ok {
				reply.Err = problemsError(audit.Problems)
			}
			ctx.Send(pids[coordinator.Client], reply)
		default:
			if letter.To != coordinator.Observer {
				ctx.Request(pids[letter.To], m)
			}
		}
	}
	if err != nil {
		panic(err)
	}
	receiveTimer{}.Watch(ctx, a.state.Coordinator().Awaits())
}

type hostedJournal struct {
	table *table
	stored
}

type stored struct {
	epoch   uint64
	entries []*journalv1.Entry
}

func (a *hostedJournal) Snapshot() any        { return a.stored }
func (a *hostedJournal) Restore(snapshot any) { a.stored = snapshot.(stored) }
func (s stored) String() string               { return journalStatus(len(s.entries), s.epoch) }

func (a *hostedJournal) Receive(ctx actor.Context) {
	var err error
	fault := workbench.Injected(ctx)
	if fault != 0 {
		err = errInjected
	}
	switch m := ctx.Message().(type) {
	case *coordinator.Open:
		if fault != workbench.Fail {
			a.epoch++
		}
		ctx.Respond(&hosting.Opened{Exchange: m.Exchange, Epoch: a.epoch, Entries: a.entries, Err: err})
	case *hosting.Read:
		rest := a.entries[min(int(m.From)-1, len(a.entries)):]
		ctx.Respond(&hosting.Entries{Exchange: m.Exchange, Entries: rest[:min(len(rest), m.Limit)], Err: err})
	case *hosting.Append:
		switch {
		case m.Epoch != a.epoch || m.Entry.Event.Game.Version != uint64(len(a.entries)+1):
			err = storage.ErrFenced
		case fault == workbench.Fail:
			err = storage.ErrFull // That is a sure refusal. An append that is dropped leaves the doubt.
		default:
			a.entries = append(slices.Clip(a.entries), m.Entry)
		}
		ctx.Respond(&coordinator.Appended{Exchange: m.Exchange, Err: err})
	}
}

func (a *hostedJournal) makers() (calls []uint64) {
	for _, entry := range a.entries {
		index := slices.IndexFunc(a.table.calls, func(call plannedCall) bool { return call.request.(*api.Call).Key == entry.RequestId })
		calls = append(calls, uint64(index+1))
	}
	return calls
}

func (a *hostedJournal) replay() (*game.Game, error) { return replay(a.entries) }

func replay(entries []*journalv1.Entry) (*game.Game, error) {
	for rest := state.NewReplay(entries); ; {
		replayed, more, err := rest.Advance()
		if err != nil {
			return nil, err
		}
		if more == nil {
			return replayed.Core, nil
		}
		rest = more
	}
}

func stoppedClock(bool) clocks.Instant { return clocks.Instant{} }
