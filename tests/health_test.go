//go:build unix

package tests

import (
	"context"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	grpchealth "google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/testkit"
)

// wantHealth runs "boardd health", which must exit with a code and print one line that has the wanted text.
func wantHealth(t *testing.T, code int, want string, environment []string, flags ...string) {
	t.Helper()
	cmd := command(t, append([]string{"health"}, flags...)...)
	cmd.Env = append(cmd.Env, "BOARDD_TIMEOUT=2m") // a busy machine may need more than a probe's usual time
	cmd.Env = append(cmd.Env, environment...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), want) || strings.Count(string(output), "\n") != 1 {
		t.Errorf("%q %q: want exit status %d and a line with %q, got %v:\n%s", environment, flags, code, want, cmd.ProcessState, output)
	}
}

func TestHealthFindsTheServerByItsOwnVariables(t *testing.T) {
	t.Parallel()
	s := serve(t, "--token", "secret")
	port := strings.TrimPrefix(s.address, "127.0.0.1")
	for _, host := range []string{"127.0.0.1", "", "0.0.0.0", "[::]"} {
		wantHealth(t, 0, "serving", []string{"BOARDD_GRPC=" + host + port})
	}
	wantHealth(t, 0, "serving", []string{"BOARDD_GRPC=" + port, "BOARDD_TOKEN_FILE=" + t.TempDir() + "/gone"})

	elsewhere := "BOARDD_GRPC=" + testkit.FreeAddress(t)
	wantHealth(t, 1, "cannot reach a server", []string{elsewhere})
	wantHealth(t, 0, "serving", []string{elsewhere, "BOARDD_SERVER=" + s.address})
	wantHealth(t, 0, `{"status":"SERVING"}`, []string{elsewhere}, "--server", s.address, "--json")
}

func TestHealthSendsNoToken(t *testing.T) {
	t.Parallel()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	peer := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		if metadata.ValueFromIncomingContext(ctx, "authorization") != nil {
			return nil, status.Error(codes.InvalidArgument, "a token was sent")
		}
		return handle(ctx, request)
	}))
	healthv1.RegisterHealthServer(peer, grpchealth.NewServer())
	go peer.Serve(listener) //nolint:errcheck // it serves until it is stopped
	defer peer.Stop()
	wantHealth(t, 0, "serving", []string{"BOARDD_GRPC=" + listener.Addr().String(), "BOARDD_TOKEN=secret"})
}

func TestHealthOverTLS(t *testing.T) {
	t.Parallel()
	certificate, key, _ := selfSigned(t)
	s := serve(t, "--tls-cert", certificate, "--tls-key", key)
	own := []string{"BOARDD_GRPC=" + s.address, "BOARDD_TLS_CERT=" + certificate}
	wantHealth(t, 0, "serving", own)
	wantHealth(t, 0, "serving", own, "--server", s.address, "--tls-ca", certificate)
	wantHealth(t, 1, "unknown authority", own, "--tls")
	wantHealth(t, 1, "cannot reach", own, "--server", s.address)
	// The certificate is not for this name, as one for a public name is not for loopback.
	wantHealth(t, 0, "serving", append(own, "BOARDD_GRPC="+strings.Replace(s.address, "127.0.0.1", "localhost", 1)))

	// The file is renewed, and the server shows the old certificate until it reloads.
	renewed, _, _ := selfSigned(t)
	must(0, os.Rename(renewed, certificate))(t)
	wantHealth(t, 0, "serving", own)
	wantHealth(t, 1, "unknown authority", own, "--tls-ca", certificate)
}

func TestHealthGivesUpOnASilentServer(t *testing.T) {
	t.Parallel()
	silent := testkit.StartRelay(t, "").Address
	wantHealth(t, 1, "no answer from "+silent+" within 3s", []string{"BOARDD_TIMEOUT="}, "--server", silent)

	s := serve(t)
	must(0, s.process.Process.Signal(syscall.SIGSTOP))(t)
	eventually(t, "the frozen server gives no answer", func() bool {
		output, ok := s.cli("health", "--timeout", "200ms")
		return !ok && strings.Contains(output, "no answer from "+s.address+" within 200ms")
	})
	must(0, s.process.Process.Signal(syscall.SIGCONT))(t)
	wantHealth(t, 0, "serving", nil, "--server", s.address)
}

func TestHealthFailsWhileTheDatabaseIsGone(t *testing.T) {
	t.Parallel()
	database := testkit.StartPostgres(t)
	s := serveDatabase(t, database.NewDatabase(t), "--lease", "2s")
	database.Crash()
	eventually(t, "the server takes no changes", func() bool {
		output, _ := s.cli("health")
		return strings.Contains(output, "takes no changes")
	})
	wantHealth(t, 1, "takes no changes", nil, "--server", s.address)
	wantHealth(t, 1, `{"error":`, nil, "--server", s.address, "--json")
	database.Start()
	eventually(t, "the probe passes again", func() bool {
		_, ok := s.cli("health")
		return ok
	})
}
