package cluster

import (
	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/cluster"
)

// placement starts a node's grains, and stops those that belong elsewhere. It
// stands in for the library's placement actor, which goes through all grains
// each time that one stops, and so starts none for many seconds after a join.
type placement struct {
	member *member
	grains map[string]*actor.PID
}

// grainStopped is a grain's last word, with its game's id.
type grainStopped string

func (p *placement) Receive(ctx actor.Context) {
	system := ctx.ActorSystem()
	switch m := ctx.Message().(type) {
	case *cluster.ActivationRequest:
		id, self := m.GetClusterIdentity().GetIdentity(), ctx.Self()
		if p.grains[id] == nil {
			// No child, since a parent too searches its children one by one.
			p.grains[id] = system.Root.Spawn(actor.PropsFromProducer(func() actor.Actor {
				return &grain{member: p.member, gameID: id, placement: self, errands: map[caller]*errand{}}
			}))
		}
		ctx.Respond(&cluster.ActivationResponse{Pid: p.grains[id]})
	case *cluster.ClusterTopology:
		view := p.member.view.Load()
		for id, grain := range p.grains {
			if view.host(id) != system.Address() {
				ctx.Poison(grain)
			}
		}
	case grainStopped:
		delete(p.grains, string(m))
	}
}
