package inspect

import (
	"fmt"
	"strings"
	"unicode"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/delivery"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/hosting"
	"github.com/boardd/boardd/actors/internal/stepper"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
	"github.com/boardd/boardd/supervisor"
)

// Describe puts a parcel of a game's post into words.
func Describe(parcel delivery.Parcel) *boarddv1.Message {
	message := &boarddv1.Message{
		Sender: coordinator.Name(parcel.From), Receiver: coordinator.Name(parcel.To),
		Name: messageName(parcel.Message), Detail: detail(parcel.Message), Fate: parcel.Fate.Note,
	}
	if m, ok := parcel.Message.(stamped); ok && m.GetStamp() != nil {
		message.Stamp = square.FormatStamp(m.GetStamp())
	}
	switch m := parcel.Message.(type) {
	case *actorv1.Changed:
		message.Kind, message.Color = view.Piece(piece.Piece(m.After))
	case interface{ GetPiece() uint32 }:
		message.Kind, message.Color = view.Piece(piece.Piece(m.GetPiece()))
	}
	return message
}

func describeRecord[O any](r stepper.Record[O]) *boarddv1.Message {
	message := Describe(r.Parcel())
	message.Ignored = r.Ignored
	return message
}

type stamped interface{ GetStamp() *actorv1.Stamp }

// remark stands for a message of which only the words are kept.
type remark struct {
	coordinator.Exchange
	name, detail string
}

// lighten returns what a log keeps of a message. Calls and the journal's
// messages point to far more than a log should keep alive.
func lighten(message any) any {
	switch m := message.(type) {
	case *api.Call:
		return &remark{name: messageName(m), detail: detail(m)}
	case *hosting.Opened, *hosting.Append, *hosting.Entries:
		return &remark{Exchange: coordinator.Exchange{Stamp: m.(stamped).GetStamp()}, name: messageName(m), detail: detail(m)}
	default:
		return message
	}
}

func detail(message any) string {
	switch m := message.(type) {
	case *actorv1.TestMove:
		return piece.Square(m.To).String() + when(m.Castle, "castling")
	case *actorv1.TestCapture:
		return piece.Square(m.To).String() + when(m.Castle, "castling")
	case *actorv1.MoveTo:
		return piece.Square(m.To).String() + when(m.Castle, "castling") + when(m.Lift, "lift") + when(m.EnPassant, "en passant") +
			when(m.Promotion != 0, "promoting to "+piece.Kind(m.Promotion).String())
	case *actorv1.Replace:
		return piece.Piece(m.Piece).String() + when(m.Seat, "seat")
	case *actorv1.Unknown:
		return fmt.Sprintf("%q", m.Name)
	case *actorv1.Verdict:
		var passing strings.Builder
		for _, s := range m.Traversed {
			passing.WriteString(" " + piece.Square(s).String())
		}
		return piece.Piece(m.Piece).String() + when(passing.Len() > 0, "passing"+passing.String())
	case *actorv1.IAm:
		return piece.Piece(m.Piece).String()
	case *actorv1.Changed:
		return fmt.Sprintf("%v to %v", piece.Piece(m.Before), piece.Piece(m.After))
	case *api.Call:
		return strings.TrimSpace(methodName(m.Request) + " " + arguments(m.Request))
	case *operation:
		return strings.TrimSpace(m.name + " " + m.detail)
	case *remark:
		return m.detail
	case *coordinator.Appended:
		return failure(m.Err)
	case *coordinator.Opened:
		return failure(m.Err)
	case *hosting.Opened:
		return failure(m.Err)
	case *hosting.Entries:
		return failure(m.Err)
	case *supervisor.Fault:
		return m.Name
	case *coordinator.Restarted:
		if m.Exit != "" {
			return fmt.Sprintf("a new %s, as the last %s", coordinator.Name(m.Address), m.Exit)
		}
		return coordinator.Name(m.Address)
	default:
		return ""
	}
}

// failure is the detail of an answer of the journal's.
func failure(err error) string {
	if err == nil {
		return ""
	}
	return "failed: " + err.Error()
}

func methodName(request proto.Message) string {
	return strings.TrimSuffix(string(request.ProtoReflect().Descriptor().Name()), "Request")
}

// arguments says in a few characters what a request is about.
func arguments(request proto.Message) (text string) {
	switch r := request.(type) {
	case *boarddv1.MakeMoveRequest:
		text = r.Move
	case api.Route:
		text = r.GetFromSquare() + " " + r.GetToSquare()
	case interface{ GetSquare() string }:
		text = r.GetSquare()
	case interface{ GetPlies() uint32 }:
		text = game.CountPlies(max(r.GetPlies(), 1))
	}
	if len(text) > 20 || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Sprintf("%.20q", text)
	}
	return text
}

func when(condition bool, text string) string {
	if condition {
		return ", " + text
	}
	return ""
}
