package gate

import (
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/boardd/boardd/internal/connlimit"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	watchGames = boarddv1.GameService_WatchGames_FullMethodName
	listGames  = boarddv1.GameService_ListGames_FullMethodName
	// Only labels: nothing is sent to them.
	proxy, oneHost, otherHost = "127.0.0.1:1", "192.0.2.1:1", "198.51.100.1:1"
)

var club = shim.Tokens{Admin: []string{"admin"}, Player: []string{"player"}, PublicWatch: true}

type secretOnly struct{ shim.Store }

func (secretOnly) Secret() []byte { return []byte("secret") }

func newGate(t testing.TB, tokens shim.Tokens) *Gate {
	access, err := shim.NewAccess(tokens, secretOnly{})
	if err != nil {
		t.Fatal(err)
	}
	return New(access, time.Hour, slog.New(slog.DiscardHandler), func(string, string, error) {})
}

// fill lets in calls that never end, and says how many fitted.
func (g *Gate) fill(method, authorization string, from origin, size int64) (calls int) {
	for ; calls < 2*maxOutsiderCalls; calls++ {
		a, err := g.admit(method, authorization, from)
		if err != nil || a.Reserve(size) != nil {
			break
		}
	}
	return calls
}

func TestLargeRequestsCrowdOutNoOtherParty(t *testing.T) {
	g := newGate(t, club)
	for _, authorization := range []string{"", "Bearer player", "Bearer admin"} {
		for method, want := range map[string]int{watchGames: 64, listGames: 16} {
			if got := g.fill(method, authorization, origin{address: proxy}, maxFilterBytes); got != want {
				t.Errorf("%s with %q: %d fit, want %d", method, authorization, got, want)
			}
		}
	}
	if g.fill(watchGames, "", origin{address: oneHost}, smallRequestBytes) != maxOutsiderCalls {
		t.Error("a small request lacks room")
	}

	g = newGate(t, club)
	for _, host := range []string{oneHost, otherHost} {
		if got := g.fill(watchGames, "", origin{address: host}, maxFilterBytes); got != 16 {
			t.Errorf("%s has room for %d, which is not a quarter", host, got)
		}
	}
}

func TestOnlyALocalProxysWatchesPassAHostsLimit(t *testing.T) {
	for _, c := range []struct {
		method  string
		from    origin
		limited bool
	}{
		{watchGames, origin{address: proxy, alone: true}, false},
		{watchGames, origin{address: proxy}, true},
		{watchGames, origin{address: oneHost, alone: true}, true},
		{listGames, origin{address: proxy, alone: true}, true},
	} {
		if got := newGate(t, club).fill(c.method, "", c.from, 0); (got == maxOutsiderCalls) != c.limited {
			t.Errorf("%v: %d fit", c, got)
		}
	}
}

func newConnection(t testing.TB) *connlimit.Conn {
	port, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer port.Close() //nolint:errcheck // the connection need not last
	conn, err := net.Dial("tcp", port.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return connlimit.New(16, nil).Track(conn)
}

func TestOnlyARealTokenRaisesAConnection(t *testing.T) {
	adminOnly := shim.Tokens{Admin: club.Admin}
	for _, c := range []struct {
		tokens shim.Tokens
		http1  bool
		calls  []string
		want   connlimit.Rank
	}{
		{shim.Tokens{}, false, []string{"Bearer guess"}, connlimit.Anonymous},
		{adminOnly, false, []string{"", "Bearer ", "Basic guess", "Bearer guess"}, connlimit.Anonymous},
		{adminOnly, false, []string{"Bearer admin"}, connlimit.Admin},
		{shim.Tokens{Watch: []string{"fan"}}, false, []string{"Bearer fan"}, connlimit.Spectator},
		{club, false, []string{"Bearer guess"}, connlimit.Unknown},
		{club, false, []string{"Bearer player", ""}, connlimit.Player},
		{club, true, []string{"Bearer player", ""}, connlimit.Anonymous},
	} {
		g, conn := newGate(t, c.tokens), newConnection(t)
		for _, authorization := range c.calls {
			_, _ = g.admit(listGames, authorization, origin{proxy, conn, c.http1}) // some are refused
		}
		if conn.Rank() != c.want {
			t.Errorf("%v: the rank is %d", c, conn.Rank())
		}
	}
}

func BenchmarkAdmitAMove(b *testing.B) {
	g := newGate(b, club)
	for name, conn := range map[string]*connlimit.Conn{"on a stream": nil, "on a connection": newConnection(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a, _ := g.admit(boarddv1.GameService_MakeMove_FullMethodName, "Bearer player", origin{address: proxy, conn: conn})
				a.Leave()
			}
		})
	}
}
