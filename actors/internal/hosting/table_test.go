package hosting_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/inspect"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

// table is a whole game as 65 values and a list of parcels. It has no actor
// system, goroutine or clock: a test is a loop that calls Step.
type table struct {
	*testing.T
	coordinator hosting.State
	squares     [64]square.State
	journal     []*journalv1.Entry
	inFlight    []delivery.Parcel

	tamper  func(delivery.Parcel) any // gives what arrives in a parcel's place, or nil for nothing
	calls   uint64
	replies []*hosting.Reply
	said    []string // the transcript
	verbose bool     // with phases, and what the host is told
}

func newTable(t *testing.T, creation *boarddv1.CreateGameRequest, moves string) *table {
	t.Helper()
	first, err := state.FirstEntry("g", creation, nil, clocks.Instant{})
	if err != nil {
		t.Fatal(err)
	}
	tb := &table{T: t, journal: []*journalv1.Entry{first}}
	for s := range tb.squares {
		tb.squares[s] = square.New(piece.Square(s))
	}
	tb.restart(1)
	for text := range strings.FieldsSeq(moves) {
		tb.must(move(text))
	}
	tb.said = nil
	return tb
}

func move(text string) *boarddv1.MakeMoveRequest { return &boarddv1.MakeMoveRequest{Move: text} }

func (t *table) restart(incarnation uint32) {
	t.coordinator = hosting.New(hosting.Config{Config: coordinator.Config{Incarnation: incarnation, MaxAttempts: 5}, GameID: "g", MaxVersion: 1 << 20})
	t.send(coordinator.Supervisor, coordinator.Self, &coordinator.Restarted{Address: coordinator.Self})
	t.run()
}

