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

// standbyRefused is in the log once the server has found a standby, and has refused it.
const standbyRefused = "read only connection"

// replicated is a server whose database is behind a relay, and has a standby.
type replicated struct {
	*server
	primary, standby *testkit.Postgres
	relay            *testkit.Relay
	ply              int
}

// serveReplicated also begins the game "g", and leaves its clocks running.
func serveReplicated(t *testing.T, base time.Duration, flags ...string) *replicated {
	r := &replicated{primary: testkit.StartPostgres(t)}
	r.relay = testkit.StartRelay(t, r.primary.Address)
	url := r.primary.NewDatabase(t)
	// A user who takes another role at login cannot see what its own connections wait for.
	testkit.SQL(t, url, `create role owner; create role app login in role owner; alter role app set role = owner;
		do $$ begin execute format('grant create on database %I to owner', current_database()); end $$`)
	url = strings.Replace(url, "boardd@"+r.primary.Address, "app@"+r.relay.Address, 1)
	r.standby = r.primary.StartStandby()
	r.server = serveDatabase(t, url, flags...)
	control := &boarddv1.TimeControl{Base: durationpb.New(base)}
	must(insist(t.Context(), r.CreateGame, &boarddv1.CreateGameRequest{GameId: "g", RequestId: "create", PlayOn: true, TimeControl: control}))(t)
	for range 2 {
		must(r.move(t.Context()))(t)
	}
	return r
}

// move plays knights to and fro.
func (r *replicated) move(ctx context.Context) (*boarddv1.Game, error) {
	r.ply++
	moved, err := insist(ctx, r.MakeMove, &boarddv1.MakeMoveRequest{GameId: "g", RequestId: fmt.Sprint(r.ply), Move: []string{"Ng8", "Nf3", "Nf6", "Ng1"}[r.ply%4]})
	return moved.GetGame(), err
}

// timeLeft gives the time that both sides have left together.
func timeLeft(game *boarddv1.Game) time.Duration {
	return game.GetClocks().GetWhite().AsDuration() + game.GetClocks().GetBlack().AsDuration()
}

// outlasts runs an outage, and its cure, which returns once a healthy database is there.
func (r *replicated) outlasts(name string, outage, cure func()) {
	// The clocks run until a silence is noticed. That must be less than their standstill after it.
	const promised, standstill = 5 * time.Second, time.Second
	t := r.t
	moved := timeLeft(must(r.move(t.Context()))(t))
	var began time.Time
	var before time.Duration
	eventually(t, "the clocks run", func() bool {
		began = time.Now()
		before = timeLeft(must(insist(t.Context(), r.GetGame, &boarddv1.GetGameRequest{GameId: "g"}))(t).Game)
		return before < moved
	})
	playable := time.Since(began)
	outage()

	curing := time.Now()
	cure()
	cured := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), promised)
	defer cancel()
	game, err := r.move(ctx)
	charged := before - timeLeft(game)
	playable += max(0, time.Since(curing)-standstill)
	t.Logf("%s: the move took %v, and %v was charged", name, time.Since(cured), charged)
	if err != nil || charged > playable+standstill {
		t.Fatalf("%s: %v", name, err)
	}
}

func (s *server) awaitLog(text string, times int) {
	s.t.Helper()
	eventually(s.t, text, func() bool { return strings.Count(s.log.String(), text) >= times })
}

func TestMovesGoOnAfterTheDatabaseFailsOver(t *testing.T) {
	t.Parallel()
	r := serveReplicated(t, time.Hour)
	r.primary.Crash()
	r.relay.Switch(r.standby.Address)
	r.awaitLog(standbyRefused, 1)
	r.standby.Promote()
	if game := must(r.move(t.Context()))(t); game.Ply != 3 || game.Version != 4 {
		t.Errorf("the third move gives %v", game)
	}
	r.audit("g")
}

func TestAnOutageOfTheDatabaseIsBriefAndChargedToNobody(t *testing.T) {
	testkit.OnlyLong(t, "holds the server to the manual's times, by the real clock")
	t.Parallel()
	for name, flags := range map[string][]string{"alone": nil, "in a cluster": {"--cluster", "127.0.0.1:0"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if flags != nil && testkit.Race {
				t.Skip("Proto.Remote has races of its own")
			}
			r := serveReplicated(t, time.Minute, append(flags, "--lease", "3s")...)
			if flags != nil {
				sayNothing(t, must(boarddv1.NewClusterServiceClient(r.conn).ListNodes(t.Context(), &boarddv1.ListNodesRequest{}))(t).Nodes[0].Address)
			}

			r.outlasts("old connections are silent", func() { r.relay.Switch(r.primary.Address) }, func() {})
			r.outlasts("all connections are silent", func() {
				stops := strings.Count(r.log.String(), "has stopped serving")
				r.relay.Switch("")
				r.awaitLog("has stopped serving", stops+1)
			}, func() { r.relay.Switch(r.primary.Address) })
			r.outlasts("a standby takes over", func() {
				r.relay.Switch(r.standby.Address)
				r.primary.Crash()
				r.awaitLog(standbyRefused, 1)
			}, r.standby.Promote)
			r.audit("g")

			r.relay.Switch("")
			r.terminatesDespite("a silent database")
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
	testkit.OnlyLong(t, "times a shutdown by the real clock")
	t.Parallel()
	s := serve(t)
	sayNothing(t, strings.TrimPrefix(s.url, "http://"))
	must(sayNothing(t, s.address).Read(make([]byte, 1)))(t) // the server speaks first, once it has begun the handshake
	s.terminatesDespite("a silent connection")
}

func TestWatchAndBotNoticeAServerThatVanishes(t *testing.T) {
	testkit.OnlyLong(t, "waits 15 s for the clients to give up a silent connection")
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
