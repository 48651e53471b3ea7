package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/boardd/boardd/internal/postgres"
)

// member is one stay of a node in the cluster. Proto.Cluster never takes a
// member back that has left, so each stay has its own id and actor system.
type member struct {
	node      *Node
	id        string
	network   *network // nil for a node that serves alone
	probes    *probes
	lease     *postgres.Lease
	directory directory
	view      atomic.Pointer[view]
	nodes     atomic.Pointer[[]postgres.Node] // as of the last renewal
}

var errProbing = errors.New("the other nodes have yet to answer")

func (n *Node) newMember() (m *member, err error) {
	m = &member{node: n, id: strings.ToLower(rand.Text()[:8])}
	m.view.Store(newView(nil))
	m.nodes.Store(new([]postgres.Node))
	if n.Alone() {
		return m, nil
	}
	if m.network, err = startNetwork(m); err != nil {
		return nil, err
	}
	m.probes = startProbes(m.network.ActorSystem, m.id, int(n.config.Lease/postgres.RenewEvery))
	return m, nil
}

// apply joins if it can. A node that could not talk to all the others would
// be given games that they cannot call, so it asks them first.
func (m *member) apply(ctx context.Context) error {
	config, db := &m.node.config, m.node.db
	ctx, cancel := context.WithTimeout(ctx, config.Lease)
	defer cancel()
	nodes, err := db.Nodes(ctx)
	if err != nil {
		return err
	}
	if len(nodes) > 0 && (m.network == nil || nodes[0].Address == "") {
		return postgres.InUseBy(nodes[0])
	}
	if m.network != nil {
		m.probes.send(nodes)
		switch peer, overdue := m.probes.awaited(nodes); {
		case overdue:
			return fmt.Errorf("the node at %s does not answer: check the network both ways, --cluster-advertise and the cluster's certificates", peer.Address)
		case peer != nil:
			return errProbing
		}
	}
	if m.lease, err = db.Join(ctx, postgres.Node{ID: m.id, Address: config.Advertise, GRPC: m.node.grpc}, config.Lease); err != nil {
		return err
	}
	return m.renew(ctx)
}

// stay renews the lease until ctx ends or the member must go, and says why.
func (m *member) stay(ctx context.Context) error {
	for ticks := time.Tick(postgres.RenewEvery); ; {
		select {
		case <-ctx.Done():
			return errors.New("it is shutting down")
		case <-ticks:
		}
		if err := m.renew(ctx); errors.Is(err, postgres.ErrExpired) || errors.Is(err, errCutOff) {
			return err
		}
	}
}

func (m *member) renew(ctx context.Context) error {
	stats := m.node.games.Stats()
	report := postgres.Report{LiveGames: stats.LiveGames, Moves: stats.Moves}
	if m.network != nil {
		report.Unreachable, report.InDoubt = m.probes.unreachable()
	}
	nodes, err := m.lease.Renew(ctx, report)
	if err != nil || m.network == nil {
		return err
	}
	m.nodes.Store(&nodes)
	m.see(nodes)
	m.probes.send(nodes)
	if outcast(nodes) == m.id {
		return errCutOff
	}
	return nil
}

// see tells Proto.Cluster who its members are. It then stops the grains that belong elsewhere.
func (m *member) see(nodes []postgres.Node) {
	old := m.view.Load()
	if old.shows(nodes) {
		return
	}
	fresh := newView(nodes)
	m.view.Store(fresh)
	m.network.MemberList.UpdateClusterTopology(fresh.members)
	close(old.outdated)
	if len(nodes) > 0 && len(old.members) > 0 {
		m.node.config.Logger.Info("the cluster has changed", "nodes", len(nodes))
	}
}

func (m *member) stop(ctx context.Context) {
	if m.network != nil {
		m.see(nil)
	}
	if m.lease != nil {
		held := m.lease.Held()
		// If this fails, the lease runs out by itself.
		if m.lease.Leave(context.WithoutCancel(ctx)) == nil && held && m.network != nil && len(*m.nodes.Load()) > 1 {
			time.Sleep(2 * postgres.RenewEvery) // until the others know, its grains tell them to look again
		}
	}
	if m.network != nil {
		m.network.stop()
	}
}
