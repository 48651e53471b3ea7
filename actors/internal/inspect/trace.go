package inspect

import (
	"context"
	"errors"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/stepper"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxTrace = 1000

// Trace has a job's answer carry the messages that it caused, if its request
// asks for that. The trace begins with the first attempt, which leaves out the waking of the game.
func Trace(job host.Job) host.Job {
	if r, ok := job.Request.(interface{ GetTrace() bool }); !ok || !r.GetTrace() {
		return job
	}
	var tap *stepper.Tap
	var once sync.Once // spent by the answer too, so that no tap is left behind
	job.OnServe = func(post *delivery.Post) { once.Do(func() { tap = stepper.NewTapWithReceipts(post, keepInTrace) }) }
	done := job.Done
	job.Done = func(response proto.Message, err error) {
		var messages []*boarddv1.Message
		if once.Do(func() {}); tap != nil {
			tap.Close()
			records, _ := tap.Read(maxTrace)
			for _, r := range records {
				messages = append(messages, describeRecord(r))
			}
		}
		done(withTrace(messages, response, err))
	}
	return job
}

func keepInTrace(parcel delivery.Parcel, logged uint64) any {
	if logged >= maxTrace || parcel.From == coordinator.Client {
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
	tap := stepper.NewTap(&g.Post, func(parcel delivery.Parcel, _ uint64) any { return lighten(parcel.Message) })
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
