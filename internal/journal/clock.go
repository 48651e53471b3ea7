package journal

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"
	"time"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// maxFallen bounds the games that one call of Flags gives.
const maxFallen = 1000

// stalledAfter is how long a write may take before the store counts as down.
const stalledAfter = 100 * time.Millisecond

// uptime is a stopwatch that runs while the store takes changes.
type uptime struct {
	now    func() time.Time
	stored time.Duration // the reading last written; for the writing goroutine

	mu      sync.Mutex
	before  time.Duration // the reading at started
	started time.Time
	allowed time.Duration // how long it may run from there
	halted  bool
}

func (u *uptime) resume(r Reader, now func() time.Time) error {
	u.now, u.started, u.allowed = now, now(), math.MaxInt64
	return u.read(r)
}

func (u *uptime) read(r Reader) error {
	return r.Get(uptimeKey, func(value []byte) error {
		if len(value) != 8 {
			return damagef("the stored uptime")
		}
		u.before = time.Duration(binary.BigEndian.Uint64(value))
		return nil
	})
}

// allow lets the stopwatch run for at most so long from now.
func (u *uptime) allow(d time.Duration) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := u.now()
	if u.before, u.started, u.allowed = u.at(now), now, d; u.halted {
		u.allowed = 0
	}
}

func (u *uptime) at(now time.Time) time.Duration {
	return u.before + min(now.Sub(u.started), u.allowed)
}

// Uptime implements [actors.Journal].
func (s *Store) Uptime() time.Duration {
	s.uptime.mu.Lock()
	defer s.uptime.mu.Unlock()
	return s.uptime.at(s.uptime.now())
}

// StopClocks stops the uptime for good. Call it as the server begins to refuse calls.
func (s *Store) StopClocks() {
	s.uptime.mu.Lock()
	s.uptime.halted = true
	s.uptime.mu.Unlock()
	s.uptime.allow(0)
}

func (s *Store) storeUptime(w Writer) error {
	now := s.Uptime()
	if now == s.uptime.stored {
		return nil // it stands still on a full disk, whose reserve this would spend
	}
	s.uptime.stored = now
	return w.Set(uptimeKey, binary.BigEndian.AppendUint64(nil, uint64(now)))
}

// moveFlag keeps a game's place among the running clocks. It stores the uptime
// too, so that no restart can go back to before a stored turn began.
func (s *Store) moveFlag(w Writer, id string, head *journalv1.Head, nanos int64) (err error) {
	if head.FlagNanos != 0 {
		err = w.Delete(flagKey(head.FlagNanos, id))
	}
	if head.FlagNanos = nanos; nanos != 0 {
		err = errors.Join(err, w.Set(flagKey(nanos, id), nil), s.storeUptime(w))
	}
	return err
}

// Flags implements [actors.Journal].
func (s *Store) Flags(done func([]string, time.Duration, error)) {
	var fallen []string
	var next time.Duration
	s.submit(&request{
		write: func(w Writer) error {
			now := s.Uptime()
			// A flag whose key is damaged falls when its game is next called.
			_, err := scanKind(w, 'f', func(key, _ []byte) error {
				if at := time.Duration(binary.BigEndian.Uint64(key[1:])); at > now {
					next = at
					return errEnough
				}
				if fallen = append(fallen, string(key[9:])); len(fallen) == maxFallen {
					return errEnough
				}
				return nil
			})
			if unlessEnough(err) != nil {
				return err
			}
			if len(fallen) == 0 && next == 0 {
				return nil // no clock runs, so the disk can rest
			}
			return s.storeUptime(w)
		},
		done: func(err error) { done(fallen, next, err) },
	})
}
