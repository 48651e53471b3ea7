package connlimit

import (
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"
)

// Rank is what a connection's calls have shown of its client.
type Rank int

// The ranks, from the first to be closed.
const (
	Unknown   Rank = iota // has made no call, or only those that any stranger may
	Anonymous             // watches or plays where that needs no token
	Spectator             // has a watch token
	Seat
	Player
	Admin
)

// Client is who is at the other end of a connection.
type Client struct {
	Rank Rank
	Seat string // tells one seat from another
}

// Conn is a connection in a table. Its methods take no lock, since every move calls them.
type Conn struct {
	net.Conn
	host     netip.Addr
	accepted time.Time

	client   atomic.Pointer[Client]
	calls    atomic.Int32 // under way
	lastCall atomic.Int64 // when it began, in nanoseconds after accepted
}

func newConn(conn net.Conn) *Conn {
	c := &Conn{Conn: conn, host: Host(conn.RemoteAddr().String()), accepted: time.Now()}
	c.SetClient(Client{})
	return c
}

// Host gives the machine of an address with a port. In IPv6 one machine commonly has a whole /64.
func Host(address string) netip.Addr {
	parsed, _ := netip.ParseAddrPort(address) // all that is not IP counts as one host
	host := parsed.Addr().Unmap()
	if host.Is6() && !host.IsLoopback() {
		return netip.PrefixFrom(host, 64).Masked().Addr()
	}
	return host
}

// Rank gives that of the connection's client.
func (c *Conn) Rank() Rank { return c.client.Load().Rank }

// SetClient says whose the connection is.
func (c *Conn) SetClient(client Client) { c.client.Store(&client) }

// BeginCall marks the connection as busy until EndCall.
func (c *Conn) BeginCall() {
	c.calls.Add(1)
	c.lastCall.Store(int64(time.Since(c.accepted)))
}

// EndCall follows each BeginCall.
func (c *Conn) EndCall() { c.calls.Add(-1) }

func (c *Conn) isClosed() bool {
	raw, err := c.Conn.(syscall.Conn).SyscallConn()
	return err != nil || raw.Control(func(uintptr) {}) != nil
}
