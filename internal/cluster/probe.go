package cluster

import (
	"errors"
	"slices"
	"sync"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/internal/postgres"
	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
)

const probeName = "probe"

var errCutOff = errors.New("it is cut off from other nodes")

// probes finds the peers that hold a lease and yet cannot be reached. It
// counts its own pings and not the clock, so a node that was stalled blames nobody.
type probes struct {
	system   *actor.ActorSystem
	id       string
	self     *actor.PID
	patience int // pings

	mu    sync.Mutex
	peers map[string]peer
}

type peer struct {
	heard      bool
	unanswered int
}

func startProbes(system *actor.ActorSystem, id string, patience int) *probes {
	p := &probes{system: system, id: id, patience: patience}
	p.self, _ = system.Root.SpawnNamed(actor.PropsFromFunc(p.receive), probeName) // the system is new, so the name is free
	return p
}

func (p *probes) receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *clusterv1.Ping:
		ctx.Respond(&clusterv1.Pong{NodeId: p.id})
	case *clusterv1.Pong:
		p.mu.Lock()
		defer p.mu.Unlock()
		if _, asked := p.peers[m.NodeId]; asked {
			p.peers[m.NodeId] = peer{heard: true}
		}
	}
}

func (p *probes) send(nodes []postgres.Node) {
	p.mu.Lock()
	defer p.mu.Unlock()
	peers := map[string]peer{}
	for _, n := range nodes {
		if known := p.peers[n.ID]; n.ID != p.id {
			peers[n.ID] = peer{known.heard, known.unanswered + 1}
			p.system.Root.RequestWithCustomSender(actor.NewPID(actorAddress(n.ID, n.Address), probeName), &clusterv1.Ping{}, p.self)
		}
	}
	p.peers = peers
}

// awaited gives a node that has not answered lately, if there is one.
func (p *probes) awaited(nodes []postgres.Node) (_ *postgres.Node, overdue bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, n := range nodes {
		if known := p.peers[n.ID]; !known.heard || known.unanswered > 2 {
			return &n, known.unanswered > p.patience
		}
	}
	return nil, false
}

// unreachable gives the peers that have long been silent, and whether any has missed even one ping.
func (p *probes) unreachable() (ids []string, inDoubt bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, known := range p.peers {
		if known.unanswered > p.patience {
			ids = append(ids, id)
		}
		inDoubt = inDoubt || known.unanswered > 0
	}
	return ids, inDoubt
}

// outcast names the node that should leave, if two say that they cannot reach
// each other: the one that reaches the fewest, or of equals the youngest. A
// node that is dead says nothing, and is left to its lease.
func outcast(nodes []postgres.Node) (id string) {
	worst := 0
	for _, n := range nodes {
		estranged := slices.ContainsFunc(nodes, func(other postgres.Node) bool {
			return slices.Contains(n.Unreachable, other.ID) && slices.Contains(other.Unreachable, n.ID)
		})
		if estranged && len(n.Unreachable) >= worst {
			id, worst = n.ID, len(n.Unreachable)
		}
	}
	return id
}
