package gate

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	_ "google.golang.org/grpc/encoding/gzip" // or grpc-go turns such calls away
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/handshake"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// prefixBytes come before each message of a stream: one of flags, and four of its size.
const prefixBytes = 5

// wire is grpc-go's own stream. Its public one reads and unpacks a whole message
// before it tells the size, and cannot be interrupted.
type wire interface {
	Method() string
	RecvCompress() string
	SetSendCompress(name string) error
	ReadMessageHeader(prefix []byte) error
	Read(size int) (mem.BufferSlice, error)
	WriteStatus(*status.Status) error // ends the call, and any read or write that waits
}

// End ends the gRPC call of a context, and any read or write of it that waits.
func End(ctx context.Context, cause error) {
	_ = grpc.ServerTransportStreamFromContext(ctx).(wire).WriteStatus(StatusOf(cause)) // it may have ended already
}

// ServerOptions put the gate before a server's streams, ahead of any other interceptor.
func (g *Gate) ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{grpc.StreamInterceptor(g.interceptStream), grpc.ForceServerCodecV2(responseCodec{encoding.GetCodecV2("proto")})}
}

// Before puts the gate before the unary methods that are registered through
// it, since an interceptor would come after the reading. The server must have [Gate.ServerOptions].
func (g *Gate) Before(server *grpc.Server) grpc.ServiceRegistrar { return gatedServer{server, g} }

// grpcCall is a call that the gate has let in on the gRPC port.
type grpcCall struct {
	*Admission
	wire   wire
	client net.Conn

	reading, sending *time.Timer
	timedOut         atomic.Pointer[actors.Error] // set when one of those has ended the call
}

func (g *Gate) admitGRPC(ctx context.Context) (*grpcCall, error) {
	w := grpc.ServerTransportStreamFromContext(ctx).(wire)
	conn := handshake.Connection(ctx)
	if w.RecvCompress() != "" {
		_ = w.SetSendCompress(encoding.Identity) // a compressor takes 1 MB; this fails only once the call has ended
	}
	a, err := g.admit(w.Method(), shim.Authorization(ctx), origin{address: conn.RemoteAddr().String(), conn: conn})
	return &grpcCall{Admission: a, wire: w, client: conn}, err
}

// limitWait ends the call unless the timer is stopped in time. A stream uses one timer again and again.
func (c *grpcCall) limitWait(timer **time.Timer, cause func(*Gate) *actors.Error) *time.Timer {
	if *timer == nil {
		*timer = time.AfterFunc(c.gate.timeout, func() { c.timeOut(cause(c.gate)) })
	} else {
		(*timer).Reset(c.gate.timeout)
	}
	return *timer
}

func (c *grpcCall) timeOut(cause *actors.Error) {
	c.timedOut.Store(cause)
	_ = c.wire.WriteStatus(cause.GRPCStatus()) // The call may have ended already.
}

// causeOf returns the timeout that has made a read or a write fail, if one has.
// The error itself then says only that the call was cancelled.
func (c *grpcCall) causeOf(err error) error {
	if cause := c.timedOut.Load(); err != nil && cause != nil {
		return cause
	}
	return err
}

func (g *Gate) slowReader() *actors.Error {
	return Exhausted("SLOW_WATCHER", "the client has taken no response for %v", g.timeout)
}

// receive reads a request. The client may take its time to begin any but the
// first. Nothing may follow the last, since it would lie in memory unread.
func (c *grpcCall) receive(request any, first, last bool) error {
	if first {
		defer c.limitWait(&c.reading, (*Gate).slowRequest).Stop()
	}
	var prefix [prefixBytes]byte
	if err := c.wire.ReadMessageHeader(prefix[:]); last && errors.Is(err, io.EOF) {
		return Malformed("holds no message")
	} else if err != nil {
		return err
	}
	if !first {
		defer c.limitWait(&c.reading, (*Gate).slowRequest).Stop()
	}
	size, packed := binary.BigEndian.Uint32(prefix[1:]), prefix[0] != 0
	if err := c.Reserve(int64(size)); err != nil {
		return err
	}
	parts, err := c.wire.Read(int(size))
	if err != nil {
		return unreadable("is cut short", err)
	}
	data := parts.Materialize()
	parts.Free()
	if last {
		if err := c.wire.ReadMessageHeader(prefix[:]); err == nil {
			return Malformed("holds more than one message")
		} else if !errors.Is(err, io.EOF) {
			return unreadable("is cut short", err)
		}
	}
	if packed {
		if data, err = c.unpack(c.wire.RecvCompress(), data); err != nil {
			return err
		}
	}
	return decode(data, request.(proto.Message))
}

type gatedServer struct {
	*grpc.Server
	gate *Gate
}

func (s gatedServer) RegisterService(service *grpc.ServiceDesc, implementation any) {
	gated := *service
	gated.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		gated.Methods[i].Handler = func(service any, ctx context.Context, _ func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
			call, err := s.gate.admitGRPC(ctx)
			if err != nil {
				return nil, err
			}
			defer call.Leave()
			receive := func(request any) error { return call.Refuse(call.causeOf(call.receive(request, true, true))) }
			message, err := method.Handler(service, ctx, receive, intercept)
			if err != nil {
				return nil, err
			}
			return s.gate.backlog.add(message, callOverhead, call.client)
		}
	}
	s.Server.RegisterService(&gated, implementation)
}

func (g *Gate) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	call, err := g.admitGRPC(stream.Context())
	if err != nil {
		return err
	}
	defer call.Leave()
	return handle(service, &gatedStream{ServerStream: stream, call: call, oneRequest: !info.IsClientStream})
}

type gatedStream struct {
	grpc.ServerStream
	call       *grpcCall
	oneRequest bool
	received   int
	lastSent   <-chan struct{}
}

func (s *gatedStream) RecvMsg(request any) error {
	s.received++
	if s.call.wire.Method() == boarddv1.GameService_Play_FullMethodName {
		defer s.call.release() // each of its calls is admitted by itself
		return s.call.causeOf(s.call.receive(request, false, false))
	}
	return s.call.causeOf(s.call.receive(request, s.received == 1, s.oneRequest))
}

func (s *gatedStream) SendMsg(message any) error {
	defer s.call.limitWait(&s.call.sending, (*Gate).slowReader).Stop()
	backlog := &s.call.gate.backlog
	// A stream can wait, so a crowd of them that do read never fills the backlog.
	if s.lastSent != nil && backlog.halfFull() {
		select {
		case <-s.lastSent:
		case <-s.Context().Done():
			return s.call.causeOf(status.FromContextError(s.Context().Err()).Err())
		}
	}
	response, err := backlog.add(message, messageOverhead, s.call.client)
	if err != nil {
		return err
	}
	s.lastSent = response.sent
	return s.call.causeOf(s.ServerStream.SendMsg(response))
}
