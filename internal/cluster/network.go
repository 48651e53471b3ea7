package cluster

import (
	"context"
	"fmt"
	"math"
	"net"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/cluster/identitylookup/disthash"
	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors"
)

// network is Proto.Cluster, set up to be safe and to leave the question of who is alive to the database.
type network struct {
	*cluster.Cluster
	hangUp context.CancelFunc
}

// provider is where Proto.Cluster expects membership to begin. The member's own loop supplies it.
type provider struct{ ready chan error }

func (p provider) StartMember(*cluster.Cluster) error { p.ready <- nil; return nil }
func (provider) StartClient(*cluster.Cluster) error   { return nil }
func (provider) Shutdown(bool) error                  { return nil }

func startNetwork(m *member) (*network, error) {
	system := actors.NewSystem()
	system.ID = m.id
	open, hangUp := context.WithCancel(context.Background())
	p := provider{ready: make(chan error, 2)}
	config := cluster.Configure("boardd", p, disthash.New(), m.node.config.remote(open, m.id),
		cluster.WithKinds(cluster.NewKind(kind, actor.PropsFromProducer(func() actor.Actor { return &grain{member: m} }))))
	// Gossip would block a peer for good after 20 s of silence, whatever the database says.
	config.GossipInterval, config.HeartbeatExpiration = math.MaxInt64, math.MaxInt64

	c := cluster.New(system, config)
	go func() {
		defer func() {
			if failure := recover(); failure != nil { // which is how it reports a port in use
				p.ready <- fmt.Errorf("--cluster %s: %v", m.node.config.Listen, failure)
			}
		}()
		c.StartMember() // sleeps a second more once it is ready
	}()
	if err := <-p.ready; err != nil {
		hangUp()
		return nil, err
	}
	return &network{c, hangUp}, nil
}

func (n *network) stop() {
	n.hangUp() // the library would leave its own connections open
	n.Shutdown(false)
	n.Gossip.Shutdown()
}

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
	config.ServerOptions = []grpc.ServerOption{
		grpc.Creds(transport),
		grpc.MaxRecvMsgSize(math.MaxInt32), // one message is a batch of many
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 30 * time.Second, Timeout: 10 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second}),
		// The library's unary methods are panics.
		grpc.UnaryInterceptor(func(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
			return nil, status.Error(codes.Unimplemented, "this port is for the nodes of a cluster")
		}),
	}
	config.DialOptions = []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithAuthority("boardd"),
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
