package chess

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/view"
	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/square"
)

// This file makes each actor a [workbench.Presenter], which shows a student only what the lessons speak of.

// squarePicture is what the dashboard draws for a square. Its pieces are letters, as in a FEN.
type squarePicture struct {
	Synced       bool     `json:"synced"`
	Piece        string   `json:"piece,omitempty"`
	History      []leg    `json:"history"` // the latest first
	MoveReach    []string `json:"moveReach"`
	CaptureReach []string `json:"captureReach"`
}

type leg struct {
	FromSquare string `json:"fromSquare"`
	ToSquare   string `json:"toSquare"`
	Captured   string `json:"captured,omitempty"`
}

type coordinatorPicture struct {
	Mirror string `json:"mirror"`
}

func (a *squareActor) Present() ([]workbench.Field, any) { return PresentSquare(a.State) }

// PresentSquare is [workbench.Presenter.Present] for any actor that runs a square's step.
func PresentSquare(s square.State) ([]workbench.Field, any) {
	holds := Held(s)
	p := piece.Piece(holds.GetPiece())
	move, capture := view.Reach(p, piece.Square(holds.GetSquare()))
	picture := squarePicture{
		Synced: holds != nil, Piece: icon(holds.GetPiece()),
		History: []leg{}, MoveReach: append([]string{}, move...), CaptureReach: append([]string{}, capture...), // never null in JSON
	}
	var history []string
	for h := holds.GetHistory(); h != nil; h = h.Earlier {
		picture.History = append(picture.History, leg{piece.Square(h.From).String(), piece.Square(h.To).String(), icon(h.Captured)})
		history = append(history, legWords(h))
	}
	slices.Reverse(history) // A move then keeps its number as the history grows.
	order := none
	if s.Order() != nil {
		order = fmt.Sprint("move to ", piece.Square(s.Order().To))
	}
	return []workbench.Field{
		leaf("piece", p), list("history", history), leaf("highest stamp", stampWords(s.Stamp())),
		leaf("synced", yesOrNo(holds != nil)), leaf("order in hand", order),
	}, picture
}

func legWords(h *actorv1.History) string {
	text := fmt.Sprintf("%v to %v", piece.Square(h.From), piece.Square(h.To))
	if captured := piece.Piece(h.Captured); captured != piece.Blank {
		text += fmt.Sprint(", taking a ", captured)
	}
	return text
}

func (a *coordinatorActor) Present() ([]workbench.Field, any) { return presentCoordinator(&a.State) }

func (a *hostedActor) Present() ([]workbench.Field, any) {
	return presentCoordinator(a.state.Coordinator())
}

func presentCoordinator(s *coordinator.State) (fields []workbench.Field, picture any) {
	version := "unknown until it has read the journal"
	if last := s.Last(); last != nil {
		version, picture = fmt.Sprint(last.Version), coordinatorPicture{last.Game.Mirror().Placement()}
	}
	return []workbench.Field{
		leaf("phase", s.Phase()), leaf("stamp", stampWords(s.Awaits())), leaf("waits for", awaited(s)), leaf("version", version),
	}, picture
}

func awaited(s *coordinator.State) string {
	const mostNamed = 8
	switch {
	case s.Awaits() == nil:
		return "a call"
	case s.Owed() == 0:
		return "the journal"
	case s.Owed().Count() > mostNamed:
		return fmt.Sprint(s.Owed().Count(), " squares")
	default:
		return game.ListSquares(s.Owed())
	}
}

const creation = "the game is created"

func (a *journalActor) Present() ([]workbench.Field, any) {
	entries := []string{creation}
	for i, entry := range a.Entries[1:] {
		before, after := &a.Entries[i].Game, &entry.Game
		if after.Ply() < before.Ply() {
			entries = append(entries, undoWords(before.Ply()-after.Ply()))
		} else {
			entries = append(entries, view.Move(after.LastAction(), &boarddv1.Move{}).San)
		}
	}
	return journalFields(a.Epoch, entries), nil
}

func (a *hostedJournal) Present() ([]workbench.Field, any) {
	entries := []string{creation}
	for _, entry := range a.entries[1:] {
		if entry.Event.Kind == boarddv1.EventKind_EVENT_KIND_UNDONE {
			entries = append(entries, undoWords(entry.Event.Plies))
		} else {
			entries = append(entries, entry.Event.GetGame().GetLastMove().GetSan())
		}
	}
	return journalFields(a.epoch, entries), nil
}

func undoWords(plies uint32) string { return "undo " + game.CountPlies(plies) }

// journalFields numbers each entry with its version.
func journalFields(epoch uint64, entries []string) []workbench.Field {
	return []workbench.Field{leaf("epoch", epoch), list("entries", entries)}
}

func (a *clientActor) Present() ([]workbench.Field, any) {
	call := none
	if len(a.queue.Waiting) > 0 {
		call = describeRequest(a.queue.Waiting[0].Call.Request)
	}
	return []workbench.Field{
		leaf("call in hand", call), leaf("calls answered", len(a.heard.answers)), leaf("version seen", a.heard.mark.Version),
	}, nil
}

const none = "none"

func leaf(name string, value any) workbench.Field {
	return workbench.Field{Name: name, Value: fmt.Sprint(value)}
}

// list numbers its items from 1.
func list(name string, items []string) workbench.Field {
	if len(items) == 0 {
		return leaf(name, none)
	}
	all := workbench.Field{Name: name}
	for i, item := range items {
		all.Fields = append(all.Fields, leaf(strconv.Itoa(i+1), item))
	}
	return all
}

func stampWords(stamp *actorv1.Stamp) string {
	if stamp == nil {
		return none
	}
	return square.FormatStamp(stamp)
}

func yesOrNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}
