package web

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/boardd/boardd/internal/gate"
)

const (
	// maxHeadBytes bounds a request's address and headers together.
	maxHeadBytes = gate.MaxAddressBytes + gate.MaxHeaderBytes
	// A head is long once it has taken this much, which leaves room for a TLS handshake and for reading ahead.
	longHeadBytes = 2 * gate.MaxHeaderBytes
	maxLongHeads  = 128 // that are still arriving
)

// headListener bounds the memory of long heads that arrive slowly or never end. net/http
// has one limit for all routes, which must fit the feed's address, and reads that much from anyone.
type headListener struct {
	net.Listener
	long [maxLongHeads]atomic.Pointer[headConn] // a ring of the connections that have last sent a long head
	next atomic.Uint32
}

func (l *headListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &headConn{TCPConn: conn.(*net.TCPConn), listener: l}, nil
}

// headConn counts what is read while no request is being served.
type headConn struct {
	*net.TCPConn
	listener *headListener
	serving  atomic.Bool
	bytes    atomic.Int64
	place    atomic.Uint32 // in the ring, for its latest long head
}

func (c *headConn) Read(into []byte) (int, error) {
	n, err := c.TCPConn.Read(into)
	if c.serving.Load() {
		return n, err
	}
	total := c.bytes.Add(int64(n))
	if total > longHeadBytes && total-int64(n) <= longHeadBytes {
		c.takePlace()
	}
	return n, err
}

// takePlace closes the connection that had the place, if it is still sending the same head.
func (c *headConn) takePlace() {
	place := c.listener.next.Add(1)
	c.place.Store(place)
	old := c.listener.long[place%maxLongHeads].Swap(c)
	if old != nil && old.place.Load() == place-maxLongHeads && old.bytes.Load() > longHeadBytes && !old.serving.Load() {
		go old.Close() //nolint:errcheck // Close waits for that connection's Read, which may be here too
	}
}

type headKey struct{}

// connContext lets a request find its connection.
func (c *Config) connContext(ctx context.Context, conn net.Conn) context.Context {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	head := conn.(*headConn)
	return gate.WithConnection(context.WithValue(ctx, headKey{}, head), c.Connections.Track(head.TCPConn))
}

// limitHeads lets only the feed have a long address, since the gate counts that one for as long as it is kept.
func limitHeads(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn := r.Context().Value(headKey{}).(*headConn)
		conn.serving.Store(true)
		conn.bytes.Store(0)
		if r.ProtoMajor == 1 { // in HTTP/2 the bytes of heads cannot be told from others
			defer conn.serving.Store(false)
		}
		switch {
		case headBytes(r) > gate.MaxHeaderBytes:
			http.Error(w, fmt.Sprintf("a request's headers may take %d KiB", gate.MaxHeaderBytes>>10), http.StatusRequestHeaderFieldsTooLarge)
		case len(r.URL.RawQuery) > gate.MaxAddressBytes:
			http.Error(w, fmt.Sprintf("the feed's parameters may take %d KiB", gate.MaxAddressBytes>>10), http.StatusRequestURITooLong)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// headBytes gives the size of a request's head, but for the feed's parameters.
func headBytes(r *http.Request) int {
	size := len(r.Method) + len(r.Host) + len(r.RequestURI)
	if r.URL.Path == "/games/events" {
		size -= len(r.URL.RawQuery)
	}
	for name, values := range r.Header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
		}
	}
	return size
}
