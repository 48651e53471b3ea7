package coordinator

import (
	"errors"
	"fmt"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// failure is an error of the machinery and not of the request, so the call is
// tried again. Any other error refuses the call.
type failure struct {
	cause    string
	suspects board.Bitboard // squares to seat again
}

func (f *failure) Error() string { return f.cause }

func disagreement(squares board.Bitboard) error {
	return &failure{"the mirror disagrees with " + state.ListSquares(squares), squares}
}

// onRestarted notes that a square is new, and so empty. If it owed an answer, none will come.
func (s *step) onRestarted(m *Restarted) error {
	if m.Address == Self {
		return nil // a new coordinator knows that already
	}
	at := piece.Square(m.Address)
	s.unseated.Set(at)
	switch {
	case !s.owed.Test(at):
		return nil // it is seated before the next call
	case s.intended(m):
		return s.answerExit(m) // the caller asked for this, as a lab board allows
	default:
		return &failure{cause: fmt.Sprintf("%v %s", at, m.Exit)}
	}
}

func (s *step) onDeadline() error {
	s.send(Host, TimedOut{})
	if s.owed != 0 {
		return &failure{cause: "no answer from " + state.ListSquares(s.owed)}
	}
	s.forget()
	return &failure{cause: "the journal's answer was lost"}
}

// forget drops what the coordinator knows of the game, so that it reads the journal again.
func (s *step) forget() { s.game, s.unseated = nil, state.AllSquares }

// recoverFrom rolls back after an error, if there is one. Then it refuses the
// call, or after a failure leaves it to be served again, a bounded number of times.
func (s *step) recoverFrom(err error) (fatal error) {
	if err == nil {
		return nil
	}
	s.rollBack()
	failed, retry := errors.AsType[*failure](err)
	if !retry {
		s.noteRefusal(err)
		s.reply(nil, err)
		return nil
	}
	s.unseated |= failed.suspects
	s.failures++
	s.send(Host, &Failed{failed.cause, s.failures})
	switch {
	case s.failures < s.config.MaxAttempts:
	case s.call == nil:
		return fmt.Errorf("cannot seat the squares: %w", failed)
	default:
		if s.Timed() {
			s.game = s.game.Refund(s.call.Arrived, s.now.Uptime) // nobody could have moved
		}
		s.reply(nil, api.Unavailable("ATTEMPTS_EXHAUSTED", "gave up after %d attempts, of which the last ended: %v", s.failures, failed))
	}
	return nil
}

// rollBack drops the attempt. The committed game was never touched, so seating
// the written squares from it undoes whatever they did.
func (s *step) rollBack() {
	if s.written != 0 {
		s.send(Host, RolledBack{})
	}
	s.unseated |= s.written | s.owed
	s.stamp, s.owed, s.attempt = nil, 0, attempt{}
}

// seat gives each square in doubt its committed piece and history. The new
// stamp also makes those squares ignore whatever is still on its way to them.
func (s *step) seat() {
	squares := s.unseated
	stamp := s.await(Seating, squares)
	for at := range squares.Squares() {
		s.send(Address(at), &actorv1.Replace{Stamp: stamp, Piece: uint32(s.game.Mirror().At(at)), History: s.game.History(at), Seat: true})
	}
	s.unseated = 0
}

// onSeated ends a repair that no call was waiting for.
func (s *step) onSeated() {
	if s.owed == 0 && s.call == nil {
		s.failures = 0
		s.send(Host, Rested{})
	}
}
