package inspect

import (
	"context"

	"go.opentelemetry.io/otel/trace"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/stepper"
)

// turnBegan is noted in a transcript when its call has come to the head of the queue.
type turnBegan struct{ asleep bool }

// Spans has a job's way through its game drawn as OpenTelemetry spans, if ctx has a span that is
// recording. The messages only fill a transcript. Whoever answers the call, as a rule the coordinator, then turns that into spans.
func (in *Inspector) Spans(ctx context.Context, job host.Job) host.Job {
	if !trace.SpanFromContext(ctx).IsRecording() {
		return job
	}
	request, follow, done := job.Request, job.Follow, job.Done
	transcript := &stepper.Transcript{Now: in.Host.Clock.Now, Keep: func(parcel delivery.Parcel) any {
		call, isCall := parcel.Message.(*api.Call)
		switch {
		case !isCall:
			return lighten(parcel.Message)
		case call.Request == request:
			return &remark{name: messageName(call)} // Its detail would be the caller's own text.
		default:
			return nil
		}
	}}
	job.Follow = func(g *host.Game, event any) {
		noteEvent(transcript, g, event)
		if follow != nil {
			follow(g, event)
		}
	}
	job.Done = func(response proto.Message, err error) {
		lines, ended := transcript.Lines(), in.Host.Clock.Now()
		done(response, err)
		drawSpans(ctx, lines, ended)
	}
	return job
}

func noteEvent(transcript *stepper.Transcript, g *host.Game, event any) {
	switch event.(type) {
	case host.TurnBegan:
		began := transcript.Begin(&g.Post)
		if began {
			transcript.Note(turnBegan{asleep: g.Committed() == nil})
		}
	case host.TurnEnded:
		transcript.Note(event)
		transcript.End()
	default:
		transcript.Note(event)
	}
}
