package cluster

import (
	"context"
	"fmt"
	"math"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/cluster/identitylookup/disthash"

	"github.com/boardd/boardd/actors"
)

// network is Proto.Cluster, set up to be safe and to leave the question of who is alive to the database.
type network struct {
	*cluster.Cluster
	hangUp context.CancelFunc
}

// provider is where Proto.Cluster expects membership to begin. The member's own loop supplies it.
type provider struct{ ready chan error }

func (p provider) StartMember(*cluster.Cluster) error { p.ready <- nil; return nil }
func (provider) StartClient(*cluster.Cluster) error   { return nil }
func (provider) Shutdown(bool) error                  { return nil }

func startNetwork(m *member) (*network, error) {
	system := actors.NewSystem()
	system.ID = m.id
	// With its name taken, the library starts no placement actor, and sends its messages to ours.
	props := actor.PropsFromProducer(func() actor.Actor { return &placement{m, map[string]*actor.PID{}} })
	if _, err := system.Root.SpawnNamed(props, disthash.PartitionActivatorActorName); err != nil {
		return nil, err
	}
	open, hangUp := context.WithCancel(context.Background())
	p := provider{ready: make(chan error, 2)}
	config := cluster.Configure("boardd", p, disthash.New(), m.node.config.remote(open, m.id))
	// Gossip would block a peer for good after 20 s of silence, whatever the database says.
	config.GossipInterval, config.HeartbeatExpiration = math.MaxInt64, math.MaxInt64

	c := cluster.New(system, config)
	go func() {
		defer func() {
			if failure := recover(); failure != nil { // which is how it reports a port in use
				p.ready <- fmt.Errorf("--cluster %s: %v", m.node.config.Listen, failure)
			}
		}()
		c.StartMember() // sleeps a second more once it is ready
	}()
	if err := <-p.ready; err != nil {
		hangUp()
		return nil, err
	}
	return &network{c, hangUp}, nil
}

func (n *network) stop() {
	n.hangUp() // the library would leave its own connections open
	n.Shutdown(false)
	n.Gossip.Shutdown()
}
