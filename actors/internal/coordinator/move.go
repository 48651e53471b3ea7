package coordinator

import (
	"errors"
	"fmt"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// This file is one move, from top to bottom. A function that sends returns at
// once, and the on… function below it goes on when the answer comes.

// move works out which squares a written move means.
func (s *step) move(text string) error {
	intent, err := s.draft.Read(text)
	if err == nil {
		s.test(Testing, intent, s.draft.Mirror().Captures(intent), "")
	}
	return err
}

// test is step 1: ask the origin whether its piece can go there at all.
func (s *step) test(phase Phase, intent board.Intent, capture bool, xtra string) {
	s.intent = intent
	stamp := s.await(phase, board.BitboardOf(intent.From))
	if capture {
		s.send(Address(intent.From), &actorv1.TestCapture{Stamp: stamp, To: uint32(intent.To), Castle: intent.Castle, Xtra: xtra})
	} else {
		s.send(Address(intent.From), &actorv1.TestMove{Stamp: stamp, To: uint32(intent.To), Castle: intent.Castle, Xtra: xtra})
	}
}

// onVerdict is step 2: add what no square can know, which is whose turn it is,
// what stands on the squares passed over, and whether the king is left in check.
func (s *step) onVerdict(verdict *actorv1.Verdict) error {
	origin := board.BitboardOf(s.intent.From)
	if piece.Piece(verdict.Piece) != s.draft.Mirror().At(s.intent.From) {
		return disagreement(origin)
	}
	if s.phase == Asking {
		return s.answerTest(verdict)
	}
	action, err := s.draft.Judge(s.intent, verdict)
	switch {
	case errors.Is(err, state.ErrWrongVerdict):
		return disagreement(origin)
	case err != nil:
		return err
	default:
		return s.order(&action)
	}
}

// order is step 3: make the move on the draft, and send moveto. The rest is
// between the squares. The origin asks the target what_am_i, runs its closure,
// sends the target replace and becomes blank.
func (s *step) order(a *state.Action) (err error) {
	if s.change.Kind == boarddv1.EventKind_EVENT_KIND_REDONE {
		err = s.draft.Redo() // to the squares a redo is a move like any other
	} else {
		s.change.Effect, err = s.draft.Play(a, s.call.Arrived)
	}
	if claim, claims := s.call.Request.(*boarddv1.ClaimDrawRequest); claims && err == nil {
		err = s.draft.ClaimAfterMove(s.call, claim.Claim) // a wrong one is refused before any square has changed
	}
	switch {
	case err != nil:
	case a.IsCastling():
		s.lift(a)
	default:
		stamp := s.awaitChanges(Moving, a.Squares()|board.BitboardOf(a.From))
		s.send(Address(a.From), &actorv1.MoveTo{
			Stamp: stamp, To: uint32(a.To), Castle: a.Castle, Promotion: uint32(a.Promotion), EnPassant: a.IsEnPassant(),
		})
	}
	return err
}

// awaitChanges is await for messages that change their squares, and so may need a rollback.
func (s *step) awaitChanges(phase Phase, squares board.Bitboard) *actorv1.Stamp {
	s.written |= squares
	return s.await(phase, squares)
}

// lift takes a castling king and rook off the board. Neither is placed until
// both are up, since in Chess960 each may be bound for the other's square.
func (s *step) lift(a *state.Action) {
	legs, origins := a.Legs(nil), board.Bitboard(0)
	for _, leg := range legs {
		origins.Set(leg.From)
	}
	stamp := s.awaitChanges(Lifting, origins)
	for _, leg := range legs {
		s.send(Address(leg.From), &actorv1.MoveTo{Stamp: stamp, To: uint32(leg.To), Castle: true, Lift: true})
	}
}

// place hands the lifted pieces, as their squares reported them, to their targets.
func (s *step) place() {
	legs, targets := s.draft.LastAction().Legs(nil), board.Bitboard(0)
	for _, leg := range legs {
		targets.Set(leg.To)
	}
	stamp := s.awaitChanges(Placing, targets)
	for i, leg := range legs {
		s.send(Address(leg.To), &actorv1.Replace{Stamp: stamp, Piece: s.lifted[i].Before, History: s.lifted[i].History})
	}
}

// onChanged takes a square's report, and goes on after the last one.
func (s *step) onChanged(report *actorv1.Changed) error {
	if s.phase == Seating {
		s.onSeated()
		return nil
	}
	// A report carries the history of the square's new piece. A square that is
	// lifted from has none, and sends that of the piece in the air, with this move in it.
	holder := piece.Square(report.Square)
	if s.phase == Lifting {
		for i, leg := range s.draft.LastAction().Legs(nil) {
			if uint32(leg.From) == report.Square {
				s.lifted[i], holder = report, leg.To
			}
		}
	}
	switch err := s.verify(report, holder); {
	case err != nil || s.owed != 0:
		return err
	case s.phase == Lifting:
		s.place()
	case s.isSeries():
		return s.nextPly() // of a redo or an import
	default:
		s.commit()
	}
	return nil
}

// verify is step 4: see that the squares did what the draft did. Their reports
// fold into one delta, and XOR does not care in what order they come.
func (s *step) verify(report *actorv1.Changed, holder piece.Square) error {
	from := piece.Square(report.Square)
	s.reported = s.reported.Xor(board.QuadOf(from, piece.Piece(report.Before^report.After)))
	if !s.draft.AdoptHistory(holder, report.History) {
		return disagreement(board.BitboardOf(from))
	}
	if last := s.owed == 0 && s.phase != Lifting; last && s.reported != s.game.Mirror().Xor(s.draft.Mirror()) {
		return disagreement(s.written)
	}
	return nil
}

// commit is step 5: append the change to the journal. Until that is stored nothing has happened.
func (s *step) commit() {
	if s.revision != nil {
		s.append(s.updateEntry())
		return
	}
	entry := s.draft.Entry(s.change, s.now)
	entry.RequestId, entry.Fingerprint = s.call.Key, s.call.Fingerprint
	if score, imports := s.call.Request.(*actorv1.PlayScore); imports {
		entry.Moves = score.Moves
	}
	s.append(entry)
}

func (s *step) append(entry *journalv1.Entry) {
	s.entry = entry
	s.send(Journal, &Append{s.awaitOne(Appending), s.epoch, entry})
}

// onAppended is the commit point. Only now does the game change, do watchers
// hear, and is the caller answered.
func (s *step) onAppended(err error) error {
	switch id := s.config.GameID; {
	case errors.Is(err, storage.ErrFull):
		return storage.WriteError(id, err)
	case errors.Is(err, storage.ErrFenced) && s.config.Shared:
		s.send(Host, Close{api.Moved(id)}) // another process has opened the game, and owns it now
		return api.Moved(id)
	case err != nil:
		s.forget() // the entry may be stored all the same. Never guess: read back.
		return &failure{cause: fmt.Sprintf("the journal failed: %v", err)}
	}
	s.draft.Commit(s.entry)
	s.game, s.written = new(s.draft), 0
	s.send(Host, &Publish{s.game, s.epoch})
	if byNoCaller := s.entry.Fingerprint == nil; byNoCaller {
		return nil // a fallen flag, say, was stored ahead of the call, which has yet to be served
	}
	if s.revision != nil && !state.EndsUpdate(s.entry) {
		return nil // the update of an import has more changes to make
	}
	return s.answer(api.KindOf(s.call.Request).Respond(s.entry.Event), nil)
}
