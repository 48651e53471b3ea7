package connlimit

import (
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

const (
	limit             = 160
	proxy, near, afar = "127.0.0.1", "192.0.2.1", "198.51.100.1" // only labels: these tests open no socket
)

type fakeConn struct {
	net.Conn
	host   string
	port   *fakePort
	closed bool
}

func (c *fakeConn) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(c.host), 1))
}

func (c *fakeConn) SyscallConn() (syscall.RawConn, error) { return rawConn{conn: c}, nil }

func (c *fakeConn) Close() error {
	if !c.closed {
		c.port.open--
	}
	c.closed = true
	return nil
}

type rawConn struct {
	syscall.RawConn
	conn *fakeConn
}

func (r rawConn) Control(func(uintptr)) error {
	if r.conn.closed {
		return net.ErrClosed
	}
	return nil
}

type fakePort struct {
	net.Listener
	t     *testing.T
	table *Table
	next  *fakeConn
	open  int
}

func (p *fakePort) Accept() (net.Conn, error) { return p.next, nil }

// onPort runs a test on the fake clock.
func onPort(t *testing.T, name string, test func(*testing.T, *fakePort)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, &fakePort{t: t, table: New(limit, slog.New(slog.DiscardHandler))}) })
	})
}

// kind is some clients that behave alike.
type kind struct {
	host string
	Client
	busy bool
}

func (p *fakePort) connect(count int, k kind) (conns []*fakeConn) {
	for range count {
		time.Sleep(time.Microsecond)
		p.next = &fakeConn{host: k.host, port: p}
		conn, _ := p.table.Listen(p).Accept()
		p.open++
		if p.open > limit {
			p.t.Fatal("the limit is passed")
		}
		entry := p.table.Track(conn)
		entry.SetClient(k.Client)
		if k.busy {
			entry.BeginCall()
		}
		conns = append(conns, p.next)
	}
	return conns
}

func countClosed(conns []*fakeConn) (closed int) {
	for _, conn := range conns {
		if conn.closed {
			closed++
		}
	}
	return closed
}

func TestWhoOutlastsACrowd(t *testing.T) {
	var (
		anonymous, spectator = Client{Rank: Anonymous}, Client{Rank: Spectator}
		white, black         = Client{Seat, "white"}, Client{Seat, "black"}
		player, admin        = Client{Rank: Player}, Client{Rank: Admin}
	)
	for name, c := range map[string]struct {
		count       int
		kept, crowd kind
	}{
		"idle players, silent connections":        {limit / 4 * 3, kind{proxy, player, false}, kind{host: proxy}},
		"idle players, streams without a token":   {limit / 4 * 3, kind{proxy, player, false}, kind{proxy, anonymous, true}},
		"an idle seat, one watch token":           {perSeat, kind{proxy, white, false}, kind{proxy, spectator, true}},
		"an idle seat, its opponent":              {2, kind{proxy, white, false}, kind{proxy, black, true}},
		"spectators, one seat's idle connections": {limit / 2, kind{proxy, anonymous, true}, kind{proxy, black, false}},
		"an idle admin, a player's token":         {2, kind{proxy, admin, false}, kind{proxy, player, true}},
		"idle players without tokens, silence":    {limit / 2, kind{proxy, anonymous, false}, kind{host: proxy}},
		"an idle watch token, no token":           {limit / 2, kind{proxy, spectator, false}, kind{proxy, anonymous, false}},
		"one host's streams, another's":           {limit / 4, kind{near, anonymous, true}, kind{afar, anonymous, true}},
	} {
		onPort(t, name, func(t *testing.T, p *fakePort) {
			p.connect(2*limit, c.crowd)
			time.Sleep(newFor)
			kept := p.connect(c.count, c.kept)
			time.Sleep(newFor)
			p.connect(3*limit, c.crowd)
			if closed := countClosed(kept); closed > 0 {
				t.Errorf("%d of %d were closed", closed, len(kept))
			}
		})
	}
}

func TestANewConnectionHasTimeForItsFirstCall(t *testing.T) {
	for _, full := range []Rank{Unknown, Spectator, Player} {
		onPort(t, fmt.Sprint("behind the flood's proxy, beside rank ", full), func(t *testing.T, p *fakePort) {
			p.connect(limit, kind{proxy, Client{Rank: full}, full != Unknown})
			fresh := p.connect(1, kind{host: proxy})[0]
			accepted := time.Now()
			for !fresh.closed {
				p.connect(1, kind{host: proxy})
			}
			if lasted := time.Since(accepted); lasted < firstCallTime {
				t.Error("it lasted ", lasted)
			}
		})
		onPort(t, fmt.Sprint("from another host, beside rank ", full), func(t *testing.T, p *fakePort) {
			p.connect(limit, kind{afar, Client{Rank: full}, full != Unknown})
			fresh := p.connect(1, kind{host: near})[0]
			accepted := time.Now()
			p.connect(20*limit, kind{host: afar})
			if took := time.Since(accepted); fresh.closed || took > 4*firstCallTime {
				t.Errorf("closed: %v; accepting the flood took %v", fresh.closed, took)
			}
		})
	}
}

func TestClosedConnectionsTakeNoPlace(t *testing.T) {
	onPort(t, "churn", func(t *testing.T, p *fakePort) {
		idle := p.connect(limit/8*7, kind{host: proxy})
		for range 3 * limit {
			_ = p.connect(1, kind{host: proxy})[0].Close()
		}
		if closed := countClosed(idle); closed > 0 {
			t.Errorf("%d were closed", closed)
		}
	})
}

func TestAnIPv6NetworkIsOneHost(t *testing.T) {
	if Host("[2001:db8::1]:1") != Host("[2001:db8::2]:2") || Host("[2001:db8::1]:1") == Host("[2001:db8:0:1::1]:1") ||
		Host("[::ffff:192.0.2.1]:1") != Host("192.0.2.1:1") || !Host("[::1]:1").IsLoopback() {
		t.Fail()
	}
}
