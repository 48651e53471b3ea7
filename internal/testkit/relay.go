package testkit

import (
	"io"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

// FreeAddress returns a loopback address on which nothing listens. Its port is
// below those that the system hands out, so no connection takes it meanwhile.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := "127.0.0.1:" + strconv.Itoa(10_000+rand.IntN(20_000))
		if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
	t.Fatal("found no free port")
	return ""
}

// Relay passes connections on to a loopback address, as a network that can fail.
type Relay struct {
	Address string
	// While these are set, what is sent one way is lost without a word to either end.
	LoseRequests, LoseReplies atomic.Bool

	mu    sync.Mutex
	to    string
	links []*link
}

// link is one connection through a relay.
type link struct {
	client, server net.Conn // there is no server if it was silent from the start
	silent         atomic.Bool
}

// StartRelay runs a relay until the test ends.
func StartRelay(t testing.TB, to string) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{Address: listener.Addr().String(), to: to}
	t.Cleanup(func() {
		_ = listener.Close()
		r.Mend()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			r.connect(&link{client: client})
		}
	}()
	return r
}

func (r *Relay) connect(l *link) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.links = append(r.links, l)
	if r.to == "" {
		return
	}
	var err error
	if l.server, err = net.Dial("tcp", r.to); err != nil {
		l.close()
		return
	}
	go l.pass(l.client, l.server, &r.LoseRequests)
	go l.pass(l.server, l.client, &r.LoseReplies)
}

func (l *link) pass(from, to net.Conn, lose *atomic.Bool) {
	_, _ = io.Copy(lossy{to, lose, &l.silent}, from) // until either end fails
	if !l.silent.Load() {
		l.close()
	}
}

func (l *link) close() {
	if _ = l.client.Close(); l.server != nil {
		_ = l.server.Close()
	}
}

type lossy struct {
	to           io.Writer
	lose, silent *atomic.Bool
}

func (l lossy) Write(data []byte) (int, error) {
	if l.lose.Load() || l.silent.Load() {
		return len(data), nil
	}
	return l.to.Write(data)
}

// Switch silences the connections that there are, for good: neither end hears
// even that the other has closed. New ones go to an address, or with none are silent too.
func (r *Relay) Switch(to string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.to = to
	for _, l := range r.links {
		l.silent.Store(true)
	}
}

// Accepted counts the connections since the last [Relay.Mend].
func (r *Relay) Accepted() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.links)
}

// Mend ends the connections that there are, which may have gaps, and lets new ones work.
func (r *Relay) Mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range r.links {
		l.close()
	}
	r.links = nil
	r.LoseRequests.Store(false)
	r.LoseReplies.Store(false)
}
