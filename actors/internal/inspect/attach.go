package inspect

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/state"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	fetchEvery   = 40 * time.Millisecond
	maxDebuggers = 32 // on one game
)

// Attach runs a debugger on a game until ctx ends.
func (in *Inspector) Attach(ctx context.Context, request *boarddv1.AttachRequest, stream api.Stream[*boarddv1.AttachResponse]) error {
	r, _, release, err := in.open(ctx, request.GameId)
	if err != nil {
		return err
	}
	defer release()
	id := rand.Text()
	cursor, err := r.join(id)
	if err != nil {
		return err
	}
	defer r.leave(id)

	var earlier []record
	if cursor == 0 { // If the log has overflowed, a replay would leave a gap.
		earlier = r.replayUnrecorded()
	}
	var sent *boarddv1.DebugState
	for ; ; earlier = nil {
		response := r.fetch(earlier, &cursor)
		response.DebuggerId, response.State = id, r.state()
		if len(response.Messages) > 0 || !proto.Equal(response.State, sent) {
			if sent = response.State; stream.Send(response) != nil {
				return context.Canceled
			}
		}
		in.Host.Clock.Sleep(ctx, fetchEvery)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-in.Host.Closing():
			return api.ShuttingDown()
		case <-r.game.Done():
			return r.game.Err()
		default:
		}
	}
}

// join adds a debugger, and returns the cursor from which it reads.
func (r *recorder) join(id string) (cursor uint64, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.debuggers) >= maxDebuggers {
		return 0, api.Exhausted("TOO_MANY_WATCHERS", "the game has %d debuggers already", maxDebuggers)
	}
	r.debuggers = append(r.debuggers, id)
	return r.FirstWhole(), nil
}

// leave takes away a debugger with its pause and its breakpoints.
func (r *recorder) leave(id string) {
	r.mu.Lock()
	r.debuggers = slices.DeleteFunc(r.debuggers, func(other string) bool { return other == id })
	hadBreakpoints, hasPaused := r.Leave(id)
	if hadBreakpoints {
		r.breakpoints = nil
	}
	then := func() {}
	if hasPaused {
		then = r.resume()
	}
	r.mu.Unlock()
	then()
}

// replayUnrecorded returns the messages of the last plies before the recording began.
func (r *recorder) replayUnrecorded() []record {
	r.mu.Lock()
	found := r.found
	r.mu.Unlock()
	return replayLastPlies(*found, r.firstID)
}

// fetch returns some earlier records, and what has been recorded since cursor. Only the copying holds up the game.
func (r *recorder) fetch(earlier []record, cursor *uint64) *boarddv1.AttachResponse {
	var operations []operation
	var last *operation
	r.mu.Lock()
	records, missed := r.ReadComplete(cursor)
	records = append(earlier, records...)
	for _, entry := range append(slices.Clip(records), r.Held()...) {
		if op := entry.Extra; op != last && !slices.ContainsFunc(operations, func(known operation) bool { return known.id == op.id }) {
			operations = append(operations, *op)
		}
		last = entry.Extra
	}
	r.mu.Unlock()

	response := &boarddv1.AttachResponse{Missed: missed, Messages: viewRecords(records)}
	for _, op := range operations {
		response.Operations = append(response.Operations, op.view())
	}
	return response
}

// state describes the game to a debugger.
func (r *recorder) state() *boarddv1.DebugState {
	// While this lock is held no square can report, so what follows is one moment's.
	r.mu.Lock()
	status, held := r.game.Status(), r.Held()
	atRest := status.Tree != nil && status.Queued == 0 && len(held) == 0 && r.stale == 0 && !r.loading
	if atRest {
		exchange, _ := status.Tree.Awaited()
		atRest = exchange.Stamp == nil
	}
	game := r.game.Committed().Game
	view := &boarddv1.DebugState{
		Placement: r.quad.Placement(), Paused: r.Paused(), Breakpoints: r.breakpoints,
		QueuedCalls: uint32(status.Queued), Checks: r.checks(game, atRest),
	}
	r.mu.Unlock()

	view.Game, view.Held = game.ViewAt(turnStart(game, r.game.Now()), nil), viewRecords(held)
	for address := 0; status.Tree != nil && address < len(host.ChildNames); address++ {
		if a := viewActor(status.Tree, address); a.State != boarddv1.ActorState_ACTOR_STATE_IDLE || a.Restarts+a.MailboxDepth > 0 {
			view.Actors = append(view.Actors, a)
		}
	}
	return view
}

// turnStart is when the present turn would have begun, had the server never
// been down since. Clocks read as of then do not change from one fetch to the next.
func turnStart(game *state.Game, now clocks.Instant) clocks.Instant {
	return clocks.Instant{Wall: now.Wall.Add(game.TurnBegan() - now.Uptime).Round(10 * time.Millisecond), Uptime: game.TurnBegan()}
}

func viewRecords(records []record) (messages []*boarddv1.Message) {
	for _, r := range records {
		message := describeRecord(r)
		message.Id, message.Operation = r.ID, r.Extra.id
		messages = append(messages, message)
	}
	return messages
}

func (o *operation) view() *boarddv1.Operation {
	view := &boarddv1.Operation{Id: o.id, Name: o.name, Detail: o.detail, Placement: o.before.Placement(), Done: o.done, Replayed: o.time.IsZero()}
	if !view.Replayed {
		view.Time = timestamppb.New(o.time)
	}
	if refused, ok := errors.AsType[*api.Error](o.err); ok {
		view.Refusal = &boarddv1.Refusal{
			Reason: refused.Reason, Message: refused.Message, RefusedBy: refused.Metadata["refused_by"],
			Squares: strings.FieldsFunc(refused.Metadata["squares"], func(r rune) bool { return r == ',' }),
		}
	}
	return view
}
