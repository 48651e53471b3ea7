package coordinator

import (
	"bytes"
	"strconv"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
	"github.com/boardd/boardd/actors/internal/storage"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// screen serves a call unless it may not be, or has been already. A repeat is
// looked for first: its version and its move are stale because it succeeded.
func (s *step) screen() error {
	call, kind, last := s.call, api.KindOf(s.call.Request), s.game.LastEntry()
	if err := access.MayCall(call.Caller, s.game.View(), kind); err != nil {
		return err
	}
	if arrived := s.game.AtArrival(call); arrived != s.game {
		s.game, s.draft = arrived, *arrived
	}
	if kind.Changes() && last.RequestId == call.Key && bytes.Equal(last.Fingerprint, call.Fingerprint) {
		return s.answer(kind.Respond(last.Event), nil)
	}
	if version := s.game.VersionOf(call.Key); version != 0 {
		s.send(Journal, &Read{s.awaitOne(Recalling), version, 1})
		return nil
	}

	if entry := s.clockChange(); entry != nil {
		s.append(entry) // after which the call is screened afresh
		return nil
	}
	if kind.Changes() {
		if err := s.mayChange(kind); err != nil {
			return err
		}
	}
	return s.serve(kind)
}

// clockChange returns what the clock has done by the time of the call, as a
// change of its own, or nil. A game that is full takes no move, so its clock stands still.
func (s *step) clockChange() *journalv1.Entry {
	switch full := s.game.View().Version >= s.config.MaxVersion; {
	case full && s.game.ClockStopped():
		s.draft.RestartClock(s.call.Arrived) // for an ending to record; nothing else is stored
		return nil
	case full:
		return state.StopClock(s.game.LastEntry(), nil, 0, state.Never, s.now)
	case s.game.ClockStopped():
		return s.draft.Entry(s.draft.RestartClock(s.call.Arrived), s.now)
	case s.game.FlagFell(s.call.Arrived):
		return s.draft.Entry(s.draft.TimeOut(), s.now)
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
func (s *step) onEntries(m *Entries) error {
	switch {
	case m.Err != nil:
		return storage.ReadError(s.config.GameID, m.Err)
	case s.phase == Auditing:
		s.replay = state.NewReplay(m.Entries)
		return s.replayMore()
	case len(m.Entries) == 0 || !bytes.Equal(m.Entries[0].Fingerprint, s.call.Fingerprint):
		return api.RequestReused(api.RequestID(s.call.Request))
	default:
		return s.answer(api.KindOf(s.call.Request).Respond(m.Entries[0].Event), nil)
	}
}

// maxRefusals bounds the refused requests that a coordinator tells apart.
const maxRefusals = 256

// refusals is the version at which each request was last refused. A refusal is
// not stored, so this is all that keeps a late copy of a request from succeeding
// after its sender has been told that it failed.
type refusals struct {
	recent state.Versions
	count  int
	others uint64 // none of the others was refused later than this
}

func (s *step) noteRefusal(err error) {
	if !s.config.Shared || s.call == nil || s.call.Key == "" || s.game == nil || api.IsUnavailable(err) {
		return
	}
	version := s.game.View().Version
	if s.refusals.count == maxRefusals {
		s.refusals = refusals{others: version}
	}
	s.refusals.recent = s.refusals.recent.With(s.call.Key, version)
	s.refusals.count++
}

// mayBeOvertaken reports whether a call from another process can have been refused
// since its watermark. A refusal in this very position does not count: it will be refused again.
func (s *State) mayBeOvertaken() bool {
	mark := s.call.Watermark
	if mark == nil || !s.config.Shared {
		return false
	}
	refusedAt := max(s.refusals.others, s.refusals.recent.Get(s.call.Key))
	return mark.Epoch != s.epoch || (mark.Version <= refusedAt && mark.Version != s.game.View().Version)
}
