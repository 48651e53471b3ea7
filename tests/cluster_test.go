//go:build unix

package tests

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/boardd/boardd/internal/testkit"
	"github.com/boardd/boardd/internal/textfile"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// cluster is some real processes on one database.
type cluster struct {
	t        *testing.T
	database *testkit.Postgres
	url      string
	program  string // for the nodes that are added, if not the binary under test
	flags    []string
	// environment is for the nodes that are added.
	environment []string

	mu    sync.Mutex
	nodes []*node
}

// node is reached by its peers through a relay, which a test can cut.
type node struct {
	*server
	listen string
	relay  *testkit.Relay

	// For calls, which a client gives up while the process is stopped.
	running atomic.Pointer[context.Context]
	giveUp  context.CancelFunc
}

func (n *node) trust() {
	running, giveUp := context.WithCancel(n.t.Context())
	n.running.Store(&running)
	n.giveUp = giveUp
}

// startCluster gives the nodes a long lease, unless the flags name another.
func startCluster(t *testing.T, size int, flags ...string) *cluster {
	if testkit.Race {
		t.Skip("Proto.Remote has races of its own, on its block list and on grpc's logger, so nodes are tested without -race")
	}
	c := &cluster{t: t, database: testkit.StartPostgres(t), flags: append([]string{"--lease", longLease}, flags...)}
	c.url = c.database.NewDatabase(t)
	for range size {
		c.add()
	}
	c.awaitWhole()
	return c
}

func (c *cluster) add() {
	n := &node{listen: testkit.FreeAddress(c.t)}
	n.relay = testkit.StartRelay(c.t, n.listen)
	n.server = (&server{
		t: c.t, program: c.program, environment: c.environment,
		flags: append([]string{"--postgres", c.url, "--cluster", n.listen, "--cluster-advertise", n.relay.Address}, c.flags...),
	}).launch()
	n.trust()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.nodes = append(c.nodes, n)
}

func (c *cluster) all() []*node {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.nodes)
}

// list asks as the admin, which does no harm where there are no tokens.
func (n *node) list(games ...string) *boarddv1.ListNodesResponse {
	ctx, cancel := context.WithTimeout(bearing(n.t.Context(), "admin"), time.Second)
	defer cancel()
	response, _ := boarddv1.NewClusterServiceClient(n.conn).ListNodes(ctx, &boarddv1.ListNodesRequest{GameIds: games})
	return response
}

// listed asks until the node answers, which it does not while its lease has lapsed.
func (n *node) listed(games ...string) (list *boarddv1.ListNodesResponse) {
	n.t.Helper()
	eventually(n.t, "a list of nodes", func() bool { list = n.list(games...); return list != nil })
	return list
}

func (n *node) awaitSize(size int) {
	n.t.Helper()
	eventually(n.t, fmt.Sprint(size, " nodes"), func() bool { return len(n.list().GetNodes()) == size })
}

func (c *cluster) awaitWhole() {
	c.t.Helper()
	eventually(c.t, "every node sees every other", func() bool {
		return !slices.ContainsFunc(c.nodes, func(n *node) bool {
			members := n.list().GetNodes()
			return len(members) != len(c.nodes) || slices.ContainsFunc(c.nodes, func(other *node) bool {
				return !slices.ContainsFunc(members, func(m *boarddv1.Node) bool { return m.GrpcAddress == other.address })
			})
		})
	})
}

// hosted gives a game id that belongs on a node.
func (n *node) hosted(prefix string) string {
	var ids []string
	for i := range 200 {
		ids = append(ids, fmt.Sprint(prefix, i))
	}
	list := n.listed(ids...)
	self := list.Nodes[slices.IndexFunc(list.Nodes, (*boarddv1.Node).GetSelf)]
	return ids[slices.IndexFunc(ids, func(id string) bool { return list.Hosts[id] == self.Id })]
}

func (n *node) signal(signal syscall.Signal) {
	n.t.Helper()
	must(0, n.process.Process.Signal(signal))(n.t)
}

