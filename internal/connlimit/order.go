package connlimit

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"time"
)

const (
	// perSeat is how many of one seat's connections count as a player's: enough for its 32 watches and its moves.
	perSeat = 40
	// newFor is how long a connection without a token may yet turn out to be a player's.
	newFor = 10 * time.Second
	// firstCallTime is the least time that such a connection gets for its first call.
	firstCallTime = 250 * time.Millisecond
	// A host on the internet with more connections than this gets no time for a first call, or it could slow down the accepting for all.
	fewPerHost = 16
)

// priority is a connection's claim to stay open.
type priority int

const (
	idleUnknown priority = iota
	idleAnonymous
	idleSpectator
	busy     // any of those with a call under way
	playing  // a seat's, a player's or an admin's
	reserved // one of the new connections, which have an eighth of the places whoever else is there
)

// candidate is a connection as it stood when the sorting began.
type candidate struct {
	conn *Conn
	Client
	age, unused time.Duration // since it was accepted, and since that or the start of its last call; 0 during a call
	priority    priority
	ahead       int // connections of its host that have the same claim and are kept before it
}

// inOrder sorts connections so that those to close come last. Within one priority, the host
// that has the most loses first, and it loses the connections that it has left unused longest.
func inOrder(conns map[net.Conn]*Conn, limit int) []candidate {
	all, now := make([]candidate, 0, len(conns)), time.Now()
	for _, conn := range conns {
		c := candidate{conn: conn, Client: *conn.client.Load(), age: now.Sub(conn.accepted)}
		if conn.calls.Load() == 0 {
			c.unused = max(c.age-time.Duration(conn.lastCall.Load()), 1)
		}
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.unused, b.unused), cmp.Compare(b.age, a.age)) })
	setPriorities(all)
	reserveForNew(all, limit/8)
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.ahead, b.ahead))
	})
	return all
}

func setPriorities(all []candidate) {
	type group struct {
		host     netip.Addr
		rank     Rank
		priority priority
	}
	ofSeat, ofGroup := map[string]int{}, map[group]int{}
	for i := range all {
		c := &all[i]
		if c.Rank == Seat {
			ofSeat[c.Seat]++
		}
		switch {
		case c.Rank >= Seat && ofSeat[c.Seat] <= perSeat:
			c.priority = playing
		case c.unused == 0:
			c.priority = busy
		case c.Rank >= Spectator:
			c.priority = idleSpectator
		case c.Rank == Anonymous:
			c.priority = idleAnonymous
		}
		key := group{c.conn.host, c.Rank, c.priority}
		c.ahead = ofGroup[key]
		ofGroup[key]++
	}
}

// reserveForNew shares out places among the hosts, each of which gives them to its youngest connections.
func reserveForNew(all []candidate, places int) {
	var fresh []*candidate
	for i := range all {
		if all[i].Rank <= Anonymous && all[i].age < newFor {
			fresh = append(fresh, &all[i])
		}
	}
	slices.SortFunc(fresh, func(a, b *candidate) int { return cmp.Compare(a.age, b.age) })
	ofHost, younger := map[netip.Addr]int{}, map[*candidate]int{}
	for _, c := range fresh {
		younger[c] = ofHost[c.conn.host]
		ofHost[c.conn.host]++
	}
	slices.SortStableFunc(fresh, func(a, b *candidate) int { return cmp.Compare(younger[a], younger[b]) })
	for _, c := range fresh[:min(places, len(fresh))] {
		c.priority = reserved
	}
}

// timeLeft is how long the connection must yet be left open. A nearby host may be a proxy, with players among its many connections.
func (c candidate) timeLeft(allowed time.Duration) time.Duration {
	nearby := c.conn.host.IsLoopback() || c.conn.host.IsPrivate()
	if c.Rank != Unknown || (!nearby && c.ahead >= fewPerHost) {
		return 0
	}
	return max(allowed-c.age, 0)
}
