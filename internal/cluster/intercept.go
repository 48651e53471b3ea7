package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/actors/dispatch"
	"github.com/boardd/boardd/internal/shim"
	clusterv1 "github.com/boardd/boardd/proto/boardd/cluster/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// InterceptCall refuses calls without a lease, and sends those of registered
// services to their game's node. It must come after the check of tokens.
func (n *Node) InterceptCall(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if _, routed := n.services[info.FullMethod]; routed {
		return n.call(ctx, info.FullMethod, request.(gameRequest))
	}
	if err := n.mayServe(info.FullMethod); err != nil {
		return nil, err
	}
	return handle(ctx, request)
}

// Route is [Node.InterceptCall] for the calls of a Play stream, whose handler must not block.
func (n *Node) Route(local shim.CallHandler) shim.CallHandler {
	return func(ctx context.Context, method string, request proto.Message, done func(proto.Message, error)) {
		if _, routed := n.services[method]; routed {
			dispatch.Go(func() { done(n.call(ctx, method, request.(gameRequest))) })
			return
		}
		if err := n.mayServe(method); err != nil {
			done(nil, err)
			return
		}
		local(ctx, method, request, done)
	}
}

// InterceptStream is [Node.InterceptCall] for streams.
func (n *Node) InterceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if _, routed := n.services[info.FullMethod]; routed {
		return n.stream(info.FullMethod, stream)
	}
	if err := n.mayServe(info.FullMethod); err != nil {
		return err
	}
	return handle(service, stream)
}

// mayServe leaves health and reflection to answer at all times.
func (n *Node) mayServe(method string) error {
	switch _, err := n.serving(); {
	case err == nil || !strings.HasPrefix(method, "/boardd."):
		return nil
	case n.draining.Err() != nil:
		return shuttingDown()
	default:
		return notServing()
	}
}

// Poke is for [actors.Sharing].
func (n *Node) Poke(gameID string, done func(*boarddv1.Game, error)) {
	go func() { done(n.poke(context.Background(), gameID)) }()
}

// poke wakes a game on its own node, and learns its ticket.
func (n *Node) poke(ctx context.Context, gameID string) (*boarddv1.Game, error) {
	response, err := n.call(ctx, boarddv1.GameService_GetGame_FullMethodName, &boarddv1.GetGameRequest{GameId: gameID})
	found, _ := response.(*boarddv1.GetGameResponse)
	return found.GetGame(), err
}

func (n *Node) call(ctx context.Context, method string, request gameRequest) (proto.Message, error) {
	if err := actors.CheckGameID(request.GetGameId()); err != nil {
		return nil, err
	}
	if change, changes := request.(changeRequest); changes {
		if err := n.prepare(ctx, change); err != nil {
			return nil, err
		}
	}
	response := n.services[method].response.New().Interface()
	err := n.route(ctx, method, func() (gameRequest, error) { return request, nil }, func(answer *clusterv1.Answer) error {
		if len(answer.Responses) == 0 {
			return nil
		}
		return proto.Unmarshal(answer.Responses[0], response)
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

// prepare makes a change safe to send again. An attempt that went astray may
// have taken effect, so it needs an id; or may yet, so it needs a ticket.
func (n *Node) prepare(ctx context.Context, change changeRequest) error {
	if message := change.ProtoReflect(); change.GetRequestId() == "" {
		message.Set(message.Descriptor().Fields().ByName("request_id"), protoreflect.ValueOfString(rand.Text()))
	}
	m, id := n.member.Load(), change.GetGameId()
	if _, deletes := change.(*boarddv1.DeleteGameRequest); deletes || m == nil || m.directory.recall(id, m.view.Load().host(id)).ticket.GetEpoch() != 0 {
		return nil
	}
	// Being turned away would bring a ticket too, but debuggers would see that as a refusal.
	if _, err := n.poke(ctx, id); status.Code(err) == codes.Unavailable {
		return err
	}
	return nil
}

// relay passes a grain's answers on to a client's stream.
type relay struct {
	stream  grpc.ServerStream
	method  method
	request gameRequest
	ready   bool
	last    proto.Message // the latest response
}

func (n *Node) stream(name string, stream grpc.ServerStream) error {
	r := &relay{stream: stream, method: n.services[name]}
	r.request = r.method.request.New().Interface().(gameRequest)
	if err := stream.RecvMsg(r.request); err != nil {
		return err
	}
	if err := actors.CheckGameID(r.request.GetGameId()); err != nil {
		return err
	}
	// A stream has no end of its own that a node could wait for.
	ctx, cancel := context.WithCancelCause(stream.Context())
	defer cancel(nil)
	defer context.AfterFunc(n.draining, func() { cancel(shuttingDown()) })()
	err := n.route(ctx, name, r.resume, r.take)
	if errors.Is(err, context.Canceled) {
		return cmp.Or(context.Cause(ctx), err)
	}
	return err
}

// resume goes on with a watch from its last version. A debugger cannot, since
// the actors that it looked at are gone.
func (r *relay) resume() (gameRequest, error) {
	watch, resumes := r.request.(*boarddv1.WatchGameRequest)
	if last, sent := r.last.(*boarddv1.WatchGameResponse); sent {
		watch.Cursor = last.Cursor
	}
	// During an upgrade the game's node may know no cursors. Each begins with its version.
	text, _, _ := strings.Cut(watch.GetCursor(), "-")
	if version, err := strconv.ParseUint(text, 10, 64); err == nil {
		watch.AfterVersion = &version
	}
	if !resumes && (r.ready || r.last != nil) {
		return nil, &actors.Error{Code: codes.Unavailable, Reason: actors.GameMoved, Message: "the game has moved to another node, and has new actors there; attach again"}
	}
	return r.request, nil
}

func (r *relay) take(answer *clusterv1.Answer) error {
	if answer.Ready && !r.ready {
		if err := r.stream.SendHeader(nil); err != nil {
			return err
		}
		r.ready = true
	}
	for _, encoded := range answer.Responses {
		response := r.method.response.New().Interface()
		if err := proto.Unmarshal(encoded, response); err != nil {
			return err
		}
		if isOtherGame(r.last, response) {
			return &actors.Error{Code: codes.NotFound, Reason: "GAME_NOT_FOUND", Message: "the game was deleted"}
		}
		if event, ok := response.(*boarddv1.WatchGameResponse); ok && event.Cursor == "" {
			event.Cursor = strconv.FormatUint(event.Game.Version, 10)
		}
		if err := r.stream.SendMsg(response); err != nil {
			return err
		}
		r.last = response
	}
	return nil
}

// isOtherGame reports whether a watch was resumed on a new game with a deleted one's id.
func isOtherGame(last, next proto.Message) bool {
	before, isWatch := last.(*boarddv1.WatchGameResponse)
	return isWatch && !proto.Equal(before.Game.CreateTime, next.(*boarddv1.WatchGameResponse).Game.CreateTime)
}