func TestEveryCallWorksOnEveryNode(t *testing.T) {
	t.Parallel()
	certificate, key, _ := selfSigned(t)
	// The lease is long, so that only a hand-over can move a game in time.
	c := startCluster(t, 2, "--cluster-cert", certificate, "--cluster-key", key, "--token", "player", "--admin-token", "admin")
	near, far := c.nodes[0], c.nodes[1]
	admin, player := bearing(t.Context(), "admin"), bearing(t.Context(), "player")
	id, lab := far.hosted("game"), far.hosted("lab")
	game := must(near.CreateGame(player, &boarddv1.CreateGameRequest{GameId: id, Seated: true}))(t)
	must(near.CreateGame(admin, &boarddv1.CreateGameRequest{GameId: lab, Lab: true}))(t)
	white, black := bearing(t.Context(), game.WhiteToken), bearing(t.Context(), game.BlackToken)

	// Each method gives the same answer from afar as at home.
	for _, service := range []grpc.ServiceDesc{boarddv1.GameService_ServiceDesc, boarddv1.SquareService_ServiceDesc, boarddv1.DebugService_ServiceDesc, boarddv1.AdminService_ServiceDesc} {
		for _, m := range service.Methods {
			method := "/" + service.ServiceName + "/" + m.MethodName
			for _, token := range []string{"player", "admin"} {
				for _, gameID := range []string{lab, "absent", "not an id"} {
					request := &boarddv1.GetGameRequest{GameId: gameID} // field 1 is the game's id
					if m.MethodName == "DeleteGame" || m.MethodName == "CreateGame" {
						request.GameId = "absent"
					}
					if a, b := near.firstAnswer(token, method, request), far.firstAnswer(token, method, request); a != b || strings.HasPrefix(a, "Un") {
						t.Errorf("%s on %q as %s: %s from afar, %s at home", method, gameID, token, a, b)
					}
				}
			}
		}
	}

	watch := must(near.WatchGame(black, &boarddv1.WatchGameRequest{GameId: id}))(t)
	must(watch.Recv())(t)
	if got := outcome(near.MakeMove(black, &boarddv1.MakeMoveRequest{GameId: id, Move: "e4"})); got != "PermissionDenied NOT_YOUR_TURN" {
		t.Error(got)
	}

	// The debugger holds a move for longer than one answer may take, and steps it.
	debugger := must(near.Attach(admin, &boarddv1.AttachRequest{GameId: id}))(t)
	debuggerID := must(debugger.Recv())(t).DebuggerId
	must(far.Pause(admin, &boarddv1.PauseRequest{GameId: id, DebuggerId: debuggerID}))(t)
	brief, cancel := context.WithTimeout(white, 700*time.Millisecond)
	defer cancel()
	move := &boarddv1.MakeMoveRequest{GameId: id, Move: "e4", RequestId: "first", Trace: true}
	if got := outcome(near.MakeMove(brief, move)); got != "DeadlineExceeded" {
		t.Error(got)
	}
	must(near.Resume(admin, &boarddv1.ResumeRequest{GameId: id, DebuggerId: debuggerID}))(t)
	must(near.MakeMove(white, move))(t)
	eventually(t, "the move counts on the far node alone", func() bool {
		nodes := near.listed().Nodes
		return nodes[0].Moves == 0 && nodes[1].Moves == 1
	})
	output, _ := near.cli("nodes", id, "--token", "admin")
	contains(t, output, far.address, id+" belongs on "+far.listed().Nodes[1].Id)

	// The game moves under its watcher.
	far.stop()
	if again := must(near.MakeMove(white, move))(t); again.Game.Version != 2 {
		t.Error(again)
	}
	must(near.MakeMove(black, &boarddv1.MakeMoveRequest{GameId: id, Move: "e5"}))(t)
	var err error
	for err == nil {
		_, err = debugger.Recv()
	}
	first, second := must(watch.Recv())(t), must(watch.Recv())(t) // so the watch has resumed before the game goes
	must(near.DeleteGame(admin, &boarddv1.DeleteGameRequest{GameId: id}))(t)
	got := fmt.Sprintln(first.Move.San, second.Move.San, outcome(watch.Recv()), outcome(0, err))
	if got != "e4 e5 NotFound GAME_NOT_FOUND Unavailable GAME_MOVED\n" {
		t.Error(got)
	}
}

func TestAFailoverIsChargedToNobody(t *testing.T) {
	testkit.OnlyLong(t, "lets a player's clock run in real time")
	t.Parallel()
	for name, fail := range map[string]func(*node){
		"killed":  func(n *node) { n.kill() },
		"cut off": func(n *node) { n.relay.LoseRequests.Store(true) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := startCluster(t, 2, "--lease", "6s") // which is longer than White has
			id := c.nodes[1].startClocks(4 * time.Second)
			fail(c.nodes[1])
			must(insist(t.Context(), c.nodes[0].MakeMove, &boarddv1.MakeMoveRequest{GameId: id, Move: "Nf3", RequestId: "r"}))(t)
		})
	}
}

