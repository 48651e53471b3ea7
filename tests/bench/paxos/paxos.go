// Package paxos is single-decree Paxos with no retries and no faults, written twice:
// as ordinary actors for the workbench, and as a model for SPIN. Both have the same
// states, so the two searches do the same work.
//
// The actors stand for a user's own, so nothing in them may be tuned for the workbench.
package paxos

import "github.com/asynkron/protoactor-go/actor"

// A proposal is a value under a ballot. Both count from 1, so that zero can mean none.
type proposal struct{ ballot, value int }

// An answer names its acceptor, because Respond does not set a sender.
type (
	prepare struct{ ballot int }
	promise struct {
		acceptor string
		accepted proposal
	}
	accept   struct{ proposal proposal }
	accepted struct{ acceptor string }
)

type acceptor struct {
	promised int
	accepted proposal

	breaksPromises bool // the planted bug
}

func (a *acceptor) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case prepare:
		if m.ballot > a.promised {
			a.promised = m.ballot
			ctx.Respond(promise{ctx.Self().Id, a.accepted})
		}
	case accept:
		if m.proposal.ballot >= a.promised || a.breaksPromises {
			a.promised = m.proposal.ballot
			a.accepted = m.proposal
			ctx.Respond(accepted{ctx.Self().Id})
		}
	}
}

type proposer struct {
	acceptors []*actor.PID
	ballot    int
	value     int
	highest   int             // the highest ballot that a promise has reported as accepted
	promises  map[string]bool // by the acceptor's id
	acks      map[string]bool // by the acceptor's id
	proposed  bool
	chosen    int
}

func (p *proposer) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		p.broadcast(ctx, prepare{p.ballot})
	case promise:
		if p.proposed {
			return
		}
		p.promises[m.acceptor] = true
		// A value that an acceptor has accepted may already be chosen, so it replaces our own.
		if m.accepted.ballot > p.highest {
			p.highest = m.accepted.ballot
			p.value = m.accepted.value
		}
		if p.isQuorum(p.promises) {
			p.proposed = true
			p.broadcast(ctx, accept{proposal{p.ballot, p.value}})
		}
	case accepted:
		p.acks[m.acceptor] = true
		if p.isQuorum(p.acks) {
			p.chosen = p.value
		}
	}
}

func (p *proposer) broadcast(ctx actor.Context, message any) {
	for _, pid := range p.acceptors {
		ctx.Request(pid, message)
	}
}

func (p *proposer) isQuorum(voters map[string]bool) bool {
	return len(voters) > len(p.acceptors)/2
}
