package web

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
)

const (
	maxKnownSearches = 256
	maxUnreadBytes   = 64 << 20
)

// key is a hash of a request.
type key [sha256.Size]byte

// jobs lets all the clients that ask for the same thing share its work and its answer, as a class does.
type jobs struct {
	mutex       sync.Mutex
	byKey       map[key]*job // those under way, and those that are known
	known       []*job       // whose answers are remembered, the oldest first
	unread      []*job       // whose other answers are still being sent, the oldest first
	unreadBytes int
}

type job struct {
	key     key
	stop    context.CancelFunc
	clients int
	body    []byte // nil once it has been dropped

	done chan struct{} // closed when these are set
	size int
	err  error
}

// join makes the caller a client of a job, which it starts if need be. The caller must leave it.
func (s *jobs) join(k key, remember bool, work func(context.Context) ([]byte, error)) *job {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	j := s.byKey[k]
	if j == nil {
		ctx, stop := context.WithCancel(context.Background())
		j = &job{key: k, stop: stop, done: make(chan struct{})}
		s.byKey[k] = j
		go s.run(ctx, j, remember, work)
	}
	j.clients++
	return j
}

func (s *jobs) run(ctx context.Context, j *job, remember bool, work func(context.Context) ([]byte, error)) {
	var body []byte
	err := errors.New("the program ended its goroutine")
	defer func() {
		reason := recover() // This is not net/http's goroutine, so a panic would end the process.
		if reason != nil {
			err = fmt.Errorf("the program panicked: %v", reason)
		}
		s.finish(j, remember, body, err)
	}()
	body, err = work(ctx)
}

func (s *jobs) finish(j *job, remember bool, body []byte, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if j.clients == 0 {
		return
	}
	j.body, j.size, j.err = body, len(body), err
	close(j.done)
	if remember && err == nil {
		s.known = append(s.known, j)
		if len(s.known) > maxKnownSearches {
			s.forget(s.known[0])
			s.known = slices.Delete(s.known, 0, 1)
		}
		return
	}
	s.forget(j)
	// The clients that have taken longest lose their answers, so that none of them can keep a new one from being sent.
	for len(s.unread) > 0 && s.unreadBytes+j.size > maxUnreadBytes {
		s.drop(s.unread[0])
	}
	s.unread, s.unreadBytes = append(s.unread, j), s.unreadBytes+j.size
}

// leave stops a job that has no other client.
func (s *jobs) leave(j *job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	j.clients--
	if j.clients > 0 {
		return
	}
	j.stop()
	if !slices.Contains(s.known, j) {
		s.forget(j)
		s.drop(j)
	}
}

// read copies a part of an answer, so that a write which blocks does not keep all of it in memory.
// It returns 0 at the end, and if the answer has been dropped.
func (s *jobs) read(j *job, part []byte, offset int) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return copy(part, j.body[min(offset, len(j.body)):])
}

func (s *jobs) forget(j *job) {
	if s.byKey[j.key] == j {
		delete(s.byKey, j.key)
	}
}

func (s *jobs) drop(j *job) {
	place := slices.Index(s.unread, j)
	if place >= 0 {
		s.unread, s.unreadBytes = slices.Delete(s.unread, place, place+1), s.unreadBytes-j.size
		j.body = nil
	}
}
