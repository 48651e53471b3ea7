package sim

import (
	"context"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/journal"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// server is a journal with its nodes, from boot to loss of power. One node has
// the journal to itself, or two share it as in a cluster.
type server struct {
	*run
	config actors.Config
	nodes  []*actors.Games
	home   int             // the node that calls go to
	life   context.Context //nolint:containedctx // the server's lifetime
	die    context.CancelFunc
}

func (r *run) boot() {
	s := &server{run: r}
	s.life, s.die = context.WithCancel(context.Background())
	store, err := journal.New(&faultyDisk{Memory: &r.disk, server: s}, journal.Options{Now: r.Now, Go: r.Go})
	if err != nil {
		panic(err) // the oracle has opened this disk, and a new one works until it is used
	}
	config := actors.DefaultConfig(store)
	config.System, config.Clock, config.OnWake = r.system, &r.scheduler, s.onWake
	config.Overloaded = nil // the real machine must have no say
	// Small limits, so that games also sleep, wake and are set aside.
	config.MaxLiveGames, config.Idle, config.SetAside = 2+r.random.IntN(2), 4*time.Second, 3*time.Second
	config.Dispatcher = func() actor.Dispatcher { return dispatch.NewRunQueue(r.Go) }
	if r.chance(0.5) {
		config.Dispatcher = func() actor.Dispatcher { return &r.scheduler }
	}
	if r.shared {
		config.Sharing = &actors.Sharing{Head: store.Head, Poke: func(id string, done func(*boarddv1.Game, error)) {
			s.nodes[s.home].Submit(context.Background(), &boarddv1.GetGameRequest{GameId: id}, func(response proto.Message, err error) {
				found, _ := response.(*boarddv1.GetGameResponse)
				done(found.GetGame(), err)
			})
		}}
	}
	s.config, r.server = config, s
	if s.nodes = append(s.nodes, s.startNode()); r.shared {
		s.nodes = append(s.nodes, s.startNode())
	}
}

func (s *server) startNode() *actors.Games {
	games := actors.New(s.config)
	s.allNodes = append(s.allNodes, games)
	return games
}

func (s *server) killNode(games *actors.Games) {
	ended, end := context.WithCancel(s.life)
	end()
	_ = games.Close(ended) // says that the calls were cut short, as intended
}

// kill cuts the server off from the disk and the clients, and only then tidies it away.
func (s *server) kill() {
	s.die()
	for _, games := range s.nodes {
		s.killNode(games)
	}
}

func (r *run) losePower() {
	r.note("the power fails")
	r.tally["power losses"]++
	r.server.kill()
	r.boot()
}

// handOver sends calls to the other node from now on. The first may let a game go, or die, or never be told.
func (s *server) handOver(id string) {
	old := s.home
	s.home = 1 - old
	s.note("calls now go to node %d", s.home+1)
	s.tally["handovers"]++
	switch s.random.IntN(4) {
	case 0:
		s.nodes[old].Release(id)
	case 1:
		s.killNode(s.nodes[old])
		s.nodes[old] = s.startNode()
	}
}

// submit calls a game. Between nodes a call shows a watermark, and may arrive long after its caller has left.
func (s *server) submit(ctx context.Context, id string, request proto.Message, done func(proto.Message, error)) {
	games := s.nodes[s.home]
	if s.shared {
		ctx = actors.WithWatermark(ctx, games.Watermark(id))
	}
	if !s.shared || !s.chance(s.weather.lateCall) {
		games.Submit(ctx, request, done)
		return
	}
	s.tally["late calls"]++
	s.AfterFunc(time.Duration(s.random.Int64N(int64(5*time.Second))), func() { games.Submit(context.WithoutCancel(ctx), request, done) })
}
