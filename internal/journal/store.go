// Package journal is the embedded journal: the games' entries in an ordered
// key-value store, which is Pebble in a server and a map in the simulation.
//
// One goroutine at a time takes whatever requests have queued up, applies them
// as one batch and syncs once. So many games share a sync, checks of version
// and epoch need no locks, and nothing is read that is not yet durable.
package journal

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

const (
	maxQueue = 100_000
	maxBatch = 1000
)

var (
	errClosed = errors.New("the journal is closed")
	errEnough = errors.New("enough") // ends a scan early
)

// Options set up a [Store].
type Options struct {
	MaxGames int              // 0 for no limit
	Now      func() time.Time // nil for the real time
	Go       func(func())     // starts a goroutine; nil for a real one
}

// Store is an [actors.Journal] on a [Disk].
type Store struct {
	disk    Disk
	options Options
	secret  []byte
	uptime  uptime
	active  sync.WaitGroup // the draining goroutine and the readers
	full    error          // what Room said before this batch
	heads   map[string]*journalv1.Head
	working bool // the last batch could take changes

	mu       sync.Mutex
	queue    []*request
	draining bool
	closed   bool
}

// request is one call of the journal: a write, a read after it, or both.
type request struct {
	write func(Writer) error
	read  func(Reader) error
	done  func(error)
	err   error
}

// New returns the journal on a disk, which it marks with its format if it is
// empty. The store closes the disk, also if New fails.
func New(disk Disk, options Options) (*Store, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Go == nil {
		options.Go = dispatch.Go
	}
	s := &Store{disk: disk, options: options, working: true}
	if err := disk.Update(s.begin); err != nil {
		return nil, errors.Join(err, disk.Close())
	}
	return s, nil
}

func (s *Store) begin(w Writer) error {
	if err := checkFormat(w); err != nil {
		return err
	}
	err := errors.Join(s.uptime.resume(w, s.options.Now), w.Get(secretKey, func(value []byte) error {
		s.secret = slices.Clone(value)
		return nil
	}))
	if err != nil || s.secret != nil {
		return err
	}
	s.secret = make([]byte, 32)
	_, _ = rand.Read(s.secret) // never fails
	return w.Set(secretKey, s.secret)
}

// Secret returns random bytes that belong to the store, and last as long as it does.
func (s *Store) Secret() []byte { return s.secret }

func (s *Store) submit(r *request) {
	s.mu.Lock()
	var err error
	switch {
	case s.closed:
		err = errClosed
	case len(s.queue) >= maxQueue:
		err = fmt.Errorf("%w: %d requests are waiting for the disk", actors.ErrFull, maxQueue)
	default:
		s.queue = append(s.queue, r)
	}
	start := err == nil && !s.draining
	if start {
		s.draining = true
		s.active.Add(1)
	}
	s.mu.Unlock()

	if err != nil {
		r.done(err)
	} else if start {
		s.options.Go(s.drain)
	}
}

func (s *Store) drain() {
	defer s.active.Done()
	for {
		// Whoever is ready to run may be about to append, and can then share this sync.
		runtime.Gosched()
		s.mu.Lock()
		size := min(len(s.queue), maxBatch)
		batch := s.queue[:size:size]
		if s.queue = s.queue[size:]; len(s.queue) == 0 {
			s.queue = nil
		}
		s.draining = size > 0
		s.mu.Unlock()
		if size == 0 {
			return
		}
		s.serve(batch)
	}
}

func (s *Store) serve(batch []*request) {
	s.full = s.disk.Room()
	if s.working {
		s.uptime.allow(stalledAfter)
	}
	failure := s.disk.Update(func(w Writer) error {
		for _, r := range batch {
			if r.write != nil {
				r.err = r.write(w)
			}
			if r.err != nil && !isRefusal(r.err) {
				return r.err
			}
		}
		return nil
	})
	if failure != nil {
		s.heads = nil // they may be ahead of the disk
	}
	if s.working = failure == nil && s.full == nil; s.working {
		s.uptime.allow(math.MaxInt64)
	} else {
		s.uptime.allow(0)
	}
	for _, r := range batch {
		switch {
		case failure != nil: // which also voids a refusal: it may rest on a write of this batch
			r.done(failure)
		case r.err != nil || r.read == nil:
			r.done(r.err)
		default:
			s.startRead(r)
		}
	}
}

// isRefusal reports whether a request failed by itself, before it wrote anything.
func isRefusal(err error) bool {
	return errors.Is(err, actors.ErrNotFound) || errors.Is(err, actors.ErrExists) ||
		errors.Is(err, actors.ErrFenced) || errors.Is(err, actors.ErrFull) || errors.Is(err, actors.ErrDamaged)
}

// startRead reads beside the writes, so that a long game holds up no other.
func (s *Store) startRead(r *request) {
	snapshot, err := s.disk.Snapshot()
	if err != nil {
		r.done(err)
		return
	}
	s.active.Add(1)
	s.options.Go(func() {
		defer s.active.Done()
		err := r.read(snapshot)
		r.done(errors.Join(err, snapshot.Close()))
	})
}

// Check calls done with whatever keeps the journal from taking changes, or nil.
func (s *Store) Check(done func(error)) {
	s.submit(&request{write: func(Writer) error { return s.full }, done: done})
}

// Close finishes the requests that are queued, and closes the disk.
func (s *Store) Close() error {
	s.Flags(func([]string, time.Duration, error) {}) // so that the clocks stop exactly here
	s.mu.Lock()
	again := s.closed
	s.closed = true
	s.mu.Unlock()
	if again {
		return nil
	}
	s.active.Wait()
	return s.disk.Close()
}
