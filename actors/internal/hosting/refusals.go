package hosting

import (
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/state"
)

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
	if !s.config.Shared || s.call.Key == "" || s.game == nil || api.IsUnavailable(err) {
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
