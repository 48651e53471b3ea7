package hosting

import (
	"bytes"
	"strconv"

	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/clocks"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// precheck serves a call, unless it may not be served or has been already. The order of the checks matters:
//
//  1. A caller who may not reach the game learns nothing, not even of its own earlier request.
//  2. A repeat gets its first answer. It would fail the later checks, just because it succeeded.
//  3. A flag that fell before the call arrived is stored, so that the call meets the game as it really is.
//  4. A change is checked against that game: its watermark, its version, and who sends it.
func (s *step) precheck() error {
	call, kind, last := s.call, api.KindOf(s.call.Request), s.game.LastEntry()
	err := access.MayCall(call.Caller, s.game.View(), kind)
	if err != nil {
		return err
	}
	arrived := s.game.AtArrival(call)
	if arrived != s.game {
		s.game, s.draft = arrived, *arrived
	}
	if kind.Changes() && last.RequestId == call.Key && bytes.Equal(last.Fingerprint, call.Fingerprint) {
		return s.answer(kind.Respond(last.Event), nil)
	}
	if version := s.game.VersionOf(call.Key); version != 0 {
		s.give(coordinator.Relay{Message: Read{From: version, Limit: 1}}, nil)
		return nil
	}

	s.entry = s.clockChange()
	if s.entry != nil {
		s.store(state.Change{}) // After that, the call is checked afresh.
		return nil
	}
	switch kind.Class {
	case api.Query:
		return s.answer(s.game.Query(call, s.now()))
	case api.Probe:
		return s.probe()
	}
	err = s.mayChange(kind)
	if err != nil {
		return err
	}
	return s.change()
}

// clockChange returns what the clock has done by the time of the call, as a
// change of its own, or nil. A game that is full takes no move, so its clock stands still.
func (s *step) clockChange() *journalv1.Entry {
	full := s.game.View().Version >= s.config.MaxVersion
	switch {
	case full && clocks.IsStop(s.game.LastEntry()):
		s.draft.RestartClock(s.call.Arrived) // An ending may record it. Nothing else is stored.
		return nil
	case full:
		return clocks.Stop(s.game.LastEntry(), nil, 0, clocks.Never, s.now())
	case clocks.IsStop(s.game.LastEntry()):
		return s.draft.Entry(s.draft.RestartClock(s.call.Arrived), s.now())
	case s.game.FlagFell(s.call.Arrived):
		return s.draft.Entry(s.draft.TimeOut(), s.now())
	default:
		return nil
	}
}

func (s *step) mayChange(kind api.Kind) error {
	game := s.game.View()
	if s.mayBeOvertaken() {
		return api.Moved(game.Id)
	}
	if expected, named := api.ExpectedVersion(s.call.Request); named && expected != game.Version {
		// The mover has missed nothing but its own flag, which is the better thing to tell it.
		if kind.Class == api.Move && expected < game.Version && s.game.MayHaveRunOut() {
			if err := s.game.CheckUnfinished(); err != nil {
				return err
			}
		}
		return api.VersionMismatch("the game is at version %d, not %d", game.Version, expected).
			With("version", strconv.FormatUint(game.Version, 10))
	}
	if err := access.MayChange(s.call.Caller, game, kind); err != nil {
		return err
	}
	// An update is checked once, for all of its changes together.
	if game.Version >= s.config.MaxVersion && kind.Class != api.Ending && !isUpdate(s.call.Request) {
		return api.Exhausted(api.TooManyChanges, "a game takes at most %d changes", s.config.MaxVersion)
	}
	return nil
}

// onEntries gives a repeated request the answer that it got the first time, or goes on with an audit.
func (s *step) onEntries() error {
	m := s.entries
	switch {
	case m.Err != nil:
		return storage.ReadError(s.config.GameID, m.Err)
	case s.audit.surveyed:
		s.replay = state.NewReplay(m.Entries)
		s.replayMore()
		return nil
	case len(m.Entries) == 0 || !bytes.Equal(m.Entries[0].Fingerprint, s.call.Fingerprint):
		return api.RequestReused(api.RequestID(s.call.Request))
	default:
		return s.answer(api.KindOf(s.call.Request).Respond(m.Entries[0].Event), nil)
	}
}
