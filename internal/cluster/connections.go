package cluster

import (
	"context"
	"math"
	"net"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/connlimit"
	"github.com/boardd/boardd/internal/descriptors"
	"github.com/boardd/boardd/internal/handshake"
)

const addresseeHeader = "boardd-member"

// remote sets up the connections between nodes, which last only while open does.
func (c *Config) remote(open context.Context, id string) *remote.Config {
	transport := insecure.NewCredentials()
	if c.TLS != nil {
		transport = credentials.NewTLS(c.TLS)
	}
	config := remote.Configure(splitPort(c.Listen))
	config.AdvertisedHost = actorAddress(id, c.Advertise)
	config.MaxRetryCount = 1             // each costs 2 s, in which messages pile up
	config.EndpointWriterQueueSize = 256 // to begin with; the default is 16 MB for each attempt to connect
	config.ServerOptions = append(handshake.ServerOptions(open, transport, connlimit.New(descriptors.Peers(), c.Logger)),
		grpc.MaxRecvMsgSize(math.MaxInt32), // one message is a batch of many
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 30 * time.Second, Timeout: 10 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second}),
		// The library would pass a message for this port's last member on to that
		// member's address, which is this port: round and round, for ever.
		grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			if !slices.Contains(metadata.ValueFromIncomingContext(stream.Context(), addresseeHeader), id) {
				return status.Error(codes.NotFound, "that member has left")
			}
			handshake.Connection(stream.Context()).SetClient(connlimit.Client{Rank: connlimit.Admin})
			return handle(service, stream)
		}),
		// The library's unary methods are panics.
		grpc.UnaryInterceptor(func(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
			return nil, status.Error(codes.Unimplemented, "this port is for the nodes of a cluster")
		}),
	)
	config.DialOptions = []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithAuthority("boardd"),
		grpc.WithStreamInterceptor(func(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, begin grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
			addressee, _ := splitActorAddress(conn.Target())
			return begin(metadata.AppendToOutgoingContext(ctx, addresseeHeader, addressee), desc, conn, method, options...)
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: 3 * time.Second}),
		grpc.WithContextDialer(func(ctx context.Context, target string) (net.Conn, error) { return dial(ctx, open, target) }),
	}
	return config
}

func dial(ctx, open context.Context, target string) (net.Conn, error) {
	if open.Err() != nil {
		return nil, net.ErrClosed
	}
	_, address := splitActorAddress(target)
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &boundConn{conn, context.AfterFunc(open, func() { _ = conn.Close() })}, nil
}

// boundConn is a connection that is closed with its member.
type boundConn struct {
	net.Conn
	unbind func() bool
}

func (c *boundConn) Close() error {
	c.unbind()
	return c.Conn.Close()
}
