package cluster

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
)

const (
	// A message that meets a stopping actor vanishes, so a grain waits a little for the next call.
	linger = time.Second
	// While its game is awake, this is how often an idle grain looks whether it still is.
	lookEvery = time.Minute
)

// grain is a game as a virtual actor: the cluster starts it on some node when
// it is called, and stops it when it belongs on another. It stops by itself
// once its game sleeps. Each call is an errand, which it must not wait for.
type grain struct {
	member    *member
	gameID    string
	placement *actor.PID
	errands   map[caller]*errand
	idle      *time.Timer
}

// caller is the sender of a call, which no other call has.
type caller struct{ address, id string }

// The messages that a grain sends itself.
type (
	errandEnded caller
	idled       struct{}
)

func (g *grain) Receive(ctx actor.Context) {
	from := caller{ctx.Sender().GetAddress(), ctx.Sender().GetId()}
	switch m := ctx.Message().(type) {
	case *actor.Started:
		root, self := ctx.ActorSystem().Root, ctx.Self()
		g.idle = time.AfterFunc(linger, func() { root.Send(self, idled{}) })

	case *clusterv1.Call:
		if !g.belongsHere(ctx) {
			ctx.Respond(&clusterv1.Moved{})
			return
		}
		g.errands[from] = g.member.node.startErrand(ctx, g.gameID, m, errandEnded(from))
	case *clusterv1.More:
		if e := g.errands[from]; e != nil {
			e.proceed()
		} else {
			ctx.Respond(&clusterv1.Moved{})
		}
	case *clusterv1.Cancel:
		if e := g.errands[from]; e != nil {
			e.cancel()
		}

	case errandEnded:
		delete(g.errands, caller(m))
		g.idle.Reset(linger)
	case idled:
		if len(g.errands) > 0 || g.member.node.games.Awake(g.gameID) {
			g.idle.Reset(lookEvery)
		} else {
			ctx.Stop(ctx.Self())
		}
	case *actor.Stopped:
		g.idle.Stop()
		for _, e := range g.errands {
			e.cancel()
		}
		g.member.node.games.Release(g.gameID)
		ctx.Send(g.placement, grainStopped(g.gameID))
	}
}

// belongsHere is the grain's own check, since one is started for
// whoever asks, however old the asker's view.
func (g *grain) belongsHere(ctx actor.Context) bool {
	serving, _ := g.member.node.serving()
	return serving == g.member && g.member.view.Load().host(g.gameID) == ctx.Self().Address
}
