package web

import (
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/gate"
)

// Services holds the methods that the port serves. Each call passes the same interceptors as on
// the gRPC port, so it is checked, logged and sent to its game's node like any other.
type Services struct {
	// bridge takes the calls in Connect, gRPC-Web and JSON. It is not the gRPC
	// port's server, since grpc-go cannot drain calls that came through net/http.
	bridge *grpc.Server

	// The plain routes call the methods directly.
	onCall    grpc.UnaryServerInterceptor
	onStreams []grpc.StreamServerInterceptor
	methods   map[string]method // by full name
}

// method has the handler of a unary call, or that of a stream.
type method struct {
	service any
	call    grpc.MethodHandler
	stream  grpc.StreamHandler
}

// NewServices takes the interceptors of streams in the order in which a stream passes them.
func NewServices(onCall grpc.UnaryServerInterceptor, onStreams []grpc.StreamServerInterceptor) *Services {
	bridge := grpc.NewServer(
		grpc.StreamInterceptor(interceptFeed), grpc.ForceServerCodecV2(feedCodec{encoding.GetCodecV2("proto")}),
		grpc.UnaryInterceptor(onCall), grpc.ChainStreamInterceptor(onStreams...), grpc.MaxRecvMsgSize(gate.MaxImportBytes),
	)
	return &Services{bridge: bridge, onCall: onCall, onStreams: onStreams, methods: map[string]method{}}
}

// RegisterService implements [grpc.ServiceRegistrar].
func (s *Services) RegisterService(description *grpc.ServiceDesc, service any) {
	s.bridge.RegisterService(description, service)
	prefix := "/" + description.ServiceName + "/"
	for _, unary := range description.Methods {
		s.methods[prefix+unary.MethodName] = method{service: service, call: unary.Handler}
	}
	for _, stream := range description.Streams {
		s.methods[prefix+stream.StreamName] = method{service: service, stream: stream.Handler}
	}
}

// call runs a unary method behind the interceptor.
func (s *Services) call(ctx context.Context, name string, request proto.Message) (response any, err error) {
	m := s.methods[name]
	receive := func(into any) error {
		proto.Merge(into.(proto.Message), request)
		return nil
	}
	return m.call(m.service, ctx, receive, s.onCall)
}

// stream runs a method that streams its responses, behind the interceptors.
func (s *Services) stream(name string, stream grpc.ServerStream) error {
	m, info := s.methods[name], &grpc.StreamServerInfo{FullMethod: name, IsServerStream: true}
	handle := m.stream
	for _, intercept := range slices.Backward(s.onStreams) {
		next := handle
		handle = func(service any, stream grpc.ServerStream) error { return intercept(service, stream, info, next) }
	}
	return handle(m.service, stream)
}
