package cluster

import (
	"slices"
	"strings"
	"sync"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/cluster"

	"github.com/boardd/boardd/internal/postgres"
	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
)

const (
	kind     = "game"
	maxKnown = 200_000 // games
)

// view is the cluster as one node sees it, from one change of members to the next.
type view struct {
	members   cluster.Members
	placement *cluster.Rendezvous
	outdated  chan struct{} // closed when there is a newer view

	mu    sync.Mutex
	games map[string]known
}

// known is what a game's grain last said. Either may be nil, or out of date.
type known struct {
	grain  *actor.PID
	ticket *clusterv1.Ticket
}

func newView(nodes []postgres.Node) *view {
	v := &view{placement: cluster.NewRendezvous(), outdated: make(chan struct{}), games: map[string]known{}}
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

func (v *view) recall(gameID string) known {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.games[gameID]
}

func (v *view) remember(gameID string, k known) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.games) >= maxKnown {
		clear(v.games)
	}
	v.games[gameID] = k
}
