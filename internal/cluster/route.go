package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/cluster/identitylookup/disthash"
	statusv1 "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/tracing"
	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
)

const (
	travelTime   = 2 * time.Second // for a message and its answer, on a machine under load
	longestPause = 100 * time.Millisecond
)

// errAstray ends an attempt whose grain is gone, silent, or no longer the owner.
var errAstray = errors.New("the call went astray")

// route has a game's grain serve a call, wherever that is or goes. Each attempt
// sends what request gives, and shows its answers to take.
func (n *Node) route(ctx context.Context, method string, request func() (gameRequest, error), take func(*clusterv1.Answer) error) error {
	if err := n.admit(); err != nil {
		return err
	}
	defer n.routed.Done()
	var giveUp time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		m, err := n.serving()
		if err != nil {
			return notServing()
		}
		r, err := request()
		if err != nil {
			return err
		}
		a := &attempt{member: m, view: m.view.Load(), gameID: r.GetGameId()}
		a.host = a.view.host(a.gameID)
		err = n.config.Tracer.Forward(ctx, method, a.host, func(ctx context.Context) error { return a.run(ctx, method, r, take) })
		if _, changes := r.(changeRequest); changes && !giveUp.IsZero() && status.Code(err) == codes.ResourceExhausted {
			// That would say that nothing has changed, but an earlier attempt may have.
			return unreachable("the game's node is at a limit")
		}
		if !errors.Is(err, errAstray) {
			return err
		}
		if a.answered || giveUp.IsZero() {
			giveUp = time.Now().Add(3 * n.config.Lease) // a failover takes one
		}
		if time.Now().After(giveUp) {
			return unreachable("the game's node does not answer")
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func unreachable(why string) error {
	return &actors.Error{Code: codes.Unavailable, Reason: "NODE_UNREACHABLE", Message: why + "; send the request again"}
}

// attempt is one conversation with one grain.
type attempt struct {
	member   *member
	view     *view
	gameID   string
	host     string
	inbox    *inbox
	answered bool // the grain has served the call for a while
}

func (a *attempt) run(ctx context.Context, method string, request gameRequest, take func(*clusterv1.Answer) error) (err error) {
	if a.host == "" {
		return errAstray
	}
	a.inbox = openInbox(a.member.network.ActorSystem)
	defer a.inbox.close()
	k := a.member.directory.recall(a.gameID, a.host)
	if k.grain == nil {
		if k.grain, err = a.findGrain(ctx); err != nil {
			return err
		}
	}
	// Checked after the ticket was taken, which is thus older than any repeat that the caller may send.
	if ctx.Err() != nil || !a.member.lease.Held() {
		return errAstray
	}
	call, err := newCall(ctx, method, request, k.ticket)
	if err != nil {
		return err
	}
	reply, err := a.ask(ctx, k.grain, call, firstAnswerWithin)
	for ; err == nil; reply, err = a.ask(ctx, k.grain, &clusterv1.More{}, nextAnswerWithin) {
		answer, ok := reply.(*clusterv1.Answer)
		if !ok {
			err = errAstray // Moved, or a dead letter
			break
		}
		a.member.directory.remember(a.gameID, known{k.grain, answer.Ticket})
		if err = take(answer); err != nil {
			break
		}
		if answer.Done {
			return decodeError(answer.Status)
		}
		a.answered = true
	}
	if errors.Is(err, errAstray) {
		a.member.directory.remember(a.gameID, known{})
	}
	a.inbox.send(k.grain, &clusterv1.Cancel{})
	return err
}

// findGrain asks the host's placement actor, which starts the grain if it must.
// Cluster.Get does the same, but waits 5 s for a dead node whatever the deadline.
func (a *attempt) findGrain(ctx context.Context) (*actor.PID, error) {
	reply, err := a.ask(ctx, actor.NewPID(a.host, disthash.PartitionActivatorActorName),
		&cluster.ActivationRequest{ClusterIdentity: cluster.NewClusterIdentity(a.gameID, kind)}, 0)
	if err != nil {
		return nil, err
	}
	activation, _ := reply.(*cluster.ActivationResponse)
	if activation.GetPid() == nil {
		return nil, errAstray
	}
	return activation.Pid, nil
}

// ask sends a message, and waits for the reply as long as the game is placed on the same host.
func (a *attempt) ask(ctx context.Context, to *actor.PID, message proto.Message, within time.Duration) (any, error) {
	a.inbox.send(to, message)
	for timeout := time.After(within + travelTime); ; {
		select {
		case reply := <-a.inbox.messages:
			return reply, nil
		case <-ctx.Done():
			return nil, ctx.Err() // not its cause, which could pass for a refusal
		case <-timeout:
			return nil, errAstray
		case <-a.view.outdated:
			if a.view = a.member.view.Load(); a.view.host(a.gameID) != a.host {
				return nil, errAstray
			}
		}
	}
}

func newCall(ctx context.Context, method string, request gameRequest, ticket *clusterv1.Ticket) (*clusterv1.Call, error) {
	c := actors.CallerOf(ctx)
	encoded, err := proto.Marshal(request)
	call := &clusterv1.Call{Method: method, Request: encoded, Ticket: ticket, TraceContext: tracing.Headers(ctx), Caller: &clusterv1.Caller{
		Admin: c.Admin, Guest: c.Guest, Spectator: c.Spectator, NoAdminToken: c.NoAdminToken,
		SeatGameId: c.Seat.GameID, SeatCreated: c.Seat.Created, SeatColor: c.Seat.Color, SeatReissues: c.Seat.Reissues,
	}}
	if deadline, set := ctx.Deadline(); set {
		call.Timeout = durationpb.New(time.Until(deadline))
	}
	return call, err
}

func decodeError(encoded []byte) error {
	if len(encoded) == 0 {
		return nil
	}
	s := &statusv1.Status{}
	if err := proto.Unmarshal(encoded, s); err != nil {
		return err
	}
	failure := status.ErrorProto(s)
	if actors.ReasonOf(failure) == actors.GameMoved {
		return errAstray
	}
	return failure
}
