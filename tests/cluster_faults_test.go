//go:build unix

package tests

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var clusterRounds = flag.Int("cluster-rounds", 1, "how often to run the cluster's faults")

// crowd plays and watches some games, each call on any node.
type crowd struct {
	*cluster
	games   []*crowded
	stop    context.CancelFunc
	workers sync.WaitGroup
	clock   atomic.Int64
	longest atomic.Int64 // nanoseconds that a call has taken, with its repeats
}

type crowded struct {
	id      string
	watched atomic.Uint64 // the version

	mu      sync.Mutex
	history []porcupine.Operation
}

func (g *crowded) operations() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.history)
}

func (c *cluster) gather(games, clients int) *crowd {
	playing, stop := context.WithCancel(c.t.Context())
	w := &crowd{cluster: c, stop: stop}
	for i := range games {
		g := &crowded{id: fmt.Sprint("crowded", i)}
		must(insist(c.t.Context(), c.nodes[0].CreateGame, &boarddv1.CreateGameRequest{GameId: g.id, RequestId: "create"}))(c.t)
		w.games = append(w.games, g)
		for client := range clients {
			w.workers.Go(func() { w.play(playing, g, client, rand.New(rand.NewPCG(uint64(i), uint64(client)))) })
		}
		go w.watch(g, rand.New(rand.NewPCG(uint64(i), 99)))
	}
	return w
}

func (w *crowd) anyNode(random *rand.Rand) *node {
	nodes := w.all()
	return nodes[random.IntN(len(nodes))]
}

// The pace leaves the machine to the servers, and keeps the histories short enough to check.
const pace = 20 * time.Millisecond

func (w *crowd) play(playing context.Context, g *crowded, client int, random *rand.Rand) {
	for n, ticks := 0, time.Tick(pace); playing.Err() == nil; n++ {
		began := time.Now()
		op := operate(&w.clock, random, client, n, g.id, func(call func(context.Context, *server) error) {
			for code := codes.Unavailable; (code == codes.Unavailable || code == codes.Canceled) && w.t.Context().Err() == nil; {
				<-ticks
				n := w.anyNode(random)
				code = status.Code(call(*n.running.Load(), n.server))
			}
		})
		g.mu.Lock()
		g.history = append(g.history, op)
		g.mu.Unlock()
		for took, old := int64(time.Since(began)), w.longest.Load(); took > old && !w.longest.CompareAndSwap(old, took); {
			old = w.longest.Load()
		}
	}
}

func (w *crowd) watch(g *crowded, random *rand.Rand) {
	ctx := w.t.Context()
	for ticks := time.Tick(pace); ctx.Err() == nil; <-ticks {
		stream, err := w.anyNode(random).WatchGame(ctx, &boarddv1.WatchGameRequest{GameId: g.id, AfterVersion: new(g.watched.Load())})
		for err == nil {
			var event *boarddv1.WatchGameResponse
			if event, err = stream.Recv(); err == nil && event.Game.Version != g.watched.Add(1) {
				w.t.Errorf("%s: the watcher wants version %d, and gets %d", g.id, g.watched.Load(), event.Game.Version)
			}
		}
		if ctx.Err() == nil && status.Code(err) != codes.Unavailable {
			w.t.Errorf("%s: the watch ends with %v", g.id, err)
		}
	}
}

// awaitPlay returns once every game has answered some more calls.
func (w *crowd) awaitPlay() {
	w.t.Helper()
	var before []int
	for _, g := range w.games {
		before = append(before, g.operations())
	}
	for i, g := range w.games {
		eventually(w.t, g.id+" goes on", func() bool { return g.operations() > before[i]+10 })
	}
}

func TestAClusterUnderFaultsIsLinearizable(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 2, "--lease", "3s")
	w := c.gather(testkit.Size(4, 12), 3)
	type fault struct {
		name   string
		strike func(victim, witness *node)
	}
	faults := []fault{
		{"kill -9", func(victim, witness *node) {
			victim.kill()
			witness.awaitSize(2)
			w.awaitPlay()
			victim.start()
		}},
		{"a rolling restart", func(_, _ *node) {
			for _, n := range c.nodes {
				n.stop()
				n.start()
				c.awaitWhole()
			}
		}},
	}
	stop := func(atLeast time.Duration) func(victim, witness *node) {
		return func(victim, witness *node) {
			over := time.After(atLeast)
			victim.signal(syscall.SIGSTOP)
			victim.giveUp()
			witness.awaitSize(2)
			w.awaitPlay()
			<-over
			victim.signal(syscall.SIGCONT)
			victim.trust()
		}
	}
	longFaults := []fault{
		{"kill -9 and a restart at once", func(victim, _ *node) {
			victim.kill()
			victim.start()
		}},
		{"SIGSTOP until the node is dropped", stop(0)},
		{"SIGSTOP for 25 s", stop(25 * time.Second)}, // after 20 s the library's gossip would shut a node out for good
		{"a node cut off", func(victim, _ *node) {
			victim.relay.LoseRequests.Store(true)
			eventually(t, "a node steps out", func() bool {
				return slices.ContainsFunc(c.nodes, func(n *node) bool { return len(n.list().GetNodes()) == 2 })
			})
			w.awaitPlay()
			victim.relay.Mend()
		}},
		{"a crash of PostgreSQL", func(_, _ *node) {
			c.database.Crash()
			c.database.Start()
		}},
		{"PostgreSQL down for longer than the lease", func(_, _ *node) {
			c.database.Crash()
			for _, n := range c.nodes {
				n.awaitSize(0)
			}
			c.database.Start()
		}},
	}
	if testkit.Long() {
		faults = append(faults, longFaults...)
	}
	schedule := append([]fault{{"a join", func(_, _ *node) { c.add() }}}, slices.Repeat(faults, *clusterRounds)...)
	w.awaitPlay()
	for i, f := range schedule {
		victim := (i + i/len(faults)) % len(c.nodes)
		f.strike(c.nodes[victim], c.nodes[(victim+1)%len(c.nodes)])
		c.awaitWhole()
		w.awaitPlay()
		t.Logf("%s: the longest call took %v", f.name, time.Duration(w.longest.Swap(0)).Round(10*time.Millisecond))
	}
	w.settle()
}

// settle ends the play, and checks that nothing was lost or doubled.
func (w *crowd) settle() {
	t, c := w.t, w.cluster
	w.stop()
	w.workers.Wait()

	operations := 0
	for i, g := range w.games {
		if result := porcupine.CheckOperationsTimeout(gameModel, g.history, 2*time.Minute); result != porcupine.Ok {
			t.Errorf("%s, %d operations: %v", g.id, len(g.history), result)
		}
		operations += len(g.history)
		n := c.nodes[i%len(c.nodes)]
		if audit := must(insist(t.Context(), n.Audit, &boarddv1.AuditRequest{GameId: g.id}))(t); !audit.Consistent {
			t.Error(audit)
		}
		// With no change lost or doubled, the version counts the changes that were acknowledged.
		version := must(insist(t.Context(), n.GetGame, &boarddv1.GetGameRequest{GameId: g.id}))(t).Game.Version
		changes := slices.DeleteFunc(g.history, func(op porcupine.Operation) bool { return op.Input == "get" || op.Output == "refused" })
		if version != uint64(1+len(changes)) {
			t.Errorf("%s is at version %d after %d changes", g.id, version, len(changes))
		}
		eventually(t, fmt.Sprint("the watcher of ", g.id, " hears all"), func() bool { return g.watched.Load() == version })
	}
	t.Log(operations, "operations")
}
