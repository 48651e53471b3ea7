package square

import actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"

// admit applies the package's three rules, and notes the message's stamp.
func (s *State) admit(message any) bool {
	stamped, ok := message.(interface{ GetStamp() *actorv1.Stamp })
	if !ok {
		return true // no message of ours, so Step crashes on it
	}
	stamp := stamped.GetStamp()
	if before(stamp, s.stamp) {
		return false
	}
	if before(s.stamp, stamp) {
		s.stamp, s.order, s.changed = stamp, nil, false
	}
	switch m := message.(type) {
	case *actorv1.Replace:
		return (s.synced || m.Seat) && !s.changed
	case *actorv1.MoveTo:
		return s.synced && !s.changed && s.order == nil
	case *actorv1.IAm:
		return s.order != nil
	default:
		return s.synced
	}
}

func before(a, b *actorv1.Stamp) bool {
	if a.GetIncarnation() != b.GetIncarnation() {
		return a.GetIncarnation() < b.GetIncarnation()
	}
	return a.GetSequence() < b.GetSequence()
}
