package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/server"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// welcome says where the server listens, and gives calls that work as they stand.
func welcome(ctx context.Context, out io.Writer, s *server.Server, config server.Config) {
	var text strings.Builder
	fmt.Fprintf(&text, "boardd is serving\n  gRPC  %s\n", s.GRPCAddress())
	if s.URL() != "" {
		fmt.Fprintf(&text, "  HTTP  %s  (the dashboard)\n", s.URL())
	}
	fmt.Fprintf(&text, "  data  %s\n", s.Data())
	// In a cluster, asking the demo game for a move here would take it from its own node.
	if s.IsOpen() && config.TLS == nil && config.Cluster.Listen == "" {
		program, flag := os.Args[0], ""
		if strings.Contains(program, "go-build") {
			program = "go run ./cmd/boardd"
		}
		if s.GRPCAddress() != defaultAddress {
			flag = " --server " + s.GRPCAddress()
		}
		text.WriteString("\nIt has a game \"demo\" and a lab board \"lab\". In another terminal, try:\n")
		for _, call := range []string{demoMove(ctx, s.Games), "send demo c1 testmove f4", "shell"} {
			fmt.Fprintf(&text, "  %s %s%s\n", program, call, flag)
		}
		fmt.Fprintf(&text, "  grpcurl -plaintext -d '{\"game_id\": \"demo\", \"square\": \"c1\"}' %s boardd.v1.SquareService/WhatAmI\n", s.GRPCAddress())
	}
	fmt.Fprint(out, text.String())
}

// welcomeInJSON says where the server listens, in one line. A log collector reads standard output too.
func welcomeInJSON(out io.Writer, s *server.Server) {
	slog.New(slog.NewJSONHandler(out, nil)).Info("boardd is serving", "grpc", s.GRPCAddress(), "http", s.URL(), "data", s.Data())
}

// demoMove suggests a move that is legal, since the demo game outlives the server.
func demoMove(ctx context.Context, games *actors.Games) string {
	legal, _ := actors.Call[*boarddv1.ListLegalMovesResponse](ctx, games, &boarddv1.ListLegalMovesRequest{GameId: "demo"})
	moves := legal.GetMoves()
	if len(moves) == 0 {
		return "show demo"
	}
	kingsPawn := slices.IndexFunc(moves, func(m *boarddv1.Move) bool { return m.San == "e4" || m.San == "e5" })
	return "move demo " + strings.TrimRight(moves[max(kingsPawn, 0)].San, "+#") + " --trace"
}
