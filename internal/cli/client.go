package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// client is a connection to a server, with the flags that say how to call it and print.
type client struct {
	address, authority string
	token              secret
	tls                bool
	timeout            time.Duration
	json, ascii, trace bool
	requestID          string
	version            uint64 // expected; 0 for any
	creation           creation
	filter             filter
	edits              []string // as NAME=VALUE
	dryRun             bool

	out, stderr io.Writer
	game        string
	games       boarddv1.GameServiceClient
	squares     boarddv1.SquareServiceClient
	debug       boarddv1.DebugServiceClient
	admin       boarddv1.AdminServiceClient
	cluster     boarddv1.ClusterServiceClient
}

// clientCommand completes a command that calls a server.
func clientCommand(cmd *cobra.Command, run func(context.Context, *client, []string) error) (*cobra.Command, *client) {
	c, flags := &client{}, cmd.Flags()
	flags.StringVar(&c.address, "server", defaultAddress, "the server's gRPC `address`")
	c.token.addFlags(flags, "token", "the `token` to send")
	flags.BoolVar(&c.tls, "tls", false, "connect with TLS")
	flags.StringVar(&c.authority, "tls-ca", "", "connect with TLS, and trust the certificates in this PEM `file`")
	refuseEmpty(flags, "server", "tls", "tls-ca") // but not the token, without which a client may only do less
	flags.DurationVar(&c.timeout, "timeout", 30*time.Second, "how long to wait for an answer")
	flags.BoolVar(&c.json, "json", false, "print each response as a line of JSON")
	flags.BoolVar(&c.ascii, "ascii", false, "draw boards with letters")
	if strings.Contains(cmd.Use, "GAME") {
		cmd.ValidArgsFunction = c.completeArguments
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.out, c.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
		connection, err := c.connect()
		if err == nil {
			err = errors.Join(run(cmd.Context(), c, args), connection.Close())
		}
		return c.explain(err)
	}
	return cmd, c
}

// connect takes options that override the usual ones.
func (c *client) connect(overrides ...grpc.DialOption) (*grpc.ClientConn, error) {
	tokens, err := c.token.read()
	if err != nil {
		return nil, err
	}
	transport := insecure.NewCredentials()
	if c.tls || c.authority != "" {
		config := &tls.Config{MinVersion: tls.VersionTLS12}
		if c.authority != "" {
			if config.RootCAs, err = loadAuthorities("--tls-ca", c.authority); err != nil {
				return nil, err
			}
		}
		transport = credentials.NewTLS(config)
	}
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 100*time.Millisecond, 2*time.Second
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(bearer(cmp.Or(tokens...))),
		grpc.WithDisableServiceConfig(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(64 << 20)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 10 * time.Second}),
		// A server that vanishes closes no connection, and a watch would wait on it for ever.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		grpc.WithUnaryInterceptor(func(ctx context.Context, method string, request, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			ctx, cancel := context.WithTimeout(ctx, c.timeout)
			defer cancel()
			return invoke(ctx, method, request, reply, cc, options...)
		}),
	}
	connection, err := grpc.NewClient(c.address, append(options, overrides...)...)
	c.games, c.squares = boarddv1.NewGameServiceClient(connection), boarddv1.NewSquareServiceClient(connection)
	c.debug, c.admin = boarddv1.NewDebugServiceClient(connection), boarddv1.NewAdminServiceClient(connection)
	c.cluster = boarddv1.NewClusterServiceClient(connection)
	return connection, err
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if b == "" {
		return nil, nil
	}
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }

func (c *client) newRequestID() string { return cmp.Or(c.requestID, rand.Text()) }

func (c *client) expectedVersion() *uint64 {
	if c.version == 0 {
		return nil
	}
	return proto.Uint64(c.version)
}

func (c *client) printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

// interrupted says why a command that waits out failures has gone quiet.
func (c *client) interrupted(cause error) {
	fmt.Fprintf(c.stderr, "boardd: lost touch with the game at %s, and will keep trying: %s\n", c.address, status.Convert(cause).Message())
}

// print shows the outcome of a call: as JSON, or as its trace and then by describe.
func (c *client) print(response proto.Message, err error, describe func()) error {
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(json.RawMessage(mustJSON(response)))
	}
	if traced, ok := response.(interface{ GetMessages() []*boarddv1.Message }); ok {
		c.printMessages(traced.GetMessages())
	}
	describe()
	return nil
}

func mustJSON(message proto.Message) []byte {
	text, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		panic(err) // it was unmarshalled a moment ago, so it is valid
	}
	return text
}

func (c *client) printJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func errorDetails(s *status.Status) (info *errdetails.ErrorInfo, trace *boarddv1.Trace) {
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			info = detail
		case *boarddv1.Trace:
			trace = detail
		}
	}
	return info, trace
}

// explain prints what there is to print of an error, and returns the sentence for people.
func (c *client) explain(err error) error {
	if err == nil || errors.Is(err, errReported) {
		return err
	}
	s := status.Convert(err)
	if refusal := interface{ GRPCStatus() *status.Status }(nil); errors.As(err, &refusal) {
		s = refusal.GRPCStatus() // without the wrapping's words
	}
	info, trace := errorDetails(s)
	sentence := s.Message()
	switch by := info.GetMetadata()["refused_by"]; {
	case info == nil && s.Code() == codes.Unavailable:
		sentence = fmt.Sprintf("cannot reach a server at %s; start one with \"boardd serve\", or check --server and --tls (%s)", c.address, sentence)
	case info == nil && s.Code() == codes.DeadlineExceeded:
		sentence = fmt.Sprintf("no answer within %v; a change may still take effect", c.timeout)
	case s.Code() == codes.Unauthenticated:
		sentence += "; see --token"
	case by == "coordinator" && !c.json:
		sentence = "the coordinator says no: " + sentence
	case (info.GetReason() == "NO_PIECE" || info.GetReason() == "CANNOT_REACH") && !c.json:
		sentence = by + " says no: " + sentence
	}
	if c.json {
		failure := map[string]any{"code": code.Code(s.Code()).String(), "reason": info.GetReason(), "message": sentence}
		if len(info.GetMetadata()) > 0 {
			failure["metadata"] = info.GetMetadata()
		}
		if trace != nil {
			failure["trace"] = json.RawMessage(mustJSON(trace))
		}
		return cmp.Or(c.printJSON(map[string]any{"error": failure}), errReported)
	}
	c.printMessages(trace.GetMessages())
	return errors.New(sentence)
}
