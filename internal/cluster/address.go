package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
)

// settleAddresses fixes the port, which must stay the same through every rejoin.
func (c *Config) settleAddresses() error {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--cluster wants HOST:PORT, such as 127.0.0.1:9064, not %q: %w", c.Listen, err)
	}
	if !address.IP.IsLoopback() && c.TLS == nil {
		return fmt.Errorf("--cluster %s can be reached from other machines, and so needs --cluster-cert and --cluster-key", c.Listen)
	}
	if c.Advertise == "" && (address.IP == nil || address.IP.IsUnspecified()) {
		return fmt.Errorf("--cluster %s names no host, so --cluster-advertise must say where the other nodes reach this one", c.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("cannot listen for --cluster (is another boardd running?): %w", err)
	}
	if c.Listen = listener.Addr().String(); c.Advertise == "" {
		c.Advertise = c.Listen
	}
	host, port, err := net.SplitHostPort(c.Advertise)
	if number, _ := strconv.ParseUint(port, 10, 16); err != nil || host == "" || strings.ContainsAny(host, "/?#%@ ") || strconv.Itoa(int(number)) != port || number == 0 {
		err = fmt.Errorf("--cluster-advertise wants HOST:PORT, not %q", c.Advertise)
	} else if c.TLS == nil && !isLoopback(c.Advertise) {
		err = fmt.Errorf("--cluster-advertise %s is not on loopback, and so needs --cluster-cert and --cluster-key", c.Advertise)
	}
	return errors.Join(err, listener.Close())
}

func isLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// splitPort splits a settled address as protoactor joins it again: an IPv6 host keeps its brackets.
func splitPort(address string) (host string, port int) {
	colon := strings.LastIndexByte(address, ':')
	port, _ = strconv.Atoi(address[colon+1:])
	return address[:max(colon, 0)], port
}

// MutualTLS has both ends of a connection show a certificate from one of the
// authorities. Any such certificate makes a node, whatever name it bears: nodes
// are equals, and may all share one.
func MutualTLS(own tls.Certificate, authorities *x509.CertPool) (*tls.Config, error) {
	verify := func(chain [][]byte) error {
		options := x509.VerifyOptions{Roots: authorities, Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}}
		var leaf *x509.Certificate
		for _, raw := range chain {
			certificate, err := x509.ParseCertificate(raw)
			if err != nil {
				return err
			}
			if options.Intermediates.AddCert(certificate); leaf == nil {
				leaf = certificate
			}
		}
		if leaf == nil {
			return errors.New("no certificate")
		}
		_, err := leaf.Verify(options)
		return err
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{own},
		ClientAuth: tls.RequireAnyClientCert, InsecureSkipVerify: true, // verify takes the place of both checks
		VerifyPeerCertificate:  func(chain [][]byte, _ [][]*x509.Certificate) error { return verify(chain) },
		SessionTicketsDisabled: true, // a resumed session would skip it
	}, verify(own.Certificate)
}
