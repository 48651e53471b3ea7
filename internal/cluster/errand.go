package cluster

import (
	"context"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
)

// Messages between nodes can be lost, so a grain answers each within a set
// time, if need be with nothing. Silence beyond that means a loss.
const (
	firstAnswerWithin = 500 * time.Millisecond
	nextAnswerWithin  = 5 * time.Second
	// A caller that does not ask for more is gone, or too slow to wait for.
	moreWithin = 10 * time.Second

	answerBytes = 1 << 20 // beyond which no further response is added
)

// errand is a call that a grain serves. It sends an answer only when asked, so
// a slow caller cannot make a queue grow.
type errand struct {
	cancel context.CancelFunc
	more   chan struct{}
	parts  chan part
}

// part is a step of a call: its stream is ready, it has a response, it is done, or both of the last.
type part struct {
	ready, done bool
	responses   [][]byte
	err         error
}

func (n *Node) startErrand(grain actor.Context, gameID string, call *clusterv1.Call, ended errandEnded) *errand {
	root, self, sender := grain.ActorSystem().Root, grain.Self(), grain.Sender()
	ctx, cancel := context.WithCancel(context.Background())
	// Most calls are done before their first answer is due, and need no second goroutine to send it.
	due, room := firstAnswerWithin, 1
	if n.services[call.Method].streams {
		due, room = 0, 16
	}
	e := &errand{cancel: cancel, more: make(chan struct{}, 1), parts: make(chan part, room)}
	converse := func() {
		defer root.Send(self, ended)
		defer cancel()
		for within := firstAnswerWithin - due; ; within = nextAnswerWithin {
			answer := e.collect(ctx, within)
			if ctx.Err() != nil {
				root.Send(sender, &clusterv1.Moved{})
				return
			}
			mark := n.games.Watermark(gameID)
			answer.Ticket = &clusterv1.Ticket{Epoch: mark.Epoch, Version: mark.Version}
			if root.Send(sender, answer); answer.Done {
				return
			}
			select {
			case <-e.more:
			case <-ctx.Done():
			case <-time.After(moreWithin):
				return
			}
		}
	}
	timer := time.AfterFunc(due, converse)
	dispatch.Go(func() {
		responses, err := n.serve(ctx, call, e)
		_ = e.yield(ctx, part{done: true, responses: responses, err: err}) // or nobody waits for it
		if timer.Stop() {
			converse()
		}
	})
	return e
}

func (n *Node) serve(ctx context.Context, call *clusterv1.Call, e *errand) (responses [][]byte, err error) {
	m, known := n.services[call.Method]
	if !known {
		return nil, status.Errorf(codes.Unimplemented, "the game's node runs an older boardd, which has no %s", call.Method)
	}
	if call.Timeout != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, call.Timeout.AsDuration())
		defer cancel()
	}
	c := call.Caller
	ctx = actors.WithCaller(ctx, actors.Caller{
		Admin: c.GetAdmin(), Guest: c.GetGuest(), Spectator: c.GetSpectator(), NoAdminToken: c.GetNoAdminToken(),
		Seat: actors.Seat{GameID: c.GetSeatGameId(), Created: c.GetSeatCreated(), Color: c.GetSeatColor(), Reissues: c.GetSeatReissues()},
	})
	ctx = actors.WithWatermark(ctx, actors.Watermark{Epoch: call.Ticket.GetEpoch(), Version: call.Ticket.GetVersion()})
	var response any
	err = n.config.Tracer.Serve(ctx, call.Method, call.TraceContext, func(ctx context.Context) (err error) {
		response, err = m.serve(&localStream{ctx, call.Request, func(p part) error { return e.yield(ctx, p) }})
		return err
	})
	if err != nil || response == nil {
		return nil, err
	}
	encoded, err := proto.Marshal(response.(proto.Message))
	return [][]byte{encoded}, err
}

func (e *errand) proceed() {
	select {
	case e.more <- struct{}{}:
	default:
	}
}

func (e *errand) yield(ctx context.Context, p part) error {
	select {
	case e.parts <- p:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// collect waits for a part, and adds whatever follows it at once.
func (e *errand) collect(ctx context.Context, within time.Duration) *clusterv1.Answer {
	answer, size := &clusterv1.Answer{}, 0
	if len(e.parts) == 0 {
		select {
		case p := <-e.parts:
			size += p.addTo(answer)
		case <-ctx.Done():
		case <-time.After(within):
		}
	}
	for len(e.parts) > 0 && size <= answerBytes {
		size += (<-e.parts).addTo(answer)
	}
	return answer
}

func (p part) addTo(answer *clusterv1.Answer) (bytes int) {
	answer.Ready, answer.Done = answer.Ready || p.ready, p.done
	if p.err != nil {
		answer.Status = encodeError(p.err)
	}
	for _, response := range p.responses {
		answer.Responses, bytes = append(answer.Responses, response), bytes+len(response)
	}
	return bytes
}

func encodeError(err error) []byte {
	s, isStatus := status.FromError(err)
	if !isStatus {
		s = status.FromContextError(err)
	}
	encoded, failure := proto.Marshal(s.Proto())
	if failure != nil {
		return encodeError(status.Error(s.Code(), "an error that is not valid text"))
	}
	return encoded
}
