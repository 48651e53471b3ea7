package coordinator

import (
	"errors"
	"fmt"

	"github.com/boardd/boardd/actors/game"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	"github.com/boardd/boardd/square"
)

// This file is one move, in five parts, from top to bottom.
// A function that sends returns at once, and the on… function below it goes on when the answer comes.

// MakeMove asks for a move as a player would write it, such as "Nf3" or "g1f3".
type MakeMove struct{ Move string }

func (s *step) makeMove(text string) error {
	intent, err := s.draft.Read(text)
	if err != nil {
		return err
	}
	s.test(Testing, intent, s.draft.Mirror().Captures(intent), "")
	return nil
}

// MoveTo asks the coordinator for a move by its two squares. On a lab board it is not tested first, so a wrong one crashes its origin.
type MoveTo struct{ board.Intent }

func (s *step) moveTo(intent board.Intent) error {
	if s.draft.IsLab() {
		return s.order(s.draft.LabAction(intent))
	}
	s.test(Testing, intent, s.draft.Mirror().Captures(intent), "")
	return nil
}

// test is part 1: ask the origin whether its piece can go there at all.
func (s *step) test(phase Phase, intent board.Intent, capture bool, xtra string) {
	s.intent = intent
	origin := square.Address(intent.From)
	stamp := s.await(phase, board.BitboardOf(intent.From))
	if capture {
		s.send(origin, &actorv1.TestCapture{Stamp: stamp, To: uint32(intent.To), Castle: intent.Castle, Xtra: xtra})
	} else {
		s.send(origin, &actorv1.TestMove{Stamp: stamp, To: uint32(intent.To), Castle: intent.Castle, Xtra: xtra})
	}
}

// onVerdict is part 2: add what no square can know, which is whose turn it is,
// what stands on the squares passed over, and whether the king is left in check.
func (s *step) onVerdict(verdict *actorv1.Verdict) error {
	origin := board.BitboardOf(s.intent.From)
	if piece.Piece(verdict.Piece) != s.draft.Mirror().At(s.intent.From) {
		return disagreement(origin)
	}
	action, err := s.draft.Judge(s.intent, verdict)
	switch {
	case errors.Is(err, game.ErrWrongVerdict):
		return disagreement(origin)
	case s.phase == Asking:
		s.reply(Tested{verdict, err}, nil) // The client only wanted to know.
		return nil
	case err != nil:
		return err
	default:
		return s.order(action)
	}
}

// order is part 3: make the move on the draft, and send moveto. The rest is
// between the squares. The origin sends the target WhatAmI, to learn which of its own two
// closures to run. Then it sends its piece to the target in a Replace, and becomes blank.
func (s *step) order(a game.Action) error {
	err := s.playOnDraft(a)
	if err != nil {
		return err
	}
	if a.Legal.IsCastling() {
		s.lift()
		return nil
	}
	stamp := s.awaitChanges(Moving, a.Squares())
	s.send(square.Address(a.From), &actorv1.MoveTo{
		Stamp: stamp, To: uint32(a.To), Castle: a.Castle, Promotion: uint32(a.Promotion), EnPassant: a.Legal.IsEnPassant(),
	})
	return nil
}

func (s *step) playOnDraft(a game.Action) error {
	if _, redoes := s.call.Request.(Redo); redoes {
		return s.draft.Redo() // To the squares, a redo is a move like any other.
	}
	return s.draft.Play(a)
}

// awaitChanges is await for messages that change their squares, and so may need a rollback.
func (s *step) awaitChanges(phase Phase, squares board.Bitboard) *actorv1.Stamp {
	s.written |= squares
	return s.await(phase, squares)
}

// onChanged takes a square's report, and goes on after the last one.
func (s *step) onChanged(report *actorv1.Changed) error {
	switch s.phase {
	case Syncing:
		s.onSynced()
		return nil
	case Lifting:
		return s.onLifted(report)
	}
	err := s.verify(report, piece.Square(report.Square))
	if err != nil || s.owed != 0 {
		return err
	}
	if s.isSeries() {
		return s.nextPly()
	}
	s.commit()
	return nil
}

// verify is part 4: see that the squares did what the draft did. XOR joins their
// reports into one difference, and does not care in what order they come.
// The holder is the square whose history in the draft must equal the reported one.
func (s *step) verify(report *actorv1.Changed, holder piece.Square) error {
	from := piece.Square(report.Square)
	s.reported = s.reported.Xor(board.QuadOf(from, piece.Piece(report.Before^report.After)))
	same := s.draft.AdoptHistory(holder, report.History)
	if !same {
		return disagreement(board.BitboardOf(from))
	}
	complete := s.owed == 0 && s.phase != Lifting
	if complete && s.reported != s.last.Game.Mirror().Xor(s.draft.Mirror()) {
		return disagreement(s.written)
	}
	return nil
}

// commit is part 5: append the change to the journal. The squares have changed
// already, but the move counts only once it is stored. Until then it can be rolled back.
func (s *step) commit() {
	stamp := s.await(Appending, 0)
	request := &Append{Exchange{stamp}, s.epoch, Entry{Version: s.last.Version + 1, Call: s.call.ID, Game: s.draft}}
	s.entry = &request.Entry
	s.send(Journal, request)
}

// onAppended learns whether the journal has stored the change. The coordinator changes its own game,
// tells the observer and replies only now, so that it never reports a move that could be lost.
func (s *step) onAppended(m *Appended) error {
	if m.Refused {
		return m.Err
	}
	if m.Err != nil {
		s.forget() // The entry may be stored all the same, so only the journal can say what the game is.
		return &failure{cause: fmt.Sprintf("the journal failed: %v", m.Err)}
	}
	s.last = s.entry
	s.send(Observer, Committed{s.last})
	s.reply(s.last, nil)
	return nil
}
