package coordinator

import (
	"errors"

	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
)

// A coordinator starts from the journal, and goes back to it whenever it
// cannot know what is stored.

func (s *step) onOpened(m *Opened) error {
	if m.Err != nil {
		return s.loadFailed(m.Err)
	}
	s.epoch, s.replay = m.Epoch, state.NewReplay(m.Entries)
	return s.replayMore()
}

// replayMore replays a slice of the journal, for a load or for an audit. Between
// slices it returns, so that the watchdog does not take a long game for a hang.
func (s *step) replayMore() error {
	stored, rest, err := s.replay.Advance()
	switch s.replay = rest; {
	case rest != nil:
		s.send(Self, &Continue{s.awaitOne(Replaying)})
		return nil
	case s.game != nil:
		return s.answerAudit(stored, err)
	case err != nil:
		return s.loadFailed(err)
	default:
		s.game, s.unseated = stored, state.AllSquares
		s.send(Host, &Publish{s.game, s.epoch}) // the last coordinator may have died between its append and this
		return nil
	}
}

func (s *step) loadFailed(err error) error {
	s.unseated = 0 // there is nothing to seat them from, until a call asks again
	refused := storage.ReadError(s.config.GameID, err)
	if errors.Is(err, storage.ErrNotFound) || errors.Is(err, storage.ErrDamaged) {
		s.send(Host, Close{refused}) // no later attempt would do better
	}
	return refused
}
