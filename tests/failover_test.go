//go:build unix

package tests

import (
	"context"
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// timedGame plays knights to and fro, through whatever befalls the database.
type timedGame struct {
	*server
	id  string
	ply int
}

func (s *server) startTimedGame(id string) *timedGame {
	g := &timedGame{server: s, id: id}
	s.create(&boarddv1.CreateGameRequest{GameId: id, PlayOn: true, TimeControl: &boarddv1.TimeControl{Base: durationpb.New(time.Minute)}})
	for range 2 {
		must(g.move(s.t.Context()))(s.t)
	}
	return g
}

// move gives the time that both sides have left together.
func (g *timedGame) move(ctx context.Context) (time.Duration, error) {
	g.ply++
	moved, err := insist(ctx, g.MakeMove, &boarddv1.MakeMoveRequest{GameId: g.id, RequestId: fmt.Sprint(g.ply), Move: []string{"Ng8", "Nf3", "Nf6", "Ng1"}[g.ply%4]})
	return timeLeft(moved.GetGame()), err
}

func timeLeft(game *boarddv1.Game) time.Duration {
	return game.GetClocks().GetWhite().AsDuration() + game.GetClocks().GetBlack().AsDuration()
}

// outlasts runs an outage, and its cure, which returns once a healthy database is there.
func (g *timedGame) outlasts(name string, outage, cure func()) {
	// The clocks run until a silence is noticed. That must be less than their standstill after it.
	const promised, standstill = 5 * time.Second, time.Second
	t := g.t
	moved := must(g.move(t.Context()))(t)
	var began time.Time
	var before time.Duration
	eventually(t, "the clocks run", func() bool {
		began = time.Now()
		before = timeLeft(must(insist(t.Context(), g.GetGame, &boarddv1.GetGameRequest{GameId: g.id}))(t).Game)
		return before < moved
	})
	playable := time.Since(began)
	outage()

	curing := time.Now()
	cure()
	cured := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), promised)
	defer cancel()
	after, err := g.move(ctx)
	playable += max(0, time.Since(curing)-standstill)
	t.Logf("%s: the move took %v, and %v was charged", name, time.Since(cured), before-after)
	if err != nil || before-after > playable+standstill {
		t.Fatalf("%s: %v", name, err)
	}
}

func (s *server) awaitLog(text string, times int) {
	s.t.Helper()
	eventually(s.t, text, func() bool { return strings.Count(s.log.String(), text) >= times })
}

func TestMovesGoOnAfterTheDatabaseFailsOver(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"alone": nil, "in a cluster": {"--cluster", "127.0.0.1:0"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if flags != nil && testkit.Race {
				t.Skip("Proto.Remote has races of its own")
			}
			primary := testkit.StartPostgres(t)
			relay := testkit.StartRelay(t, primary.Address)
			url := strings.Replace(primary.NewDatabase(t), primary.Address, relay.Address, 1)
			standby := primary.StartStandby()
			s := serveDatabase(t, url, flags...)
			g := s.startTimedGame("g")
			if flags != nil {
				sayNothing(t, must(boarddv1.NewClusterServiceClient(s.conn).ListNodes(t.Context(), &boarddv1.ListNodesRequest{}))(t).Nodes[0].Address)
			}

			g.outlasts("old connections are silent", func() { relay.Switch(primary.Address) }, func() {})
			g.outlasts("all connections are silent", func() {
				stops := strings.Count(s.log.String(), "has stopped serving")
				relay.Switch("")
				s.awaitLog("has stopped serving", stops+1)
			}, func() { relay.Switch(primary.Address) })
			g.outlasts("a standby takes over", func() {
				relay.Switch(standby.Address)
				primary.Crash()
				s.awaitLog("read only connection", 1)
			}, standby.Promote)
			s.audit("g")

			relay.Switch("")
			s.terminatesDespite("a silent database")
		})
	}
}

// sayNothing keeps a connection open until the test ends.
func sayNothing(t *testing.T, address string) net.Conn {
	conn := must(net.Dial("tcp", address))(t)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// terminatesDespite allows less than the 10 s after which a silent connection is dropped in any case.
func (s *server) terminatesDespite(what string) {
	s.t.Helper()
	must(0, s.process.Process.Signal(syscall.SIGTERM))(s.t)
	defer time.AfterFunc(8*time.Second, func() { _ = s.process.Process.Kill() }).Stop()
	if err := s.process.Wait(); err != nil {
		s.t.Errorf("%s holds up the shutdown: %v", what, err)
	}
}

func TestASilentConnectionDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	s := serve(t)
	sayNothing(t, strings.TrimPrefix(s.url, "http://"))
	must(sayNothing(t, s.address).Read(make([]byte, 1)))(t) // the server speaks first, once it has begun the handshake
	s.terminatesDespite("a silent connection")
}

func TestWatchAndBotNoticeAServerThatVanishes(t *testing.T) {
	t.Parallel()
	s := serve(t)
	relay := testkit.StartRelay(t, s.address)
	var watch, bot lockedBuffer
	for output, args := range map[*lockedBuffer][]string{&watch: {"watch", "demo"}, &bot: {"bot", "demo", "--side", "black", "--move-time", "1ms"}} {
		cmd := command(t, append(args, "--server", relay.Address)...)
		cmd.Stdout, cmd.Stderr = output, output
		must(0, cmd.Start())(t)
		t.Cleanup(func() { _ = cmd.Wait() }) // it is killed as the test ends
	}
	eventually(t, "both watch", func() bool {
		return strings.Contains(watch.String(), "White to move") && s.watchers() == 2
	})
	relay.Switch(s.address)
	must(s.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: "demo", Move: "e4"}))(t)
	eventually(t, "the bot answers, and the watch shows it", func() bool {
		return strings.Contains(bot.String(), "played") && strings.Contains(watch.String(), "version 3")
	})
	contains(t, watch.String(), "lost touch with the game", "moved e4")
	contains(t, bot.String(), "lost touch with the game")
}
