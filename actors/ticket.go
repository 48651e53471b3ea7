package actors

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Ticket keeps a change that was given up for lost from happening after all.
//
// A message between two processes can arrive late: after its sender has sent
// the request again, and has been told "illegal move", which the move may no
// longer be. A request id does not help, since a refusal is not stored. So a
// sender shows where the game stood at some time before it sent. If the request
// can have been refused since, the change ends with [GameMoved]; a sender that
// still waits sends it again with a newer ticket, and one that has left does not.
type Ticket struct{ Epoch, Version uint64 }

type ticketKey struct{}

// WithTicket marks the context of a call that has come from another process.
func WithTicket(ctx context.Context, ticket Ticket) context.Context {
	return context.WithValue(ctx, ticketKey{}, ticket)
}

// Ticket says where a game stands, or is zero if it is not awake here.
func (gs *Games) Ticket(gameID string) (ticket Ticket) {
	if g := gs.find(gameID); g != nil {
		if epoch := g.epoch.Load(); epoch != 0 {
			return Ticket{epoch, g.committed.Load().committed().Version}
		}
	}
	return ticket
}

// maxRefusals bounds the refused requests that a coordinator tells apart.
const maxRefusals = 256

// refusals is the version at which each request was last refused, under one epoch.
type refusals struct {
	recent map[digest]uint64
	others uint64 // none of the others was refused later than this
}

func (r *refusals) add(requestID string, version uint64) {
	if len(r.recent) == maxRefusals {
		r.recent, r.others = nil, version
	}
	if r.recent == nil {
		r.recent = map[digest]uint64{}
	}
	r.recent[digestOf([]byte(requestID))] = version
}

// noteRefusal is told how each call ends.
func (c *coordinator) noteRefusal(call *call, err error) {
	if err != nil && c.config().Sharing != nil && call.requestID != "" && c.ledger != nil && status.Code(err) != codes.Unavailable {
		c.refusals.add(call.requestID, c.ledger.committed().Version)
	}
}

// honoursTicket reports whether the call may be judged now: it cannot have been
// refused since its ticket, or only in this very position, where it will be again.
func (c *coordinator) honoursTicket() bool {
	if c.config().Sharing == nil {
		return true
	}
	ticket, shown := c.call.ctx.Value(ticketKey{}).(Ticket)
	refused := max(c.refusals.others, c.refusals.recent[digestOf([]byte(c.call.requestID))])
	return !shown || (ticket.Epoch == c.epoch && (ticket.Version > refused || ticket.Version == c.ledger.committed().Version))
}
