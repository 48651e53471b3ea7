package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

const healthTimeout = 3 * time.Second

func healthCommand() *cobra.Command {
	cmd, c := clientCommand(&cobra.Command{
		Use: "health", Short: "Exit with 0 only while the server takes changes", Args: arguments(0, 0),
		Long: "Exit with 0 only while the server takes changes. No token is needed or sent.\n\n" +
			"Without --server it asks the server on this machine that BOARDD_GRPC and BOARDD_TLS_CERT\n" +
			"describe, so a container's probe needs no settings of its own.",
	}, nil)
	flags := cmd.Flags()
	c.address, flags.Lookup("server").DefValue = "", ""
	c.timeout, flags.Lookup("timeout").DefValue = healthTimeout, healthTimeout.String()
	for _, unused := range []string{"token", "token-file", "ascii"} {
		flags.Lookup(unused).Hidden = true
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c.out, c.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
		return c.explain(c.checkHealth(cmd.Context()))
	}
	return cmd
}

func (c *client) checkHealth(ctx context.Context) error {
	// The server's own token is often in the environment. A probe must not send it, or fail because its file is bad.
	c.token = secret{}
	var options []grpc.DialOption
	if c.address == "" {
		c.address = dialAddress(cmp.Or(os.Getenv("BOARDD_GRPC"), defaultAddress))
		options = append(options, grpc.WithNoProxy())
		if os.Getenv("BOARDD_TLS_CERT") != "" && !c.tls && c.authority == "" {
			// The certificate is for a public name, and after a renewal it differs from its file until the next SIGHUP.
			// Checking it would fail a healthy server and protect nothing, since the call stays on this machine and holds no secret.
			unverified := &tls.Config{InsecureSkipVerify: true, MinVersion: tls.VersionTLS12}
			options = append(options, grpc.WithTransportCredentials(credentials.NewTLS(unverified)))
		}
	}
	connection, err := c.connect(options...)
	if err != nil {
		return err
	}
	response, err := healthv1.NewHealthClient(connection).Check(ctx, &healthv1.HealthCheckRequest{})
	closeErr := connection.Close()
	switch {
	case status.Code(err) == codes.DeadlineExceeded: // the usual sentence warns of a change that may still take effect
		return fmt.Errorf("no answer from %s within %v", c.address, c.timeout)
	case err == nil && response.Status != healthv1.HealthCheckResponse_SERVING:
		return fmt.Errorf("the server at %s takes no changes; its log says why", c.address)
	}
	return c.print(response, errors.Join(err, closeErr), func() { c.printf("serving\n") })
}

// dialAddress returns where this machine reaches a server that listens on an address.
func dialAddress(listening string) string {
	host, port, err := net.SplitHostPort(listening)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port) // Go listens for IPv4 on "[::]" too
	}
	return listening
}
