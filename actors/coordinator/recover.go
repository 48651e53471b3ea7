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

// failure is an error of the actors and not of the request, so the call is
// tried again. Any other error refuses the call.
type failure struct {
	cause    string
	suspects board.Bitboard // squares that may be stale because of it
}

func (f *failure) Error() string { return f.cause }

func disagreement(squares board.Bitboard) error {
	return &failure{"the mirror disagrees with " + game.ListSquares(squares), squares}
}

// ErrGaveUp ends a call that has used all its attempts. Its change may be stored, or it may not.
var ErrGaveUp = errors.New("gave up")

// onRestarted notes that a square is new, and so empty. If it owed an answer, none will come.
func (s *step) onRestarted(m *Restarted) error {
	if m.Address == Self {
		return nil // A new coordinator knows that already. The message only makes it begin.
	}
	at := piece.Square(m.Address)
	s.stale.Set(at)
	switch {
	case !s.owed.Test(at):
		return nil // It is synced before the next attempt.
	case s.awaitsStop():
		s.onStopped()
		return nil
	case m.BadOrder != nil && s.last.Game.IsLab() && s.IsCurrent(m.BadOrder.Stamp):
		// On a lab board the call itself may be the bad order. Another attempt would only crash the new square.
		return fmt.Errorf("%v crashed with %w; the supervisor has restarted it", at, m.BadOrder)
	default:
		return &failure{cause: fmt.Sprintf("%v %s", at, m.Exit)}
	}
}

func (s *step) onDeadline() error {
	s.send(Observer, TimedOut{})
	if s.owed != 0 {
		return &failure{cause: "no answer from " + game.ListSquares(s.owed)}
	}
	s.forget() // No square owes an answer, so it is the journal that does.
	return &failure{cause: "the journal's answer was lost"}
}

// recoverFrom rolls back after an error, if there is one. After a refusal it ends the
// call. After a failure it keeps the call, which Step then tries again, a limited number of times.
func (s *step) recoverFrom(err error) (fatal error) {
	if err == nil {
		return nil
	}
	s.rollBack()
	failed, isFailure := errors.AsType[*failure](err)
	if !isFailure {
		s.reply(nil, err)
		return nil
	}
	s.stale |= failed.suspects
	s.failures++
	s.send(Observer, &Failed{failed.cause, s.failures})
	if s.failures < s.config.MaxAttempts {
		return nil
	}
	if s.call == nil {
		return fmt.Errorf("cannot make the game ready: %w", failed)
	}
	s.reply(nil, fmt.Errorf("%w after %d attempts, and the last error was: %w", ErrGaveUp, s.failures, failed))
	return nil
}

// rollBack drops the attempt. The committed game was never touched, so syncing
// the written squares with it undoes whatever they did.
func (s *step) rollBack() {
	if s.written != 0 {
		s.send(Observer, RolledBack{})
	}
	s.stale |= s.written | s.owed
	s.stamp = nil
	s.owed = 0
	s.attempt = attempt{}
}

// sync gives each stale square its committed piece and history. The new stamp
// also makes those squares ignore whatever is still on its way to them.
func (s *step) sync() {
	committed := &s.last.Game
	stamp := s.await(Syncing, s.stale)
	for at := range s.stale.Squares() {
		s.send(square.Address(at), &actorv1.Replace{
			Stamp: stamp, Piece: uint32(committed.Mirror().At(at)), History: committed.History(at), Seat: true,
		})
	}
	s.stale = 0 // If one does not answer, rollBack makes it stale again.
}

// onSynced takes the report of a square that was stale. If a call is waiting, Step begins it after the last report.
func (s *step) onSynced() {
	if s.owed == 0 && s.call == nil {
		s.failures = 0
		s.send(Observer, Rested{})
	}
}

// forget makes the coordinator start again from the journal, as a new one does.
func (s *step) forget() {
	s.last = nil
	s.stale = game.AllSquares
}

func (s *step) open() {
	stamp := s.await(Loading, 0)
	s.send(Journal, &Open{Exchange{stamp}})
}

// onOpened takes the game from the journal. Nobody knows what the squares hold, so all are stale.
func (s *step) onOpened(m *Opened) error {
	if m.Err != nil {
		s.stale = 0 // There is nothing to sync them with, until the next call opens the journal again.
		return m.Err
	}
	s.last = m.Last
	s.epoch = m.Epoch
	s.stale = game.AllSquares
	s.send(Observer, Committed{s.last}) // The last coordinator may have crashed before it could say so.
	return nil
}
