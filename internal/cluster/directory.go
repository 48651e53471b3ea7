package cluster

import (
	"sync"

	"github.com/asynkron/protoactor-go/actor"

	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
)

const maxKnown = 200_000 // games

// directory remembers what each game's grain last said. It outlasts a change
// of members, when the placement actors are too busy to be asked about the games that stay.
type directory struct {
	mu    sync.Mutex
	games map[string]known
}

// known may be out of date, or zero.
type known struct {
	grain  *actor.PID
	ticket *clusterv1.Ticket
}

// recall gives what is known of a game on a host.
func (d *directory) recall(gameID, host string) known {
	d.mu.Lock()
	defer d.mu.Unlock()
	if k := d.games[gameID]; k.grain.GetAddress() == host {
		return k
	}
	return known{}
}

func (d *directory) remember(gameID string, k known) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.games == nil || len(d.games) >= maxKnown {
		d.games = map[string]known{}
	}
	d.games[gameID] = k
}
