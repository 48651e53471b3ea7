// Package handshake gives a gRPC server a hold on its connections. Without one it
// cannot close any, and its Stop waits for every handshake that has begun.
package handshake

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	"github.com/boardd/boardd/internal/connlimit"
)

// Timeout is how long a new connection has to say what it is.
const Timeout = 10 * time.Second

// ServerOptions secures a server's connections, keeps them in a table, and closes the new ones once open ends.
func ServerOptions(open context.Context, transport credentials.TransportCredentials, table *connlimit.Table) []grpc.ServerOption {
	return []grpc.ServerOption{grpc.ConnectionTimeout(Timeout), grpc.Creds(watched{transport, table, func(conn net.Conn) {
		forget := context.AfterFunc(open, func() { _ = conn.Close() })
		time.AfterFunc(Timeout, func() { forget() })
	}})}
}

// watched is how to see the connections of a server whose listener a library owns.
type watched struct {
	credentials.TransportCredentials
	table    *connlimit.Table
	accepted func(net.Conn)
}

func (w watched) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	w.accepted(conn)
	entry := w.table.Track(conn)
	secured, info, err := w.TransportCredentials.ServerHandshake(conn)
	return secured, connected{info, entry}, err
}

type connected struct {
	credentials.AuthInfo
	conn *connlimit.Conn
}

// Connection gives the one that a call came by, on a server with [ServerOptions].
func Connection(call context.Context) *connlimit.Conn {
	from, _ := peer.FromContext(call)
	return from.AuthInfo.(connected).conn
}