func (t *table) say(format string, args ...any) {
	t.said = append(t.said, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

func (t *table) send(from, to int, message any) {
	parcel := delivery.Parcel{From: from, To: to, Message: message}
	if t.tamper != nil && from != coordinator.Supervisor && to != coordinator.Journal {
		parcel.Message = t.tamper(parcel)
	}
	m, fate := inspect.Describe(delivery.Parcel{From: from, To: to, Message: cmp.Or(parcel.Message, message)}), ""
	if parcel.Message == nil {
		fate = " [lost]"
	} else {
		t.inFlight = append(t.inFlight, parcel)
	}
	t.say("%11s -> %-11s %s", m.Sender, m.Receiver, strings.TrimSpace(m.Name+" "+m.Detail)+fate)
}

// run delivers parcels in the order sent. If none is left while an answer is owed, the deadline comes.
func (t *table) run() {
	for len(t.inFlight) > 0 {
		parcel := t.inFlight[0]
		t.inFlight = t.inFlight[1:]
		switch parcel.To {
		case coordinator.Self:
			t.stepCoordinator(parcel.Message)
		case coordinator.Journal:
			t.send(coordinator.Journal, coordinator.Self, t.consult(parcel.Message))
		default:
			t.stepSquare(parcel.To, parcel.Message)
		}
		if stamp := t.coordinator.Coordinator().Awaits(); len(t.inFlight) == 0 && stamp != nil {
			t.send(coordinator.Supervisor, coordinator.Self, &coordinator.Deadline{Exchange: coordinator.Exchange{Stamp: stamp}})
		}
	}
}

func (t *table) stepCoordinator(message any) {
	before := t.coordinator.Coordinator().Phase()
	effects, err := t.coordinator.Step(stoppedClock, message, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range effects {
		switch m := e.Message.(type) {
		case *hosting.Reply:
			t.replies = append(t.replies, m)
		case *coordinator.Failed:
			if t.verbose {
				t.say("            (attempt %d fails: %s)", m.Attempt, m.Cause)
			}
		default:
			if e.To != coordinator.Observer {
				t.send(coordinator.Self, e.To, m)
			}
		}
	}
	if t.verbose && t.coordinator.Coordinator().Phase() != before {
		t.say("            (%s)", t.coordinator.Coordinator().Phase())
	}
}

func (t *table) stepSquare(at int, message any) {
	next, letters, err := t.squares[at].Step(message, nil)
	if err != nil {
		t.crash(at, err)
		return
	}
	t.squares[at] = next
	for _, letter := range letters {
		t.send(at, letter.To, letter.Message)
	}
}

func (t *table) crash(at int, reason error) {
	t.squares[at] = square.New(piece.Square(at))
	bad, _ := errors.AsType[*square.BadOrder](reason)
	t.send(coordinator.Supervisor, coordinator.Self, &coordinator.Restarted{Address: at, Exit: "crashed with " + reason.Error(), BadOrder: bad})
}

func (t *table) consult(request any) any {
	switch r := request.(type) {
	case *coordinator.Open:
		return &hosting.Opened{Exchange: r.Exchange, Epoch: 1, Entries: slices.Clone(t.journal)}
	case *hosting.Read:
		rest := t.journal[r.From-1:]
		return &hosting.Entries{Exchange: r.Exchange, Entries: slices.Clone(rest[:min(len(rest), r.Limit)])}
	default:
		a := r.(*hosting.Append)
		if a.Entry.Event.Game.Version != uint64(len(t.journal)+1) {
			t.Fatalf("%v does not follow version %d", a.Entry, len(t.journal))
		}
		t.journal = append(t.journal, a.Entry)
		return &coordinator.Appended{Exchange: a.Exchange}
	}
}

func (t *table) newCall(request proto.Message) *api.Call {
	t.calls++
	call := &api.Call{ID: t.calls, Request: request, Caller: api.Caller{Admin: true}}
	if api.KindOf(request).Changes() {
		call.Key, call.Fingerprint = api.RequestID(request), api.Fingerprint(request)
	}
	return call
}

func (t *table) try(request proto.Message) (proto.Message, error) {
	t.Helper()
	t.replies = nil
	t.send(coordinator.Client, coordinator.Self, t.newCall(request))
	if t.run(); len(t.replies) != 1 || t.coordinator.Coordinator().Phase() != coordinator.Idle {
		t.Fatalf("%d replies to %v, and the coordinator is %s", len(t.replies), request, t.coordinator.Coordinator().Phase())
	}
	return t.replies[0].Response, t.replies[0].Err
}

func (t *table) must(request proto.Message) proto.Message {
	t.Helper()
	response, err := t.try(request)
	if err != nil {
		t.Fatalf("%v: %v", request, err)
	}
	return response
}

// refusal returns a call's reason and who gave it, or "ok".
func (t *table) refusal(request proto.Message) string {
	t.Helper()
	_, err := t.try(request)
	if refused, ok := errors.AsType[*api.Error](err); ok {
		return strings.TrimSpace(refused.Reason + " " + refused.Metadata["refused_by"])
	}
	return "ok"
}

// once tampers with the first parcel that is described as "sender name".
func (t *table) once(which string, change func(message any) any) {
	t.tamper = func(parcel delivery.Parcel) any {
		if m := inspect.Describe(parcel); m.Sender+" "+m.Name != which {
			return parcel.Message
		}
		t.tamper = nil
		return change(parcel.Message)
	}
}

// transcript returns what has been said since the last time, under a heading.
func (t *table) transcript(heading string) string {
	defer func() { t.said = nil }()
	return "\n" + strings.TrimSpace("# "+heading) + "\n" + strings.Join(t.said, "\n") + "\n"
}

// audit requires the squares, the mirror and the journal to agree, at some version.
func (t *table) audit(version int) {
	t.Helper()
	t.tamper = nil
	if audit := t.must(&boarddv1.AuditRequest{}).(*boarddv1.AuditResponse); !audit.Consistent || len(t.journal) != version {
		t.Errorf("at version %d, not %d: %q", len(t.journal), version, audit.Problems)
	}
}

func stoppedClock(bool) clocks.Instant { return clocks.Instant{} }
