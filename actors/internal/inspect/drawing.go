package inspect

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/stepper"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// drawing turns a call's transcript into spans. The call's time is divided into
// stages, such as the wait in the queue and each attempt. A message belongs to the stage in which it was sent.
type drawing struct {
	tracer trace.Tracer
	call   trace.Span
	now    time.Time // of the line that is being drawn

	stage     trace.Span // nil between stages
	stageName string
	// unreceived has the stage's messages that never arrive, by their receiver. They last until it or the stage ends.
	unreceived map[int][]trace.Span
	// syncsAll is set in a stage that syncs all 64 squares. It shows only those of their messages that go wrong.
	syncsAll bool

	attempts   int
	rolledBack bool                  // The present attempt has been rolled back.
	restarts   map[int]trace.Span    // by the actor's address
	atJournal  map[string]trace.Span // by the request's stamp
}

func drawSpans(ctx context.Context, lines []stepper.Line, ended time.Time) {
	call := trace.SpanFromContext(ctx)
	d := drawing{
		tracer: call.TracerProvider().Tracer("github.com/boardd/boardd/actors"), call: call,
		unreceived: map[int][]trace.Span{}, restarts: map[int]trace.Span{}, atJournal: map[string]trace.Span{},
	}
	for _, line := range lines {
		d.now = line.Extra.Sent
		d.draw(line)
	}
	if len(lines) == stepper.MaxTranscript {
		d.beginStage("more messages, which are left out")
	}
	d.now = ended
	d.endAll()
}

func (d *drawing) draw(line stepper.Line) {
	switch note := line.Message.(type) {
	case host.Queued:
		d.beginStage("queue")
	case turnBegan:
		d.endStage()
		if note.asleep {
			d.beginStage("wake")
		}
	case hosting.Serving:
		d.attempts++
		d.beginStage("attempt")
		d.stage.SetAttributes(attribute.Int("boardd.attempt", d.attempts))
	case coordinator.RolledBack:
		d.rolledBack = true
	case *coordinator.Failed:
		d.onFailed(note.Cause)
	case host.Exited:
		d.onExited(note)
	case host.Rebuilding:
		d.failStage(note.Cause)
		d.endAll()
		d.beginStage("rebuild")
	case host.TurnEnded:
		d.endAll()
	default:
		d.drawMessage(line)
	}
}

func (d *drawing) onFailed(cause string) {
	d.failStage(cause)
	if d.rolledBack {
		d.beginStage("rollback")
	} else {
		d.beginStage("recovery")
	}
}

func (d *drawing) onExited(exited host.Exited) {
	actor := coordinator.Name(exited.Address)
	d.endUnreceived(exited.Address)
	if exited.Address == coordinator.Self { // It cannot say itself that its attempt has failed.
		d.failStage(actor + " " + exited.Exit.String())
		d.beginStage("recovery")
	}
	d.restarts[exited.Address] = d.start(d.call, "restart "+actor, attribute.String("boardd.exit", exited.Exit.String()))
}

func (d *drawing) drawMessage(line stepper.Line) {
	message := describeRecord(line)
	if news, isRestart := line.Message.(*coordinator.Restarted); isRestart {
		d.end(d.restarts[news.Address])
		delete(d.restarts, news.Address)
	}
	if line.From == coordinator.Journal {
		d.endAtJournal(message)
	}
	if line.Extra.Received.IsZero() && message.Fate == "" && line.From != coordinator.Supervisor {
		message.Fate = "not received" // A debugger has dropped it, or its receiver is gone.
	}
	concernsSquare := min(line.From, line.To) < coordinator.Self
	if d.syncsAll && concernsSquare && message.Fate == "" && message.Ignored == "" {
		return
	}

	span := d.start(d.parent(), spanName(line, message), attributesOf(message)...)
	if message.Fate != "" {
		span.SetStatus(codes.Error, message.Fate)
	}
	if line.Extra.Received.IsZero() {
		d.unreceived[line.To] = append(d.unreceived[line.To], span)
	} else {
		span.End(trace.WithTimestamp(line.Extra.Received))
	}
	if line.To == coordinator.Journal {
		d.beginAtJournal(message)
	}
}

// spanName names only one end of a message, since tracing systems keep a list of all names.
func spanName(line stepper.Line, message *boarddv1.Message) string {
	if line.To == coordinator.Self {
		return message.Name + " from " + message.Sender
	}
	return message.Name + " to " + message.Receiver
}

func attributesOf(message *boarddv1.Message) (attributes []attribute.KeyValue) {
	for _, field := range [][2]string{
		{"boardd.sender", message.Sender}, {"boardd.receiver", message.Receiver}, {"boardd.detail", message.Detail},
		{"boardd.stamp", message.Stamp}, {"boardd.fate", message.Fate}, {"boardd.ignored", message.Ignored},
	} {
		if field[1] != "" {
			attributes = append(attributes, attribute.String(field[0], field[1]))
		}
	}
	return attributes
}

func (d *drawing) beginAtJournal(request *boarddv1.Message) {
	name := "journal read"
	switch request.Name {
	case "append":
		name = "journal sync"
	case "open":
		d.syncsAll = true
		if d.stageName == "rollback" { // Nobody knows yet whether the move is stored, so it may not be undone.
			d.stage.SetName("recovery")
		}
	}
	if d.atJournal[request.Stamp] == nil { // or this is a copy, which the journal ignores
		d.atJournal[request.Stamp] = d.start(d.parent(), name)
	}
}

func (d *drawing) endAtJournal(answer *boarddv1.Message) {
	span := d.atJournal[answer.Stamp]
	if span != nil && answer.Detail != "" { // The journal's answers have a detail only when they have failed.
		span.SetStatus(codes.Error, answer.Detail)
	}
	d.end(span)
	delete(d.atJournal, answer.Stamp)
}

func (d *drawing) beginStage(name string) {
	d.endStage()
	d.stage, d.stageName = d.start(d.call, name), name
}

func (d *drawing) failStage(cause string) {
	if d.stage != nil {
		d.stage.SetStatus(codes.Error, cause)
	}
}

func (d *drawing) endUnreceived(receiver int) {
	for _, span := range d.unreceived[receiver] {
		d.end(span)
	}
	delete(d.unreceived, receiver)
}

func (d *drawing) endStage() {
	for receiver := range d.unreceived {
		d.endUnreceived(receiver)
	}
	d.end(d.stage)
	d.stage, d.stageName = nil, ""
	d.syncsAll, d.rolledBack = false, false
}

func (d *drawing) endAll() {
	d.endStage()
	for _, span := range d.restarts {
		d.end(span)
	}
	for _, span := range d.atJournal {
		d.end(span)
	}
	clear(d.restarts)
	clear(d.atJournal)
}

func (d *drawing) parent() trace.Span {
	if d.stage == nil {
		return d.call
	}
	return d.stage
}

func (d *drawing) start(parent trace.Span, name string, attributes ...attribute.KeyValue) trace.Span {
	ctx := trace.ContextWithSpan(context.Background(), parent)
	_, span := d.tracer.Start(ctx, name, trace.WithTimestamp(d.now), trace.WithAttributes(attributes...))
	return span
}

func (d *drawing) end(span trace.Span) {
	if span != nil {
		span.End(trace.WithTimestamp(d.now))
	}
}