// startClocks begins a game on the node, and leaves White's clock running.
func (n *node) startClocks(base time.Duration) string {
	id := n.create(&boarddv1.CreateGameRequest{GameId: n.hosted("game"), TimeControl: &boarddv1.TimeControl{Base: durationpb.New(base)}})
	for _, move := range []string{"e4", "e5"} {
		must(n.MakeMove(n.t.Context(), &boarddv1.MakeMoveRequest{GameId: id, Move: move}))(n.t)
	}
	return id
}

func TestAFlagFallsAfterItsGamesNodeHasDied(t *testing.T) {
	testkit.OnlyLong(t, "waits for a lease and a player's time to run out")
	t.Parallel()
	c := startCluster(t, 2, "--lease", "6s")
	c.nodes[1].startClocks(time.Second)
	c.nodes[1].kill()
	// Listing calls no game.
	eventually(t, "White's flag falls", func() bool {
		list, _ := c.nodes[0].ListGames(t.Context(), &boarddv1.ListGamesRequest{Status: []boarddv1.Status{boarddv1.Status_STATUS_TIMEOUT}})
		return len(list.GetGames()) == 1 && list.Games[0].Winner == boarddv1.Color_COLOR_BLACK
	})
}

func TestOnlyNodesMayTalkToNodes(t *testing.T) {
	t.Parallel()
	certificate, key, _ := selfSigned(t)
	c := startCluster(t, 1, "--cluster-cert", certificate, "--cluster-key", key)
	otherCertificate, otherKey, _ := selfSigned(t)
	var all sync.WaitGroup
	for want, flags := range map[string][]string{
		"the node at " + c.nodes[0].relay.Address + " does not answer": {"--cluster", "127.0.0.1:0"},
		"the cluster's certificates":                                   {"--cluster", "127.0.0.1:0", "--cluster-cert", otherCertificate, "--cluster-key", otherKey},
		"no node would trust":                                          {"--cluster", "127.0.0.1:0", "--cluster-cert", otherCertificate, "--cluster-key", otherKey, "--cluster-ca", certificate},
		"needs --cluster-cert":                                         {"--cluster", ":0"},
		"is not on loopback":                                           {"--cluster", "127.0.0.1:0", "--cluster-advertise", "node.invalid:1"},
		"--cluster-advertise must say":                                 {"--cluster", ":0", "--cluster-cert", certificate, "--cluster-key", key},
		"--cluster-advertise wants":                                    {"--cluster", "127.0.0.1:0", "--cluster-advertise", "localhost"},
		"cannot listen for --cluster":                                  {"--cluster", c.nodes[0].listen},
		"start every server with --cluster":                            nil,
	} {
		all.Go(func() {
			output, _ := run(t, append([]string{"serve", "--grpc", "127.0.0.1:0", "--http", "off", "--lease", "1s", "--postgres", c.url}, flags...)...)
			contains(t, output, want)
		})
	}
	all.Wait()

	// This call would make the library panic. Only a node's certificate gets far enough to be refused it.
	pair := func(certificate, key string) []tls.Certificate {
		return []tls.Certificate{must(tls.X509KeyPair(must(textfile.ReadPEM(certificate))(t), must(textfile.ReadPEM(key))(t)))(t)}
	}
	for i, own := range [][]tls.Certificate{pair(certificate, key), pair(otherCertificate, otherKey), nil} {
		conn := must(grpc.NewClient(c.nodes[0].listen, grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{Certificates: own, InsecureSkipVerify: true}))))(t)
		err := conn.Invoke(t.Context(), "/remote.Remoting/ListProcesses", &emptypb.Empty{}, &emptypb.Empty{})
		if strings.Contains(err.Error(), "for the nodes of a cluster") != (i == 0) || (i > 0 && status.Code(err) != codes.Unavailable) {
			t.Errorf("client %d gets %v", i, err)
		}
		_ = conn.Close()
	}
	c.awaitWhole()
}

func TestTheDashboardShowsTheNodesAndFollowsAGame(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 2)
	near, far := c.nodes[0], c.nodes[1]
	id, nodes := near.create(&boarddv1.CreateGameRequest{GameId: far.hosted("game")}), near.listed().Nodes
	page := openTab(t, near.url)
	page.sees(".nodes", nodes[0].Id+" serves this page")
	page.sees(".nodes", nodes[1].Id)
	page.sees(".entry", "on "+nodes[1].Id)

	page.visit("#/game/" + id + "?tab=tree")
	page.sees("main", "run on the node "+nodes[1].Id)
	far.stop()
	page.sees("main", "run on the node "+nodes[0].Id)
	must(near.MakeMove(t.Context(), &boarddv1.MakeMoveRequest{GameId: id, Move: "e4"}))(t)
	page.holds("e4", "white pawn")
}
