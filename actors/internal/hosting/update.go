package hosting

import (
	"bytes"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/imports"
	"github.com/boardd/boardd/actors/internal/state"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// An update of an import is one call that makes several changes. Each is stored
// and published by itself, after which the call is served afresh. So nobody
// can move in between, and an update that was interrupted goes on from wherever it got to.

func isUpdate(request proto.Message) bool {
	score, _ := request.(*actorv1.PlayScore)
	return score.GetRevisedScore() != ""
}

// update starts the next change that brings the game nearer to a later file.
func (s *step) update(score *actorv1.PlayScore) (err error) {
	kept := s.game.Core.Ply()
	underWay := bytes.Equal(s.game.LastEntry().Fingerprint, s.stepFingerprint())
	if !underWay {
		kept, err = s.game.PlanUpdate(score, s.config.MaxVersion)
		if err == nil {
			err = access.CheckArchived(s.call.Caller, s.game.View())
		}
		if err != nil {
			return err
		}
	}
	s.revision = &journalv1.Revision{}
	s.draft.PlayOn(true)
	var change state.Change
	switch {
	case kept < s.game.Core.Ply():
		change, err = s.draft.UndoTo(kept)
	case int(kept) == len(score.Moves):
		change, s.revision, err = s.draft.EndUpdate(score)
	case score.Moves[kept] == game.NullMove:
		// Only an import's entry can hold a null move.
		change = state.Change{Kind: boarddv1.EventKind_EVENT_KIND_IMPORTED, Plies: 1}
		err = s.draft.Pass()
	default:
		return s.makeMove(state.Change{Kind: boarddv1.EventKind_EVENT_KIND_MOVED}, score.Moves[kept])
	}
	if err == nil {
		s.store(change)
	}
	return err
}

// updateEntry is the entry for one change of an update. Only the last answers the call, and so has its fingerprint.
func (s *step) updateEntry() *journalv1.Entry {
	s.draft.PlayOn(false)
	entry := s.draft.Entry(s.pending, s.now())
	entry.Revision, entry.Fingerprint = s.revision, s.stepFingerprint()
	if imports.EndsUpdate(entry) {
		entry.Fingerprint = s.call.Fingerprint
	}
	if s.pending.Kind == boarddv1.EventKind_EVENT_KIND_IMPORTED {
		entry.Moves = []string{game.NullMove}
	}
	return entry
}

func (s *step) stepFingerprint() []byte { return slices.Concat(s.call.Fingerprint, []byte{0}) }
