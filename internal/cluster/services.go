package cluster

import (
	"context"
	"errors"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// method is one RPC of this node's own services, which a grain calls directly.
type method struct {
	request, response protoreflect.MessageType
	streams           bool
	serve             func(grpc.ServerStream) (response any, err error) // a stream's responses are sent instead
}

// RegisterService implements [grpc.ServiceRegistrar]. Every method whose request
// names a game is routed to that game's node, so a new RPC needs no code here.
func (n *Node) RegisterService(service *grpc.ServiceDesc, implementation any) {
	descriptor, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service.ServiceName))
	if err != nil {
		panic(err) // the services are compiled in
	}
	add := func(name string, serve func(grpc.ServerStream) (any, error)) {
		m := descriptor.(protoreflect.ServiceDescriptor).Methods().ByName(protoreflect.Name(name))
		request, requestErr := protoregistry.GlobalTypes.FindMessageByName(m.Input().FullName())
		response, responseErr := protoregistry.GlobalTypes.FindMessageByName(m.Output().FullName())
		if err := errors.Join(requestErr, responseErr); err != nil {
			panic(err)
		}
		// Creating a game concerns only the journal.
		if _, namesGame := request.Zero().Interface().(gameRequest); namesGame && name != "CreateGame" {
			n.services["/"+service.ServiceName+"/"+name] = method{request, response, m.IsStreamingServer(), serve}
		}
	}
	for _, m := range service.Methods {
		add(m.MethodName, func(stream grpc.ServerStream) (any, error) {
			return m.Handler(implementation, stream.Context(), stream.RecvMsg, nil)
		})
	}
	for _, s := range service.Streams {
		add(s.StreamName, func(stream grpc.ServerStream) (any, error) { return nil, s.Handler(implementation, stream) })
	}
}

type gameRequest interface {
	proto.Message
	GetGameId() string
}

type changeRequest interface {
	gameRequest
	GetRequestId() string
}

// localStream is what a method sees of a call that came through a grain.
type localStream struct {
	ctx     context.Context //nolint:containedctx // a stream carries its context
	request []byte
	yield   func(part) error
}

func (s *localStream) Context() context.Context     { return s.ctx }
func (s *localStream) RecvMsg(m any) error          { return proto.Unmarshal(s.request, m.(proto.Message)) }
func (s *localStream) SendHeader(metadata.MD) error { return s.yield(part{ready: true}) }
func (s *localStream) SetHeader(metadata.MD) error  { return nil }
func (s *localStream) SetTrailer(metadata.MD)       {}

func (s *localStream) SendMsg(m any) error {
	response, err := proto.Marshal(m.(proto.Message))
	if err != nil {
		return err
	}
	return s.yield(part{responses: [][]byte{response}})
}
