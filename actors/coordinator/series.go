package coordinator

import "github.com/boardd/boardd/actors/game"

// These requests are for a series of plies. The squares make one after another, and all are stored as one change.
type (
	// MakeMoves asks for written moves, of which some may be [game.NullMove].
	MakeMoves struct{ Moves []string }
	// Redo makes again some plies that were undone.
	Redo struct{ Plies uint32 }
)

func (s *step) isSeries() bool {
	switch s.call.Request.(type) {
	case MakeMoves, Redo:
		return true
	default:
		return false
	}
}

// nextPly starts the next ply of a series. If no ply is left, it commits.
func (s *step) nextPly() error {
	made := s.draft.Ply() - s.last.Game.Ply()
	if r, ok := s.call.Request.(MakeMoves); ok {
		return s.makeMoves(r.Moves[made:])
	}
	return s.redo(s.call.Request.(Redo).Plies - made)
}

func (s *step) makeMoves(rest []string) error {
	for _, move := range rest {
		if move != game.NullMove {
			return s.makeMove(move)
		}
		err := s.draft.Pass() // No piece moves, so there is nothing to ask a square.
		if err != nil {
			return err
		}
	}
	s.commit()
	return nil
}

func (s *step) redo(rest uint32) error {
	err := s.draft.CheckRedo(rest)
	if err != nil {
		return err
	}
	for range rest {
		action := s.draft.NextAction()
		if !action.Passes && !action.Replaces {
			return s.moveTo(action.Intent)
		}
		err = s.draft.Redo()
		if err != nil {
			return err
		}
		if action.Replaces {
			s.replace(action.Squares())
			return nil
		}
	}
	s.commit()
	return nil
}
