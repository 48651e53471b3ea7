package inspect

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/stepper"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Trace has a job's answer carry the messages that it caused, if its request
// asks for that. The trace begins with the first attempt, which leaves out the waking of the game.
func (in *Inspector) Trace(job host.Job) host.Job {
	if r, ok := job.Request.(interface{ GetTrace() bool }); !ok || !r.GetTrace() {
		return job
	}
	arrived := in.Host.Clock.Now()
	transcript := &stepper.Transcript{Now: in.Host.Clock.Now, Keep: keepInTrace}
	job.Follow = func(g *host.Game, event any) {
		switch event.(type) {
		case hosting.Serving:
			transcript.Begin(&g.Post)
		case host.TurnEnded:
			transcript.End()
		}
	}
	done := job.Done
	job.Done = func(response proto.Message, err error) {
		var messages []*boarddv1.Message
		for _, line := range transcript.Lines() {
			message := describeRecord(line)
			message.Elapsed = durationpb.New(line.Extra.Sent.Sub(arrived))
			messages = append(messages, message)
		}
		done(withTrace(messages, response, err))
	}
	return job
}

func keepInTrace(parcel delivery.Parcel) any {
	if parcel.From == coordinator.Client {
		return nil
	}
	return lighten(parcel.Message)
}

func withTrace(messages []*boarddv1.Message, response proto.Message, err error) (proto.Message, error) {
	if refused, ok := errors.AsType[*api.Error](err); ok {
		traced := *refused // the original may be ending other calls too
		traced.Trace = messages
		return nil, &traced
	}
	if err == nil {
		m := response.ProtoReflect()
		list := m.Mutable(m.Descriptor().Fields().ByName("messages")).List()
		for _, message := range messages {
			list.Append(protoreflect.ValueOfMessage(message.ProtoReflect()))
		}
	}
	return response, err
}

// WatchMessages sends a game's messages until ctx ends, and counts those that a slow stream misses.
func (in *Inspector) WatchMessages(ctx context.Context, request *boarddv1.WatchMessagesRequest, stream api.Stream[*boarddv1.WatchMessagesResponse]) error {
	g, _, err := in.Host.Pin(ctx, request.GameId)
	if err != nil {
		return err
	}
	defer g.Unpin()
	tap := stepper.NewTap(&g.Post, lighten)
	defer tap.Close()

	closed := false
	for err = stream.Ready(); err == nil; {
		if next, missed := tap.Read(1); len(next) > 0 && ctx.Err() == nil {
			err = stream.Send(&boarddv1.WatchMessagesResponse{Message: describeRecord(next[0]), Missed: missed})
			continue
		}
		if closed {
			return g.Err()
		}
		select {
		case <-tap.Ready:
		case <-g.Done():
			closed = true // but what has been logged is sent first
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}
