package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/cluster"
	"github.com/boardd/boardd/internal/shim"
)

// Config is all that a server is told.
type Config struct {
	Version  string // for the log
	GRPC     string
	HTTP     string // empty for no HTTP port
	Data     string
	Postgres string // a URL; if set, Data is not used
	Cluster  cluster.Config
	Tokens   shim.Tokens
	Insecure bool        // allows any address without a token
	TLS      *tls.Config // nil for plain text
	Hosts    []string    // names, besides localhost, by which a server without a token may be called
	Origins  []string    // sites whose pages may call the API
	MaxGames int
	Drain    time.Duration // how long calls under way may take at shutdown
	Patience time.Duration // how long a client may take to send a request, or to take a response
	SlowCall time.Duration // from which a call is logged
	Games    actors.Config // but for its Journal
}

// addresses returns where the ports will listen. The HTTP address is nil if that port is off.
func (c *Config) addresses() (grpc, http *net.TCPAddr, err error) {
	grpc, err = c.resolve("--grpc", c.GRPC)
	if err == nil && c.HTTP != "" {
		http, err = c.resolve("--http", c.HTTP)
	}
	return grpc, http, err
}

// resolve refuses an address that strangers could use unchecked.
func (c *Config) resolve(flag, address string) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || address == "" {
		return nil, errors.Join(fmt.Errorf("%s wants HOST:PORT, such as 127.0.0.1:7064, not %q", flag, address), err)
	}
	if !resolved.IP.IsLoopback() && !c.Tokens.Closed() && !c.Insecure {
		return nil, fmt.Errorf("%s %s can be reached from other machines: set --token, or --insecure to let anyone in", flag, address)
	}
	return resolved, nil
}

func listen(flag string, address *net.TCPAddr) (*net.TCPListener, error) {
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen for %s (is another boardd running?): %w", flag, err)
	}
	return listener, nil
}

func isLoopback(listener *net.TCPListener) bool {
	return listener == nil || listener.Addr().(*net.TCPAddr).IP.IsLoopback()
}
