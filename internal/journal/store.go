// Package journal is the embedded journal: the games' entries in an ordered
// key-value store, which is Pebble in a server and a map in the simulation.
//
// One goroutine at a time takes whatever requests have queued up, applies them
// as one batch and syncs once. So many games share a sync, checks of version
// and epoch need no locks, and nothing is read that is not yet durable.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/journal/layout"
	"github.com/boardd/boardd/internal/retention"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

const (
	maxQueue  = 100_000
	maxBatch  = 1000
	maxYields = 4
	// Room is asked once for a batch, which so takes no more after this many bytes.
	maxBatchBytes = 512 << 10
	longGame      = 2000 // entries, which take some 2 MB once decoded
)

var errClosed = errors.New("the journal is closed")

// Options set up a [Store].
type Options struct {
	MaxGames int              // 0 for no limit
	Changes  uint64           // to keep; 0 for retention.KeptChanges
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
	epochs  epochs
	ring    ring
	tail    tail
	tags    tagCache
	isNew   bool
	working bool // the last batch could take changes
	// longRead is held from the reading of a long game until its caller has
	// taken or dropped the entries, so that many cannot be in memory uncounted.
	longRead chan struct{}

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
	size  int  // of the entry that it stores
	long  bool // it reads more than longGame entries
	err   error
}

// watchedWriter notes whether it has been written to.
type watchedWriter struct {
	Writer
	written bool
}

func (w *watchedWriter) Set(key, value []byte) error {
	w.written = true
	return w.Writer.Set(key, value)
}

func (w *watchedWriter) Delete(key []byte) error {
	w.written = true
	return w.Writer.Delete(key)
}

// New returns the journal on a disk, which it brings to the present
// format. The store closes the disk, also if New fails.
func New(disk Disk, options Options) (*Store, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Go == nil {
		options.Go = dispatch.Go
	}
	options.Changes = cmp.Or(options.Changes, retention.KeptChanges)
	s := &Store{disk: disk, options: options, working: true, longRead: make(chan struct{}, 1)}
	var pending []migration
	err := disk.Update(func(w Writer) (err error) {
		s.isNew, err = layout.CheckFormat(w)
		if err == nil {
			pending, err = markFormat(w)
		}
		if err != nil {
			return err
		}
		return s.begin(w)
	})
	for _, m := range pending {
		if err == nil {
			err = m.run(disk)
		}
	}
	if err != nil {
		return nil, errors.Join(err, disk.Close())
	}
	return s, nil
}

func (s *Store) begin(w Writer) (err error) {
	var stored bool
	s.secret, stored, err = layout.ReadSecret(w)
	if err = errors.Join(err, s.uptime.resume(w, s.options.Now)); err != nil || stored {
		return err
	}
	return w.Set(layout.SecretKey, s.secret)
}

// Secret returns random bytes that belong to the store, and last as long as it does.
func (s *Store) Secret() []byte { return s.secret }

// IsNew reports whether the disk was empty.
func (s *Store) IsNew() bool { return s.isNew }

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
		s.mu.Lock()
		s.gather()
		size := 0
		for bytes := 0; size < min(len(s.queue), maxBatch) && bytes < maxBatchBytes; size++ {
			bytes += s.queue[size].size
		}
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

// gather yields while that brings more requests, which then share one sync. It needs the lock.
func (s *Store) gather() {
	for yields, had := 0, -1; yields < maxYields && had < len(s.queue) && len(s.queue) < maxBatch; yields++ {
		had = len(s.queue)
		s.mu.Unlock()
		runtime.Gosched()
		s.mu.Lock()
	}
}

func (s *Store) serve(batch []*request) {
	s.full = s.disk.Room()
	if s.working {
		s.uptime.allow(stalledAfter)
	}
	failure := s.disk.Update(func(w Writer) error {
		watched := &watchedWriter{Writer: w}
		for _, r := range batch {
			if watched.written = false; r.write != nil {
				r.err = r.write(watched)
			}
			// A request that fails before it writes, as on a bad read, fails alone.
			if r.err != nil && watched.written {
				return r.err
			}
		}
		return s.storeRing(w)
	})
	if failure != nil {
		s.forgetHeads() // they may be ahead of the disk
		s.uptime.forgetStored()
		s.ring = ring{}
	}
	if layout.IsRefusal(failure) {
		failure = errors.New(failure.Error()) // it is one request's, and says nothing of the others
	}
	if s.working = failure == nil && s.full == nil; s.working {
		s.uptime.run()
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
		if r.long {
			s.longRead <- struct{}{}
			defer func() { <-s.longRead }()
		}
		err := r.read(snapshot)
		r.done(errors.Join(err, snapshot.Close()))
	})
}

// View calls read with the store as it is at one instant, and holds up no write meanwhile.
func (s *Store) View(read func(Reader) error) error {
	result := make(chan error, 1)
	s.submit(&request{read: read, done: func(err error) { result <- err }})
	return <-result
}

// Check calls done with whatever keeps the journal from taking changes, or nil.
func (s *Store) Check(done func(error)) {
	var full error
	s.submit(&request{
		write: func(w Writer) error {
			if full = s.full; full == nil {
				return nil
			}
			// There may be no game left whose deletion would clear them away.
			doomed, err := s.expired(w, maxBatch)
			return errors.Join(err, deleteAll(w, doomed))
		},
		done: func(err error) { done(cmp.Or(err, full)) },
	})
}

// Close finishes the requests that are queued, and closes the disk.
func (s *Store) Close() error {
	s.submit(&request{write: s.storeUptime, done: func(error) {}}) // so that the clocks stop exactly here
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
