package actors

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	fetchEvery   = 40 * time.Millisecond
	maxDebuggers = 32 // on one game
)

// holdRecorder is hold for a game with a recorder, which it keeps until release.
func (gs *Games) holdRecorder(ctx context.Context, id string) (r *recorder, t *tree, release func(), err error) {
	g, t, unpin, err := gs.hold(ctx, id)
	if err != nil {
		return nil, nil, nil, err
	}
	gs.mu.Lock()
	defer gs.mu.Unlock()
	if gs.live[id] != g {
		err = refusal(codes.Unavailable, "ATTEMPTS_EXHAUSTED", "the game %q has just been closed", id)
	} else if r = gs.record(g); r == nil {
		err = refusal(codes.ResourceExhausted, "TOO_MANY_WATCHERS", "%d games have debuggers already", gs.config.MaxRecorded)
	}
	if err != nil {
		unpin()
		return nil, nil, nil, err
	}
	r.users++
	return r, t, func() {
		unpin()
		gs.mu.Lock()
		defer gs.mu.Unlock()
		r.users--
	}, nil
}

// Attach runs a debugger on a game until ctx ends.
func (gs *Games) Attach(ctx context.Context, request *boarddv1.AttachRequest, stream Stream[*boarddv1.AttachResponse]) error {
	free, err := gs.feeds.reserve()
	if err != nil {
		return err
	}
	defer free()
	r, _, release, err := gs.holdRecorder(ctx, request.GameId)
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

	var sent *boarddv1.DebugState
	for {
		response := r.fetch(&cursor)
		response.DebuggerId, response.State = id, r.state()
		if len(response.Messages) > 0 || !proto.Equal(response.State, sent) {
			if sent = response.State; stream.Send(response) != nil {
				return context.Canceled
			}
		}
		gs.config.Clock.Sleep(ctx, fetchEvery)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-gs.closeSignal:
			return shuttingDown()
		case <-r.game.closeSignal:
			return r.game.closedBy
		default:
		}
	}
}

// join admits a debugger, and returns the place of the oldest whole operation.
func (r *recorder) join(id string) (cursor uint64, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.debuggers) >= maxDebuggers {
		return 0, refusal(codes.ResourceExhausted, "TOO_MANY_WATCHERS", "the game has %d debuggers already", maxDebuggers)
	}
	r.debuggers = append(r.debuggers, id)
	if r.written <= recordedMessages {
		return 0, nil
	}
	cursor = r.written - recordedMessages
	for cut := r.at(cursor).operation; cursor < r.written && r.at(cursor).operation == cut; {
		cursor++
	}
	return cursor, nil
}

// fetch returns what has been recorded since cursor. Only the copying holds up the game.
func (r *recorder) fetch(cursor *uint64) *boarddv1.AttachResponse {
	response := &boarddv1.AttachResponse{}
	var records []record
	var operations []operation
	note := func(op *operation) {
		if !slices.ContainsFunc(operations, func(known operation) bool { return known.id == op.id }) {
			operations = append(operations, *op)
		}
	}
	r.mu.Lock()
	if behind := r.written - *cursor; behind > recordedMessages {
		response.Missed = behind - recordedMessages
	}
	for *cursor += response.Missed; *cursor < r.written; *cursor++ {
		entry := *r.at(*cursor)
		if records = append(records, entry); len(records) == 1 || records[len(records)-2].operation != entry.operation {
			note(entry.operation)
		}
	}
	for _, h := range r.held {
		note(h.operation)
	}
	r.mu.Unlock()

	for _, entry := range records {
		response.Messages = append(response.Messages, entry.view())
	}
	for _, op := range operations {
		response.Operations = append(response.Operations, op.view())
	}
	return response
}

func (r record) view() *boarddv1.Message {
	message := Describe(r.letter, delivery.Fate{Note: r.fate})
	message.Id, message.Operation = r.id, r.operation.id
	return message
}

func (o *operation) view() *boarddv1.Operation {
	view := &boarddv1.Operation{
		Id: o.id, Name: o.name, Detail: o.detail, Placement: o.before.Placement(), Time: timestamppb.New(o.time), Done: o.done,
	}
	if refused := new(Error); errors.As(o.err, &refused) {
		view.Refusal = &boarddv1.Refusal{
			Reason: refused.Reason, Message: refused.Message, RefusedBy: refused.Metadata["refused_by"],
			Squares: strings.FieldsFunc(refused.Metadata["squares"], func(r rune) bool { return r == ',' }),
		}
	}
	return view
}
