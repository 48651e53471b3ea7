// Package tests tries the built binary from outside, as its users do.
package tests

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/testkit"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

var binary string

func TestMain(m *testing.M) {
	// These tests often wait for a process, so more can run at once than a small
	// machine has cores. The flags are parsed later, so -parallel still overrides this.
	if err := flag.Set("test.parallel", fmt.Sprint(max(4, runtime.GOMAXPROCS(0)))); err != nil {
		panic(err)
	}
	folder, err := os.MkdirTemp("", "boardd-tests")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder) //nolint:errcheck // a temporary folder
	binary = filepath.Join(folder, "boardd")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", fmt.Sprint("-race=", testkit.Race), "-ldflags=-s -w", "-o", binary, "../cmd/boardd").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

// command prepares the binary, deaf to the settings of whoever runs the tests.
func command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary, args...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "BOARDD_") && !strings.HasPrefix(variable, "OTEL_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	home := t.TempDir()
	cmd.Env = append(cmd.Env, "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_DATA_HOME="+home, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// run returns all that a command prints, and whether it succeeded.
func run(t *testing.T, args ...string) (string, bool) {
	output, err := command(t, args...).CombinedOutput()
	return string(output), err == nil
}

// takenAddress returns an address at which no server can listen during the test.
func takenAddress(t *testing.T) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

// server is a running boardd with a connection to it.
type server struct {
	boarddv1.GameServiceClient
	boarddv1.SquareServiceClient
	boarddv1.DebugServiceClient
	conn *grpc.ClientConn

	t                  *testing.T
	data, address, url string
	program            string // if not the binary under test
	flags, environment []string
	process            *exec.Cmd
	listening          atomic.Pointer[string]
	banner             string
	log                lockedBuffer
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func serve(t *testing.T, flags ...string) *server {
	t.Helper()
	return (&server{t: t, data: t.TempDir(), flags: flags}).launch()
}

func (s *server) launch(options ...grpc.DialOption) *server {
	s.t.Helper()
	s.start()
	reconnect := grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 5 * time.Millisecond, Multiplier: 1, MaxDelay: time.Second}, MinConnectTimeout: time.Minute}
	// The address is looked up at each dial, since every start takes a new port.
	s.conn = must(grpc.NewClient("passthrough:///localhost", append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithConnectParams(reconnect),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			address := s.listening.Load()
			if address == nil {
				return nil, errors.New("the server is down")
			}
			return (&net.Dialer{}).DialContext(ctx, "tcp", *address)
		}),
	}, options...)...))(s.t)
	s.GameServiceClient, s.SquareServiceClient = boarddv1.NewGameServiceClient(s.conn), boarddv1.NewSquareServiceClient(s.conn)
	s.DebugServiceClient = boarddv1.NewDebugServiceClient(s.conn)
	s.t.Cleanup(func() {
		_ = s.conn.Close()
		s.kill()
		if log := s.log.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") || (s.t.Failed() && log != "") {
			s.t.Errorf("the server's log:\n%.5000s", log)
		}
	})
	return s
}

// start runs the process, and returns once it has said where it listens.
func (s *server) start() {
	s.t.Helper()
	args := []string{"serve", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"}
	if s.data != "" { // a server on PostgreSQL has none
		args = append(args, "--data", s.data)
	}
	s.process = command(s.t, append(args, s.flags...)...)
	s.process.Path = cmp.Or(s.program, binary)
	s.process.Env, s.process.Stderr = append(s.process.Env, s.environment...), &s.log
	stdout := must(s.process.StdoutPipe())(s.t)
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	// The banner is one write, so one read has all of it.
	banner := make([]byte, 4096)
	n, err := stdout.Read(banner)
	if err != nil {
		_ = s.process.Wait()
		s.t.Fatalf("the server did not start: %s", s.log.String())
	}
	s.banner = string(banner[:n])
	for line := range strings.Lines(s.banner) {
		_, _ = fmt.Sscanf(line, "  gRPC %s", &s.address)
		_, _ = fmt.Sscanf(line, "  HTTP %s", &s.url)
	}
	var inJSON struct{ GRPC, HTTP string }
	if json.Unmarshal(banner[:n], &inJSON) == nil {
		s.address, s.url = inJSON.GRPC, inJSON.HTTP
	}
	s.listening.Store(new(s.address))
}

func (s *server) kill() {
	s.listening.Store(nil)
	_ = s.process.Process.Kill() // it may have ended already
	_ = s.process.Wait()
}

// cli runs a client command against the server.
func (s *server) cli(args ...string) (string, bool) {
	return run(s.t, append(args, "--server", s.address)...)
}

func (s *server) create(request *boarddv1.CreateGameRequest) string {
	s.t.Helper()
	return must(s.CreateGame(s.t.Context(), request))(s.t).Game.Id
}

func (s *server) audit(id string) {
	s.t.Helper()
	if audit := must(insist(s.t.Context(), s.Audit, &boarddv1.AuditRequest{GameId: id}))(s.t); !audit.Consistent {
		s.t.Errorf("%s: %q", id, audit.Problems)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// outcome returns an error's code and reason, such as "Aborted VERSION_MISMATCH".
func outcome[T any](_ T, err error) string {
	text := status.Code(err).String()
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			text += " " + info.Reason
		}
	}
	return text
}

// insist sends a request again for as long as its outcome is unknown, as a client should.
func insist[Q, R any](ctx context.Context, call func(context.Context, Q, ...grpc.CallOption) (R, error), request Q) (R, error) {
	for {
		response, err := call(ctx, request, grpc.WaitForReady(true))
		if status.Code(err) != codes.Unavailable {
			return response, err
		}
	}
}

// eventually asks until the answer is yes: servers tell nobody of such changes.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for ticks, never := time.Tick(20*time.Millisecond), time.After(2*time.Minute); !done(); {
		select {
		case <-ticks:
		case <-never:
			t.Fatal("this never came about: ", what)
		}
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
