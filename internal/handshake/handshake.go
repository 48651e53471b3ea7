// Package handshake keeps a connection that says nothing from holding up a gRPC
// server, whose Stop waits for every handshake that has begun.
package handshake

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

// Timeout is how long a new connection has to say what it is.
const Timeout = 10 * time.Second

// ServerOptions secures a server's connections, and closes the new ones once open ends.
func ServerOptions(open context.Context, transport credentials.TransportCredentials) []grpc.ServerOption {
	return []grpc.ServerOption{grpc.ConnectionTimeout(Timeout), grpc.Creds(watched{transport, func(conn net.Conn) {
		forget := context.AfterFunc(open, func() { _ = conn.Close() })
		time.AfterFunc(Timeout, func() { forget() })
	}})}
}

// watched is how to see the connections of a server whose listener a library owns.
type watched struct {
	credentials.TransportCredentials
	accepted func(net.Conn)
}

func (w watched) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	w.accepted(conn)
	return w.TransportCredentials.ServerHandshake(conn)
}
