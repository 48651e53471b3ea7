package actors

import "context"

// Ticket keeps a change that was given up for lost from happening after all.
//
// A message between two processes can arrive late: after its sender has sent
// the request again, and has been told "illegal move", which the move may no
// longer be. A request id does not help, since a refusal is not stored. So a
// sender shows where the game stood at some time before it sent. If anything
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

// honours reports whether the call may be judged now. A change with an expected
// version always may, as it can be judged in only one position.
func (c *coordinator) honours(request change) bool {
	if c.config().Sharing == nil {
		return true
	}
	ticket, shown := c.call.ctx.Value(ticketKey{}).(Ticket)
	if _, pinned := expectedVersion(request); pinned || !shown {
		return true
	}
	return ticket.Epoch == c.epoch && (ticket.Version > c.refusedAt || ticket.Version == c.ledger.committed().Version)
}
