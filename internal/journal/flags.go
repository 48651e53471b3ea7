package journal

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/boardd/boardd/internal/journal/layout"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// maxFallen bounds the games that one call of Flags gives.
const maxFallen = 1000

// moveFlag keeps a game's place among the running clocks. It stores the uptime
// too, so that no restart can go back to before a stored turn began.
func (s *Store) moveFlag(w Writer, id string, head *journalv1.Head, nanos int64) (err error) {
	if head.FlagNanos == 0 && nanos == 0 {
		return nil
	}
	if head.FlagNanos != 0 {
		err = w.Delete(layout.FlagKey(head.FlagNanos, id))
	}
	head.FlagNanos = nanos
	if nanos != 0 {
		s.uptime.polled = true
		err = errors.Join(err, w.Set(layout.FlagKey(nanos, id), nil))
	}
	return errors.Join(err, s.storeUptime(w))
}

// Flags implements [actors.Journal].
func (s *Store) Flags(done func([]string, time.Duration, error)) {
	var fallen []string
	var next time.Duration
	s.submit(&request{
		write: func(w Writer) error {
			now := s.Uptime()
			// A flag whose key is damaged falls when its game is next called.
			_, err := layout.ScanKind(w, 'f', func(key, _ []byte) error {
				if at := time.Duration(binary.BigEndian.Uint64(key[1:])); at > now {
					next = at
					return layout.ErrEnough
				}
				if fallen = append(fallen, string(key[9:])); len(fallen) == maxFallen {
					return layout.ErrEnough
				}
				return nil
			})
			if layout.UnlessEnough(err) != nil {
				return err
			}
			s.uptime.polled = len(fallen) > 0 || next != 0
			if !s.uptime.polled {
				return nil // no clock runs, so the disk can rest
			}
			return s.storeUptime(w)
		},
		done: func(err error) { done(fallen, next, err) },
	})
}

// Postpone implements [actors.Journal].
func (s *Store) Postpone(id string, version uint64, until time.Duration, done func(error)) {
	s.submit(&request{done: done, write: func(w Writer) error {
		head, err := s.head(w, id)
		if err != nil || head.Version != version || head.FlagNanos == 0 || head.FlagNanos >= int64(until) {
			return err
		}
		return errors.Join(s.moveFlag(w, id, head, int64(until)), layout.Put(w, layout.HeadKey(id), head))
	}})
}
