package cluster

import (
	"slices"
	"strings"
	"sync"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/cluster"

	"github.com/boardd/boardd/internal/postgres"
)

const (
	kind      = "game"
	maxGrains = 200_000 // whose PIDs a view remembers
)

// view is the cluster as one node sees it, from one change of members to the next.
type view struct {
	members   cluster.Members
	placement *cluster.Rendezvous
	outdated  chan struct{} // closed when there is a newer view

	mu     sync.Mutex
	grains map[string]*actor.PID
}

func newView(nodes []postgres.Node) *view {
	v := &view{placement: cluster.NewRendezvous(), outdated: make(chan struct{}), grains: map[string]*actor.PID{}}
	for _, n := range nodes {
		host, port := splitPort(actorAddress(n.ID, n.Address))
		v.members = append(v.members, &cluster.Member{Id: n.ID, Host: host, Port: int32(port), Kinds: []string{kind}})
	}
	v.placement.UpdateMembers(v.members)
	return v
}

// actorAddress is "ID/HOST:PORT". With the id in it, nothing that is remembered
// of a dead member applies to its successor on the same port. It also spreads
// the games: the library's hash favours one of addresses that differ only at the end.
func actorAddress(id, address string) string { return id + "/" + address }

func splitActorAddress(actorAddress string) (id, address string) {
	id, address, _ = strings.Cut(actorAddress, "/")
	return id, address
}

func (v *view) shows(nodes []postgres.Node) bool {
	return slices.EqualFunc(v.members, nodes, func(m *cluster.Member, n postgres.Node) bool { return m.Id == n.ID })
}

// host gives the actor address of the node on which Proto.Cluster places a game.
func (v *view) host(gameID string) string {
	return v.placement.GetByClusterIdentity(cluster.NewClusterIdentity(gameID, kind))
}

func (v *view) grain(gameID string) *actor.PID {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.grains[gameID]
}

// remember notes a game's grain, or with nil forgets it.
func (v *view) remember(gameID string, grain *actor.PID) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.grains) >= maxGrains {
		clear(v.grains)
	}
	v.grains[gameID] = grain
}
