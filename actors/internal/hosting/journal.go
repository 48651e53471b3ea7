package hosting

import (
	"errors"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
)

// This file is the coordinator's journal. The coordinator stores and loads whole
// games, while the server's journal has an entry for each change.

// forget follows the coordinator when it cannot know what is stored, and goes back to the journal.
func (s *step) forget() {
	s.game = nil
	s.attempt = attempt{}
	s.retries = false
	if s.order != nil {
		s.order = &coordinator.Call{ID: s.order.ID, Request: coordinator.GetGame{}}
	}
}

func (s *step) onOpened(m *Opened) {
	if s.ignoresOpened(m) != "" {
		return
	}
	if m.Err != nil {
		s.load(nil, m.Err)
		return
	}
	s.epoch = m.Epoch
	s.replay = state.NewReplay(m.Entries)
	s.replayMore()
}

// replayMore replays a slice of the journal, for a load or for an audit. Between
// slices it returns, so that the watchdog does not take a long game for a hang.
func (s *step) replayMore() {
	stored, rest, err := s.replay.Advance()
	s.replay = rest
	switch {
	case rest != nil:
		s.send(coordinator.Self, Continue{})
	case s.game != nil:
		s.answerAudit(stored, err)
	default:
		s.load(stored, err)
	}
}

// load answers the coordinator's Open with the game that the journal replays to, or with why there is none.
func (s *step) load(stored *state.Game, err error) {
	opened := coordinator.Exchange{Stamp: s.coordinator.Awaits()} // A newer Open would have ended this replay.
	if err != nil {
		refusal := storage.ReadError(s.config.GameID, err)
		if errors.Is(err, storage.ErrNotFound) || errors.Is(err, storage.ErrDamaged) {
			s.send(coordinator.Observer, Close{refusal}) // No later attempt would do better.
		}
		s.tell(&coordinator.Opened{Exchange: opened, Err: refusal})
		return
	}
	s.game = stored
	last := &coordinator.Entry{Version: stored.View().Version, Game: *stored.Core}
	if s.order != nil {
		// The coordinator must not try its order again, since that was checked against the game as it was.
		// So it is told that the order is done. The precheck then finds out whether that is so.
		last.Call = s.order.ID
	}
	s.tell(&coordinator.Opened{Exchange: opened, Epoch: s.epoch, Last: last})
}

// append turns the coordinator's entry into the server's.
func (s *step) append(m *coordinator.Append) {
	if s.entry == nil {
		s.adopt(&m.Entry.Game)
		s.entry = s.newEntry()
	}
	s.send(coordinator.Journal, &Append{m.Exchange, m.Epoch, s.entry})
}

// onAppended tells the coordinator which errors leave no doubt.
func (s *step) onAppended(m *coordinator.Appended) {
	id := s.config.GameID
	switch {
	case s.coordinator.Ignores(m) != "":
	case errors.Is(m.Err, storage.ErrFull):
		s.tell(&coordinator.Appended{Exchange: m.Exchange, Err: storage.WriteError(id, m.Err), Refused: true})
	case errors.Is(m.Err, storage.ErrFenced) && s.config.Shared:
		s.send(coordinator.Observer, Close{api.Moved(id)}) // Another process has opened the game, and owns it now.
		s.tell(&coordinator.Appended{Exchange: m.Exchange, Err: api.Moved(id), Refused: true})
	default:
		s.tell(m)
	}
}

// onCommitted follows an append, or a load, which has no entry under way.
func (s *step) onCommitted() {
	if s.entry == nil {
		s.send(coordinator.Observer, &Publish{s.game, s.epoch})
		return
	}
	s.draft.Commit(s.entry)
	// The two live and die together, so they are one allocation.
	parts := &struct {
		game    state.Game
		publish Publish
	}{game: s.draft}
	s.game = &parts.game
	parts.publish = Publish{s.game, s.epoch}
	s.send(coordinator.Observer, &parts.publish)
}
