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
	conns []net.Conn
}

// StartRelay runs a relay until the test ends.
func StartRelay(t testing.TB, to string) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{Address: listener.Addr().String()}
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
			server, err := net.Dial("tcp", to)
			if err != nil {
				_ = client.Close()
				continue
			}
			r.mu.Lock()
			r.conns = append(r.conns, client, server)
			r.mu.Unlock()
			go pass(client, server, &r.LoseRequests)
			go pass(server, client, &r.LoseReplies)
		}
	}()
	return r
}

func pass(from, to net.Conn, lose *atomic.Bool) {
	_, _ = io.Copy(lossy{to, lose}, from) // until either end fails
	_, _ = from.Close(), to.Close()
}

type lossy struct {
	to   io.Writer
	lose *atomic.Bool
}

func (l lossy) Write(data []byte) (int, error) {
	if l.lose.Load() {
		return len(data), nil
	}
	return l.to.Write(data)
}

// Mend ends the connections that there are, which may have gaps, and lets new ones work.
func (r *Relay) Mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.conns = nil
	r.LoseRequests.Store(false)
	r.LoseReplies.Store(false)
}
