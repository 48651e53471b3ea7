package cluster

import (
	"slices"
	"strings"

	"github.com/asynkron/protoactor-go/cluster"

	"github.com/boardd/boardd/internal/postgres"
)

const kind = "game"

// view is the cluster as one node sees it, from one change of members to the next.
type view struct {
	members   cluster.Members
	placement *cluster.Rendezvous
	outdated  chan struct{} // closed when there is a newer view
}

func newView(nodes []postgres.Node) *view {
	v := &view{placement: cluster.NewRendezvous(), outdated: make(chan struct{})}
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
