package journal

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/retention"
)

const (
	// stalledAfter is how long a write may take before the store counts as down.
	stalledAfter = 100 * time.Millisecond
	// frozenAfter is how long the store may go uncalled while a clock runs. Flags
	// is then called every second, so after this the process has been stopped or starved.
	frozenAfter = 1500 * time.Millisecond
)

// uptime is a stopwatch that runs while the store takes changes.
type uptime struct {
	now    func() time.Time
	graces atomic.Pointer[[]actors.Grace]

	// These are the writing goroutine's.
	stored       time.Duration   // the reading last written
	storedGraces *[]actors.Grace // likewise
	polled       bool            // some clock runs, so Flags is called every second

	mu      sync.Mutex
	before  time.Duration // the reading at started
	started time.Time
	allowed time.Duration // how long it may run from there
	stood   time.Duration // how long it had been standing still at started
	halted  bool
}

// resume goes on from the stored reading. The time since that was stored is an outage.
func (u *uptime) resume(r Reader, now func() time.Time) (err error) {
	u.now, u.started, u.allowed = now, now(), math.MaxInt64
	u.storedGraces = new(readGraces(r))
	u.graces.Store(u.storedGraces)
	var lastRan time.Time
	u.before, lastRan, err = layout.ReadUptime(r)
	if outage := u.started.Sub(lastRan); outage > 0 && (u.before > 0 || !lastRan.IsZero()) {
		u.addGrace(outage)
	}
	return err
}

// readGraces gives none if they cannot be read, since no game is lost with them.
func readGraces(r Reader) (graces []actors.Grace) {
	_ = r.Get(layout.GracesKey, func(value []byte) error {
		graces = make([]actors.Grace, len(value)/binary.Size(actors.Grace{}))
		_, err := binary.Decode(value, binary.BigEndian, graces)
		return err
	})
	return graces
}

// addGrace makes a new list, since callers keep the old one.
func (u *uptime) addGrace(outage time.Duration) {
	graces := *u.graces.Load()
	graces = slices.Concat(graces[max(len(graces)+1-retention.KeptGraces, 0):], []actors.Grace{retention.GraceAfter(u.before, outage)})
	u.graces.Store(&graces)
}

// run lets the stopwatch run until the next batch, or while clocks run for as long as that should take to come.
func (u *uptime) run() {
	if u.polled {
		u.allow(frozenAfter)
	} else {
		u.allow(math.MaxInt64)
	}
}

// allow lets the stopwatch run for at most so long from now.
func (u *uptime) allow(d time.Duration) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := u.now()
	u.before, u.stood = u.at(now)
	u.started, u.allowed = now, d
	if u.halted {
		u.allowed = 0
	}
	if u.allowed > 0 {
		if u.stood >= retention.ShortestOutage {
			u.addGrace(u.stood)
		}
		u.stood = 0
	}
}

// at gives the reading, and for how long that has not changed.
func (u *uptime) at(now time.Time) (reading, stood time.Duration) {
	passed := now.Sub(u.started)
	ran := min(passed, u.allowed)
	return u.before + ran, u.stood + passed - ran
}

func (u *uptime) read() (reading time.Duration, lastRan time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := u.now()
	reading, stood := u.at(now)
	return reading, now.Add(-stood)
}

// Uptime implements [actors.Journal].
func (s *Store) Uptime() time.Duration {
	reading, _ := s.uptime.read()
	return reading
}

// Graces implements [actors.Journal].
func (s *Store) Graces() []actors.Grace { return *s.uptime.graces.Load() }

// StopClocks stops the uptime for good. Call it as the server begins to refuse calls.
func (s *Store) StopClocks() {
	s.uptime.mu.Lock()
	s.uptime.halted = true
	s.uptime.mu.Unlock()
	s.uptime.allow(0)
}

// forgetStored is for after a write that may have failed.
func (u *uptime) forgetStored() { u.stored, u.storedGraces = -1, nil }

func (s *Store) storeUptime(w Writer) (err error) {
	u := &s.uptime
	reading, lastRan := u.read()
	if reading == u.stored && u.stored != 0 {
		return nil // it stands still on a full disk, whose reserve this would spend
	}
	if graces := u.graces.Load(); graces != u.storedGraces {
		value, _ := binary.Append(nil, binary.BigEndian, *graces) // it fails only for a type of no fixed size
		u.storedGraces, err = graces, w.Set(layout.GracesKey, value)
	}
	u.stored = reading
	value := binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(reading))
	return errors.Join(err, w.Set(layout.UptimeKey, binary.BigEndian.AppendUint64(value, uint64(lastRan.UnixNano()))))
}
