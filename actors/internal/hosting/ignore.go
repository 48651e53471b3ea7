package hosting

import (
	"github.com/boardd/boardd/actors/coordinator"
	"github.com/boardd/boardd/actors/internal/api"
)

// Ignores says why [State.Step] would ignore a message. It returns "" if Step would not.
func (s *State) Ignores(message any) string {
	switch m := message.(type) {
	case *api.Call:
		return s.ignoresCall(m)
	case *Opened:
		return s.ignoresOpened(m)
	case Continue:
		return s.ignoresContinue()
	default:
		return s.coordinator.Ignores(message)
	}
}

func (s *State) ignoresCall(call *api.Call) string {
	switch {
	case call.ID <= s.answered:
		return coordinator.CallAnswered
	case s.call != nil:
		return coordinator.CallInHand
	default:
		return ""
	}
}

func (s *State) ignoresOpened(m *Opened) string {
	late := s.coordinator.Ignores(m)
	if late == "" && s.replay != nil {
		return "the coordinator already has these entries, and is replaying them"
	}
	return late
}

func (s *State) ignoresContinue() string {
	if s.replay == nil {
		return "the coordinator is not replaying the journal any more"
	}
	return ""
}
