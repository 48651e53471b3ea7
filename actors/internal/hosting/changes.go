package hosting

import (
	"fmt"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/actors/internal/state"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// change gives the coordinator the order for a request that changes the game.
func (s *step) change() error {
	switch request := s.call.Request.(type) {
	case *boarddv1.MakeMoveRequest:
		return s.makeMove(state.Change{Kind: boarddv1.EventKind_EVENT_KIND_MOVED}, request.Move)
	case *boarddv1.MoveToRequest:
		return s.moveTo(request)
	case *boarddv1.RedoRequest:
		return s.redo(max(request.Plies, 1))
	case *actorv1.PlayScore:
		return s.playScore(request)
	case *boarddv1.ClaimDrawRequest:
		if request.Move != "" {
			return s.makeMove(state.Change{Kind: boarddv1.EventKind_EVENT_KIND_DRAW_CLAIMED, Moved: true}, request.Move)
		}
	}
	return s.apply()
}

func (s *step) makeMove(change state.Change, text string) error {
	err := s.draft.CheckWrittenMove(s.call, text)
	if err != nil {
		return err
	}
	s.giveChange(change, coordinator.MakeMove{Move: text})
	return nil
}

func (s *step) moveTo(request *boarddv1.MoveToRequest) error {
	intent, err := api.ParseIntent(request, request.Promotion)
	if err != nil {
		return err
	}
	err = s.draft.CheckMove(s.call, intent)
	if err != nil {
		return err
	}
	s.giveChange(state.Change{Kind: boarddv1.EventKind_EVENT_KIND_MOVED}, coordinator.MoveTo{Intent: intent})
	return nil
}

func (s *step) redo(plies uint32) error {
	err := s.draft.CheckRedo(plies)
	if err != nil {
		return err
	}
	s.giveChange(state.Change{Kind: boarddv1.EventKind_EVENT_KIND_REDONE, Plies: plies}, coordinator.Redo{Plies: plies})
	return nil
}

func (s *step) playScore(score *actorv1.PlayScore) error {
	if isUpdate(score) {
		return s.update(score)
	}
	err := s.draft.CheckNotDeclared()
	if err != nil && len(score.Moves) > 0 {
		return err
	}
	change := state.Change{Kind: boarddv1.EventKind_EVENT_KIND_IMPORTED, Plies: uint32(len(score.Moves))}
	s.giveChange(change, coordinator.MakeMoves{Moves: score.Moves})
	return nil
}

// apply serves a change that is no move: an offer, an ending, an undo or a lab board's replace.
func (s *step) apply() error {
	change, err := s.draft.Apply(s.call)
	if err != nil {
		return err
	}
	err = s.draft.CheckOffers(change, s.config.MaxVersion)
	if err != nil {
		return err
	}
	s.store(change)
	return nil
}

// store has the coordinator commit a change that the draft has made already.
func (s *step) store(change state.Change) {
	s.giveChange(change, coordinator.StoreDraft{Changed: change.Squares})
}

func (s *step) giveChange(change state.Change, request any) {
	s.pending = change
	s.give(request, s.draft.Core)
}

// adopt brings the draft up to date with the coordinator's, once the squares have done their part.
func (s *step) adopt(next *game.Game) {
	switch s.order.Request.(type) {
	case coordinator.StoreDraft:
		s.draft.Core = next
	case coordinator.Redo:
		s.draft.AdoptRedo(next)
	default:
		s.draft.AdoptMoves(next, s.call.Arrived)
	}
}

// newEntry does what a request asks for after its moves, and returns the entry that stores all of it.
func (s *step) newEntry() *journalv1.Entry {
	if s.revision != nil {
		return s.updateEntry()
	}
	var moves []string
	switch request := s.call.Request.(type) {
	case *boarddv1.ClaimDrawRequest:
		s.claimAfterMove(request)
	case *actorv1.PlayScore:
		moves = request.Moves
		s.draft.RecordResult(request.Result)
		if request.Lock {
			s.draft.Lock(s.call, true)
		}
	}
	entry := s.draft.Entry(s.pending, s.now())
	entry.RequestId = s.call.Key
	entry.Fingerprint = s.call.Fingerprint
	entry.Moves = moves
	return entry
}

func (s *step) claimAfterMove(request *boarddv1.ClaimDrawRequest) {
	if !s.pending.Moved {
		return
	}
	err := s.draft.ClaimAfterMove(s.call, request.Claim)
	if err != nil {
		panic(fmt.Sprintf("a claim that passed its check is wrong: %v", err))
	}
}

// answerChange ends the call with the entry that has been committed, if that was its last.
func (s *step) answerChange() error {
	if s.entry.Fingerprint == nil {
		return nil // A fallen flag, say, was stored ahead of the call, which has yet to be served.
	}
	if s.revision != nil && !imports.EndsUpdate(s.entry) {
		return nil // The update of an import has more changes to make.
	}
	return s.answer(api.KindOf(s.call.Request).Respond(s.entry.Event), nil)
}
