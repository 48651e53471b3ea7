package square

import (
	"fmt"

	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
)

// Ignores says why [State.Step] would ignore a message. It returns "" if Step would not.
func (s State) Ignores(message any) string { return s.admit(message) }

// admit notes the message's stamp, and applies the package's three rules.
// It returns the reason to ignore the message, or "" if there is none.
func (s *State) admit(message any) (objection string) {
	stamped, ok := message.(interface{ GetStamp() *actorv1.Stamp })
	if !ok {
		return "" // no message of ours, so Step crashes on it
	}
	stamp := stamped.GetStamp()
	if before(stamp, s.stamp) {
		return fmt.Sprintf("its stamp, %s, is older than %s, which %v has already seen", FormatStamp(stamp), FormatStamp(s.stamp), s.at)
	}
	if before(s.stamp, stamp) {
		s.stamp, s.order, s.changed = stamp, nil, false
	}
	replace, isReplace := message.(*actorv1.Replace)
	_, isOrder := message.(*actorv1.MoveTo)
	_, isAnswer := message.(*actorv1.IAm)
	switch {
	case !s.synced && !replace.GetSeat():
		return "the square is new, and the coordinator has not synced it yet"
	case s.changed && (isReplace || isOrder):
		return "the square has already changed once under this stamp"
	case s.order != nil && isOrder:
		return "the square has already begun this move"
	case s.order == nil && isAnswer:
		return "the square is not waiting for an answer"
	default:
		return ""
	}
}

func before(a, b *actorv1.Stamp) bool {
	if a.GetIncarnation() != b.GetIncarnation() {
		return a.GetIncarnation() < b.GetIncarnation()
	}
	return a.GetSequence() < b.GetSequence()
}

// FormatStamp writes a stamp as traces do, such as "1.7".
func FormatStamp(stamp *actorv1.Stamp) string {
	return fmt.Sprintf("%d.%d", stamp.GetIncarnation(), stamp.GetSequence())
}
